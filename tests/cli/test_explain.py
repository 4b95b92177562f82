"""`warptune explain`, with a stand-in for Nsight Compute."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from conftest import BUILD, Warptune
from scripted import findings, write_sweep

SECTORS = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"
UNCOALESCED = {SECTORS: 3_200_000, "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.ratio": 4}
CONFLICTS = {
    "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum": 4_000_000,
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum": 3_000_000,
}


@pytest.fixture(scope="module")
def tuned(tmp_path_factory, cubin_cache):
    """CODE=0 is the baseline and CODE=2 the pick. CODE=-1 does not compile."""
    folder = tmp_path_factory.mktemp("tuned")
    write_sweep(folder, "CODE = 0, 1, 2, -1", time="100 - 25 * CODE", n="256, 512")
    Warptune(folder, {"WARPTUNE_CACHE": str(cubin_cache), "LD_LIBRARY_PATH": str(BUILD / "standin")})("tune", "s.ini")
    return folder


@pytest.fixture
def explain(warptune, tuned, tmp_path):
    """Explains a copy of that run. `script` is what fake_ncu.py acts out, or None for a machine with no ncu."""
    shutil.copytree(tuned, tmp_path, dirs_exist_ok=True)
    (tmp_path / "bin").mkdir()
    ncu = tmp_path / "bin/ncu"
    ncu.write_text(f"#!{sys.executable}\n" + Path(__file__).with_name("fake_ncu.py").read_text())
    ncu.chmod(0o755)

    def run(script, *words, **options):
        (tmp_path / "ncu.json").write_text(json.dumps(script))
        env = {"PATH": os.devnull if script is None else str(ncu.parent), "FAKE_NCU": str(tmp_path / "ncu.json")}
        return warptune("explain", "s.ini", "results/s", *words, env=env, **options)

    return run


def sentences(done):
    return [finding["message"] for finding in json.loads(done.stdout)["findings"]]


def stored_sentences(warptune):
    return findings(warptune.json("report", "results/s"), "explain")


def test_reasons_come_with_figures_the_costliest_first(explain, warptune, tmp_path):
    done = explain({"CODE=0": [UNCOALESCED | CONFLICTS]}, "--json")
    times, conflicts, loads = sentences(done)
    assert times.startswith("the baseline took 2.00 times as long in the run")
    assert conflicts.startswith("the baseline has shared-memory bank conflicts: 3.0 million against 0")
    assert loads == (
        "the baseline has uncoalesced loads: 32.0 sectors per request against 4.0, "
        "using 12% of their bytes against 100%"
    )
    document = json.loads(done.stdout)
    assert (document["size"], document["unprofiled"]) == ({"n": 256}, None)
    assert [(side["role"], side["parameters"], side["counters"][SECTORS]) for side in document["variants"]] == [
        ("the pick", {"CODE": 2}, 400_000),
        ("the baseline", {"CODE": 0}, 3_200_000),
    ]
    assert loads in (tmp_path / "results/s/report.html").read_text()
    assert warptune("report", "results/s").stdout.count("CODE=2 (the pick) against CODE=0 (the baseline)") == 1
    assert any(message.endswith(loads) for message in stored_sentences(warptune))


def test_ncu_leaves_the_clocks_alone_and_gets_a_command_that_works(explain, warptune, tmp_path):
    assert "No counter differs enough to matter." in explain({}, "n=512", "CODE=1").stdout
    first, second = map(json.loads, (tmp_path / "ncu.log").read_text().splitlines())
    assert first[first.index("--clock-control") + 1] == "none"
    assert (first[-2:], second[-2:]) == (["CODE=2", "n=512"], ["CODE=1", "n=512"])
    warptune(*second[second.index("run") :])


def test_the_kernels_of_a_variant_are_added_up(explain):
    done = explain({"CODE=1": [{}, {}]}, "baseline", "CODE=1", "--json")
    assert "the second has more DRAM traffic: 25.6 MB against 12.8 MB" in sentences(done)


def test_the_same_pair_again_replaces_its_findings(explain, warptune):
    explain({"CODE=0": [UNCOALESCED]})
    text = explain({"CODE=0": [CONFLICTS]}).stdout
    assert max(map(len, text.splitlines())) <= 100
    kept = stored_sentences(warptune)
    assert "conflicts" in "".join(kept) and "uncoalesced" not in "".join(kept)
    explain(None)
    assert stored_sentences(warptune) == kept


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (None, "is not on PATH"),
        ({"error": "ERR_NVGPUCTRPERM - The user does not have permission"}, "no permission to read this card's"),
        ({"error": "the \x1b[31mdriver is too old"}, "ncu gave no counters: ==ERROR== the ?[31mdriver is too old"),
    ],
)
def test_without_counters_it_says_why_and_gives_the_rest(explain, script, reason):
    text = explain(script).stdout
    assert reason in text and "took 2.00 times as long" in text and "registers" in text
    assert max(map(len, text.splitlines())) <= 100
    document = json.loads(explain(script, "--json").stdout)
    assert document["unprofiled"] and [side["counters"] for side in document["variants"]] == [None, None]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["CODE=2"], "the two variants are the same"),
        (["CODE=-1"], "did not run (compile_error)"),
        (["COED=1"], "did you mean CODE?"),
        (["n=7"], "it has n=256; n=512"),
        (["CODE=0", "CODE=1", "CODE=2"], "at most two variants"),
    ],
)
def test_mistakes(explain, words, message):
    assert message in explain({}, *words, status=2).stderr
