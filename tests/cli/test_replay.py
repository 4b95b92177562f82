"""`warptune replay` over small Kernel Tuner caches, T4 files and stored runs."""

import csv
import gzip
import itertools
import json
import math
import random
import subprocess

import pytest
from scripted import launches, write_sweep

KEYS = ["BLOCK", "TILE", "SHARED"]
POINTS = list(itertools.product([32, 64, 96, 128, 256], [1, 2, 3, 4, 6, 8], [0, 1]))
BEST = {"BLOCK": 128, "TILE": 4, "SHARED": 1}
FAILURES = {(32, 1, 0): ("CompilationFailedConfig", "compile"), (256, 8, 1): ("RuntimeFailedConfig", "runtime")}
NO_CARD = {"STANDIN_CARDS": ""}


def bowl_ms(block, tile, shared):
    return 2 + abs(math.log2(block / 128)) + abs(math.log2(tile / 4)) + 0.5 * (1 - shared)


def entries(time_ms=bowl_ms, samples=32, noise=0.002):
    draw = random.Random(1)
    for point in POINTS:
        entry = dict(zip(KEYS, point, strict=True))
        entry["time"] = FAILURES[point][0] if point in FAILURES else time_ms(*point)
        if samples and point not in FAILURES:
            entry["times"] = [entry["time"] * draw.lognormvariate(0, noise) for _ in range(samples)]
        yield point, entry


def cache(**shape):
    found = {",".join(map(str, point)): entry for point, entry in entries(**shape)}
    return json.dumps({"device_name": "Old Card", "problem_size": 4096, "tune_params_keys": KEYS, "cache": found})


def t4():
    results = [
        {
            "configuration": {key: entry[key] for key in KEYS},
            "times": {"runtimes": entry["times"]} if "times" in entry else {},
            "invalidity": FAILURES[point][1] if point in FAILURES else "correct",
            "correctness": 1,
            "measurements": [{"name": "time", "value": entry["time"], "unit": ""}],
        }
        for point, entry in entries()
    ]
    return json.dumps({"results": results, "metadata": {"timeunit": "miliseconds"}, "schema_version": "1.0.0"})


