"""`warptune report` on made-up runs, and the text of a real one."""

import csv
import io
import json
import re
import shlex
import unicodedata

import pytest
from sample_runs import AWKWARD, sample
from scripted import write_sweep

FORMATS = ["text", "json", "csv", "html", "t4"]
SHAPES = {
    "plain": [],
    "no pick": ["--all-fail"],
    "no parameters": ["--parameters", 0],
    "wide": ["--parameters", 15, "--variants", 300, "--sizes", 2, "--undecided"],
    "many results": ["--parameters", 15, "--variants", 50, "--sizes", 3, "--cards", 2],
    "awkward": ["--text", AWKWARD],
}


@pytest.fixture
def report(warptune, tmp_path):
    """The report of a new sample run, byte for byte."""

    def write(form, *options):
        warptune("report", sample(tmp_path / "run", *options), "--format", form, "-o", tmp_path / "out")
        return (tmp_path / "out").read_bytes().decode()

    return write


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.mark.parametrize("shape", SHAPES)
def test_formats_agree_and_text_fits(report, shape):
    results = strict_json(report("json", *SHAPES[shape]))["results"]
    variants = [variant for result in results for variant in result["variants"]]
    rows = list(csv.DictReader(io.StringIO(report("csv", *SHAPES[shape]), newline=""), strict=True))
    entries = strict_json(report("t4", *SHAPES[shape]))["results"]
    for variant, row, entry in zip(variants, rows, entries, strict=True):
        assert entry["configuration"] == variant["parameters"]
        assert row["status"] == variant["status"]
        assert (float(row["time_us"]) if row["time_us"] else None) == variant["time_us"]
        assert (entry["invalidity"] == "correct") == (entry["correctness"] == 1) == (variant["status"] == "ok")
        if variant["status"] == "ok":
            assert entry["measurements"][0]["value"] == pytest.approx(variant["time_us"] / 1000)
        assert ("size" in entry) == (len(results) > 1)

    lines = report("text", *SHAPES[shape]).split("\n")
    assert not [c for line in lines for c in line if unicodedata.category(c).startswith("C")]
    assert not [line for line in lines if len(line) > 100 and "'layout=" not in line]  # a command's word is never split


def test_json_contract(report):
    document = strict_json(report("json"))
    (result,) = document["results"]
    passed = [variant for variant in result["variants"] if variant["status"] == "ok"]
    assert result["size"] == {"n": 1000}
    assert result["baseline"] == {"BLOCK": 32, "layout": "aos", "ITEMS": 1, "precision": "double", "intrinsics": "off"}
    assert result["pick"] == min(passed, key=lambda variant: variant["time_us"])["parameters"]
    assert result["ties"] == [variant["parameters"] for variant in passed if variant["tie"]]
    assert result["pick"] in result["ties"]
    assert result["speedup_low"] < result["speedup"] < result["speedup_high"]
    assert {"parameter": "layout", "value": "aos"} in [
        {key: effect[key] for key in ("parameter", "value")} for effect in result["effects"]
    ]
    assert document["choices"][0]["parameters"] == result["pick"]
    assert document["findings"][0]["kind"] == "sample"


def test_json_with_no_pick(report):
    (result,) = strict_json(report("json", "--all-fail"))["results"]
    assert (result["pick"], result["ties"], result["speedup"]) == (None, [], None)


def test_json_keeps_text_and_mends_bad_bytes(report):
    assert strict_json(report("json", "--text", AWKWARD))["name"] == AWKWARD
    assert strict_json(report("json", "--text", "caf\udce9"))["results"][0]["baseline"]["layout"] == "caf\ufffd"


def test_csv_neutralises_formulas_but_not_numbers(report):
    text = report("csv", "--parameters", 15, "--variants", 50, "--text", AWKWARD)
    rows = list(csv.DictReader(io.StringIO(text, newline=""), strict=True))
    assert text.endswith("\r\n")
    assert rows[0]["layout"] == rows[0]["card"] == "'" + AWKWARD
    assert (rows[0]["SHIFT"], rows[0]["sweep.status"], rows[0]["status"]) == ("-1", "0", "ok")
    assert [row["pick"] for row in rows].count("true") == 1


