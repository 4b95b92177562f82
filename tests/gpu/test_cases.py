"""Each sweep under cases/ gives the answer that its first line states."""

from pathlib import Path

from cli.scripted import findings, statuses, variant

CASES = Path(__file__).parents[1] / "cases"


def test_dead(warptune, tmp_path):
    report = warptune.json("tune", CASES / "dead.ini", status=1)
    result = report["results"][0]
    assert [v["status"] for v in result["variants"]] == ["wrong", "wrong"]
    assert result["pick"] is None
    assert "writes nothing" in findings(report, "no_output")[0]
    assert not list(tmp_path.glob("results/dead/*.h"))


def test_light(warptune):
    result = warptune.json("tune", CASES / "light.ini")["results"][0]
    assert [v["status"] for v in result["variants"]] == ["ok"] * 512


def test_registers(warptune):
    report = warptune.json("tune", CASES / "registers.ini")
    assert statuses(report, "BLOCK") == {64: "ok", 128: "ok", 256: "ok", 512: "launch_error", 1024: "launch_error"}
    assert "registers" in variant(report, BLOCK=512)["message"]
    assert any("UNUSED" in message for message in findings(report, "same_code"))


def test_sizes(warptune, tmp_path):
    report = warptune.json("tune", CASES / "sizes.ini")
    assert [result["pick"] for result in report["results"]] == [{"WHOLE_BLOCKS": 1}, {"WHOLE_BLOCKS": 0}]
    assert statuses(report, "WHOLE_BLOCKS", size=1) == {0: "ok", 1: "wrong"}
    assert report["choices"][0]["parameters"] == {"WHOLE_BLOCKS": 0}


def test_sizes_tuned_at_whole_blocks_alone(warptune):
    report = warptune.json("tune", CASES / "sizes.ini", "--set", "problem.n=2**20")
    assert report["results"][0]["pick"] == {"WHOLE_BLOCKS": 1}
    assert report["choices"][0]["parameters"] == {"WHOLE_BLOCKS": 0}


def test_traps(warptune):
    report = warptune.json("tune", CASES / "traps.ini")
    wrong = dict.fromkeys((1, 2, 3, 7), "wrong")
    assert statuses(report, "MODE") == {0: "ok", 4: "crash", 5: "timeout", 6: "compile_error", 8: "ok", **wrong}
    assert report["results"][0]["pick"] == {"MODE": 8}


def test_the_sweep_goes_on_after_a_crash(warptune):
    report = warptune.json("tune", CASES / "traps.ini", "--set", "parameters.MODE=0, 4, 8", "--jobs", 1)
    assert statuses(report, "MODE") == {0: "ok", 4: "crash", 8: "ok"}
    print(f"{variant(report, MODE=8)['found_s'] - variant(report, MODE=0)['found_s']:.2f} s over the crash")