@pytest.fixture
def replay(warptune, tmp_path):
    """Replays a record's text with no card, and gives its one result."""

    def run(text, *words, name="bowl.json", **options):
        (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return warptune.json("replay", name, *words, env=NO_CARD, **options)["results"][0]

    return run


def order(result):
    return [tuple(variant["parameters"].values()) for variant in result["variants"]]


@pytest.mark.parametrize("name", ["bowl.json", "bowl.json.gz"])
@pytest.mark.parametrize("record", [cache, t4])
def test_finds_the_best_and_keeps_the_failures(replay, record, name):
    result = replay(record(), name=name)
    assert result["decided"] and result["pick"] == BEST and result["ties"] == [BEST]
    statuses = dict(zip(order(result), (variant["status"] for variant in result["variants"]), strict=True))
    assert statuses == {**dict.fromkeys(POINTS, "ok"), (32, 1, 0): "compile_error", (256, 8, 1): "launch_error"}
    # The baseline is the first entry that ran.
    assert result["speedup"] == pytest.approx(bowl_ms(32, 1, 1) / bowl_ms(128, 4, 1), rel=0.005)
    assert result["speedup_low"] < result["speedup"] < result["speedup_high"]


def test_a_seed_fixes_the_whole_report(replay):
    first, again, other = (replay(cache(), "--budget", 25, "--jobs", 4, "--seed", seed) for seed in (3, 3, 4))
    assert first == again
    assert order(first) != order(other)
    assert len(set(order(first))) == 25


def test_jobs_is_the_number_of_proposals_in_flight(replay):
    """Records that share only the baseline's time give the same proposals until the first other result is in."""
    reversed_bowl = cache(time_ms=lambda *point: bowl_ms(*point) if point == (32, 1, 1) else 20 - bowl_ms(*point))

    def blind_proposals(jobs):
        orders = [order(replay(text, "--budget", 30, "--jobs", jobs)) for text in (cache(), reversed_bowl)]
        return next(index for index, (a, b) in enumerate(zip(*orders, strict=True)) if a != b)

    assert blind_proposals(1) < 6
    assert 16 <= blind_proposals(16) < 22


def test_it_is_labelled_everywhere_and_report_and_header_take_its_folder(warptune, tmp_path):
    (tmp_path / "bowl.json").write_text(cache())
    printed = warptune("replay", "bowl.json").stdout
    folder = tmp_path / "results" / "bowl"
    report = {name: warptune("report", folder, "--format", name).stdout for name in ("text", "json", "csv", "t4")}
    assert report["text"] == printed
    assert "bowl (replay)" in printed and "recorded on Old Card; nothing was launched" in printed
    assert json.loads(report["json"])["replay"] is True
    assert {row["replay"] for row in csv.DictReader(report["csv"].splitlines())} == {"true"}
    assert json.loads(report["t4"])["metadata"]["replay"] is True
    assert "recorded on Old Card; nothing was launched" in (folder / "report.html").read_text()

    warptune("header", folder, "-o", "again.h")
    header = (tmp_path / "again.h").read_text()
    assert header == (folder / "bowl_tuned.h").read_text()
    assert "a replay of recorded samples" in header and "#define BOWL_BLOCK 128\n" in header
    assert launches(tmp_path) == []


def test_undecided_when_the_samples_run_out(replay):
    """Variants of one true time, with noise of five margins, need hundreds of samples each."""
    samples = 12
    result = replay(cache(time_ms=lambda *_: 1, samples=samples, noise=0.05))
    assert not result["decided"]
    passed = [variant for variant in result["variants"] if variant["status"] == "ok"]
    used = result["finals_launches"] + sum(variant["launches"] for variant in passed)
    assert result["finals_launches"] > 0 and used <= (samples - 1) * len(passed)


def test_a_record_with_only_times_is_searched_but_proves_nothing(replay):
    result = replay(cache(samples=0), "--budget", 25)
    assert result["pick"] == BEST and not result["decided"]
    assert result["speedup"] == pytest.approx(3) and result["speedup_low"] is None


def test_an_unfinished_cache_is_whole_up_to_its_last_comma(replay):
    assert replay(cache().removesuffix("}}") + ",")["pick"] == BEST


def test_a_record_where_nothing_ran(replay, tmp_path):
    result = replay(cache(time_ms=lambda *_: "RuntimeFailedConfig", samples=0), status=1)
    assert result["pick"] is None
    assert not list(tmp_path.glob("results/*/*.h"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (cache().encode()[:5000], "the file is truncated"),
        (t4().encode()[:5000], "the file is truncated"),
        (gzip.compress(cache().encode())[:5000], "the gzip file is truncated"),
        (b"BLOCK,time\n32,1.5\n", "not a Kernel Tuner cache, a T4 file or a warptune store"),
        (b'{"benchmarks": []}', "not a Kernel Tuner cache, a T4 file or a warptune store"),
        (b'{"ConfigurationSpace": {}}', "a T1 file holds no measurements"),
        (b"SQLite format 3\0" + bytes(100), "is damaged"),
    ],
    ids=["cache", "t4", "gzip", "csv", "json", "t1", "database"],
)
def test_truncated_and_foreign_files(warptune, tmp_path, content, message):
    (tmp_path / "odd.dat").write_bytes(content)
    refusal = warptune("replay", "odd.dat", status=2)
    assert "odd.dat" in refusal.stderr and message in refusal.stderr and not refusal.stdout
    assert not (tmp_path / "results").exists()


def test_a_records_text_cannot_become_code_in_the_header(replay, tmp_path):
    name, value = "A\n#error name", "x /* \\\n#error value"
    replay(json.dumps({"tune_params_keys": [name], "cache": {"": {name: value, "time": 1}}}))
    subprocess.run(["cc", "-fsyntax-only", "-xc", tmp_path / "results/bowl/bowl_tuned.h"], check=True)


def test_t4_meets_the_schema_and_replays(warptune, replay):
    """The requirements of results-schema.json 1.0.0, for the members that we write."""
    original = replay(cache())
    text = warptune("report", "results/bowl", "--format", "t4").stdout
    document = json.loads(text)
    assert document["schema_version"] == "1.0.0" and len(document["results"]) == len(POINTS)
    for entry in document["results"]:
        assert list(entry["configuration"]) == KEYS
        assert isinstance(entry["times"]["runtimes"], list) and isinstance(entry["objectives"], list)
        assert entry["invalidity"] == FAILURES.get(tuple(entry["configuration"].values()), [None, "correct"])[1]
        assert type(entry["correctness"]) is int
        [time] = entry["measurements"]
        assert (time["name"], time["unit"]) == ("time", "ms") and isinstance(time["value"], int | float | str)

    again = replay(text, name="again.json")
    assert (again["pick"], again["size"], again["card"]["name"]) == (BEST, {"problem_size": 4096}, "Old Card")
    assert order(again) == order(original)
    assert again["speedup"] == pytest.approx(original["speedup"], rel=0.01)


def test_a_stored_run_replays_beside_itself(warptune, tmp_path):
    write_sweep(tmp_path, "A = 1, 2, 3, 4", time="100 + 20 * abs(A - n // 512)", mode="A == 4", n="1024, 1536")
    measured = warptune.json("tune", "s.ini")
    files = {path: path.read_bytes() for path in (tmp_path / "results" / "s").iterdir()}
    launches(tmp_path)

    for record in ("results/s", "results/s/run.db"):
        report = warptune.json("replay", record, env=NO_CARD)
        assert report["replay"] and [result["pick"] for result in report["results"]] == [{"A": 2}, {"A": 3}]
    for result, first in zip(report["results"], measured["results"], strict=True):
        assert result["size"] == first["size"] and not result["decided"]
        assert [variant["status"] for variant in result["variants"]] == ["ok", "ok", "ok", "wrong"]
    assert warptune.json("report", "results/s_replay") == report

    assert "holds a measured run" in warptune("replay", "results/s", "--out", "results/s", status=2).stderr
    assert {path: path.read_bytes() for path in files} == files
    assert launches(tmp_path) == []


def test_one_kernel_on_two_cards_shares_a_header_and_the_margin_can_be_set(warptune, tmp_path):
    for card, kernel, slower in [("a", "k", 32), ("b", "k", 64), ("c", "other", 64)]:
        times = {block: [(1.03 if block == slower else 1) + i % 3 / 1e4 for i in range(32)] for block in (32, 64)}
        cache = {str(block): {"block": block, "time": row[0], "times": row} for block, row in times.items()}
        head = {"device_name": card, "kernel_name": kernel, "tune_params_keys": ["block"]}
        (tmp_path / f"{card}.json").write_text(json.dumps({**head, "cache": cache}))
        assert len(warptune.json("replay", f"{card}.json")["results"][0]["ties"]) == 1
    assert len(warptune.json("replay", "b.json", "--set", "timing.margin=5%")["results"][0]["ties"]) == 2
    assert "only [timing]" in warptune("replay", "a.json", "--set", "problem.n=1", status=2).stderr
    warptune("header", "results/a", "results/b", "-o", "both.h")
    assert "different sources" in warptune("header", "results/a", "results/c", "-o", "both.h", status=2).stderr