def test_text_gives_the_answer_first(report):
    text = report("text")
    assert re.match(
        r"tile\s+n=1000\s+Pick +BLOCK=128 layout=soa ITEMS=4 precision=float intrinsics=off\s+"
        r"Speed-up +4\.39x over the baseline \(95% interval 4\.37 to 4\.42\)\s+Ties +3 other",
        text,
    )
    assert "all 288 variants: 207 passed, 69 wrong, 12 did not compile" in text
    assert "Sample card A, cold cache; times include the timer's floor of 2.70 us" in text
    assert re.search(r"baseline +177 us +0\.3% +0 +4\.39x", text)


def test_rows_too_wide_for_columns_name_their_values(report):
    text = report("text", "--parameters", 15, "--variants", 300)
    assert re.search(r"values, where not the pick's\n  pick .* BLOCK=\d+ ", text)


def test_close_figures(warptune, tmp_path):
    text = warptune("tune", write_sweep(tmp_path, "K = 0, 1, 2", time="200 if K == 0 else 100 - K / 50", noise=0.0001))
    low, high = re.search(r"interval ([\d.]+) to ([\d.]+)", text.stdout).groups()
    assert float(low) < float(high) < 2.01
    assert re.search(r"\n  tie .* 0\.0% ", text.stdout)
    assert "the pick is the first in the sweep's order" in text.stdout


def test_text_says_what_is_not_promised(report):
    text = report("text", "--undecided", "--replay", "--variants", 100)
    assert "(replay)" in text and "Undecided" in text and "100 of 288 variants" in text
    assert "Pick" not in text and "warptune run" not in text


def test_text_of_several_sizes(report):
    text = report("text", "--sizes", 3)
    assert re.search(r"n=64000 +2\.58 ms +7\.12x", text)
    assert "4.0% longer than a size's own pick, at n=1000" in text


def test_failures_are_grouped_with_a_command(report):
    text = report("text").replace("\\\n", "")
    assert text.count("error: static assertion failed") == 1 and "warning" not in text
    assert "wrong, 69 times" in text and "compile_error, 12 times" in text
    assert shlex.split(re.findall(r"warptune run .*", text)[1])[2:] == [
        "my sweeps/tile.ini",
        *["BLOCK=1024", "layout=aosoa32", "ITEMS=8", "precision=float", "intrinsics=off", "n=1000"],
        *["--set", "kernel.options=-DNAME='x' -O3"],
    ]


def test_choice_of_format_and_file(warptune, tmp_path):
    folder = sample(tmp_path / "run")
    stored = (folder / "run.db").read_bytes()
    warptune("report", folder / "run.db", "-o", tmp_path / "a.json")
    assert warptune("report", folder, "--json").stdout == (tmp_path / "a.json").read_text()
    (tmp_path / "link").symlink_to("a.json")
    warptune("report", folder, "-o", tmp_path / "link")
    assert warptune("report", folder).stdout == (tmp_path / "a.json").read_text()
    assert "is the run's store" in warptune("report", folder, "-o", folder / "run.db", status=2).stderr
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"run.db": stored}


def test_mistakes(warptune, tmp_path):
    folder = sample(tmp_path / "run")
    assert ", ".join(FORMATS) in warptune("report", folder, "--format", "xml", status=2).stderr
    assert "different things" in warptune("report", folder, "--format", "csv", "--json", status=2).stderr
    assert "No such file" in warptune("report", tmp_path, status=2).stderr
    assert "cannot write" in warptune("report", folder, "-o", tmp_path / "absent/a.txt", status=1).stderr
    assert "No space left" in warptune("report", folder, "-o", "/dev/full", status=1).stderr
