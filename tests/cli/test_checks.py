"""What passes the checks and what does not, and how a sample is taken."""

import pytest
from scripted import Mode, findings, launches, picks, statuses, variant, write_sweep


def test_each_fault_fails_its_variant_alone(warptune, tmp_path):
    expected = {
        Mode.HALF: ("wrong", "mismatch", "y[512] is unwritten"),
        Mode.NOT_A_NUMBER: ("wrong", "mismatch", "y[1023] is nan"),
        Mode.OVERRUN: ("wrong", "overrun", "32 bytes past its end"),
        Mode.UNDERRUN: ("wrong", "overrun", "before its start"),
        Mode.SPOIL_INPUT: ("wrong", "input", "changes its input x"),
        Mode.NOTHING: ("wrong", "no_output", "writes nothing"),
        Mode.BORDER: ("wrong", "mismatch", "y[0] is unwritten"),
        Mode.REFUSE: ("launch_error", "none", "cuLaunchKernelEx"),
        Mode.CRASH: ("crash", "none", "illegal"),
        Mode.HANG: ("timeout", "none", "after 0.3 s"),
    }
    modes = ", ".join(f"{mode:d}" for mode in (Mode.RIGHT, *expected))
    sweep = write_sweep(tmp_path, f"M = {modes}", mode="M", time="10 if M else 100", extra="[timing]\ntimeout = 0.3")
    report = warptune.json("tune", sweep)
    assert picks(report) == [{"M": 0}]
    for mode, (status, fault, words) in expected.items():
        found = variant(report, M=mode)
        assert (found["status"], found["fault"], found["time_us"]) == (status, fault, None)
        assert words in found["message"]


def test_a_finalist_with_a_race_is_caught(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "R = 0, 1", mode=f"R * {Mode.RACE:d}", time="100 - 50 * R")
    report = warptune.json("tune", sweep)
    assert picks(report) == [{"R": 0}]
    assert variant(report, R=1)["fault"] == "unstable"


@pytest.mark.parametrize(("check", "pick"), [("", "double"), ("[check]\ntolerance = 1e-5", "float")])
def test_a_cheaper_precision_wins_only_when_its_error_is_allowed(warptune, tmp_path, check, pick):
    sweep = write_sweep(tmp_path, "T = double, float", real="T", time='100 if T == "double" else 50', extra=check)
    report = warptune.json("tune", sweep)
    assert picks(report) == [{"T": pick}]
    assert 0 < variant(report, T="float")["error"] < 1e-7
    assert variant(report, T="float")["time_us"] == pytest.approx(50, rel=0.1)


def test_a_near_miss_names_a_tolerance_that_passes(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "E = 0, 3e-4", error="E", time="100 - 1e5 * E")
    tolerance = variant(warptune.json("tune", sweep), E=3e-4)["message"].split("tolerance = ")[1].split()[0]
    assert float(tolerance) < 1e-3
    assert picks(warptune.json("tune", sweep, "--set", f"check.tolerance={tolerance}")) == [{"E": 3e-4}]


@pytest.mark.parametrize("mode", [Mode.BORDER, Mode.JITTER])
def test_an_unwritten_border_and_a_sum_by_atomics_pass_by_default(warptune, tmp_path, mode):
    sweep = write_sweep(tmp_path, "V = 1, 2, 3", mode=f"{mode:d}", error="1e-4", time="100 + V")
    report = warptune.json("tune", sweep)
    assert set(statuses(report, "V").values()) == {"ok"}
    assert (report["results"][0]["conditions"]["self_error"] > 0) == (mode == Mode.JITTER)


def test_an_accumulating_output_must_be_inout(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "V = 1, 2", mode=f"{Mode.ACCUMULATE:d}", time="100 + V")
    assert "`inout` with `zeros`" in warptune("tune", sweep, status=1).stderr
    report = warptune.json("tune", sweep, "--set", "arguments.y=inout float[n] zeros")
    assert statuses(report, "V") == {1: "ok", 2: "ok"}


def test_a_baseline_that_all_others_contradict_is_doubted(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "V = range(6)", error="0 if V else 1", time="100 + V")
    report = warptune.json("tune", sweep)
    assert any("baseline may be" in finding["message"] for finding in report["findings"])


@pytest.mark.parametrize("mistake", ["arguments.error=", "arguments.n=double n", "arguments.x=in double[n]"])
def test_arguments_that_do_not_match_never_reach_the_card(warptune, tmp_path, mistake):
    sweep = write_sweep(tmp_path, "V = 1, 2")
    assert "argument" in warptune("tune", sweep, "--set", mistake, status=2).stderr
    assert not launches(tmp_path)


def test_variants_share_addresses_and_the_same_work_is_measured_once(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "CODE = 1, 2\nUNUSED = 0, 1, 2", time="100 * CODE")
    report = warptune.json("tune", sweep)
    timed = [launch for launch in launches(tmp_path) if launch.held]
    assert {launch.marker for launch in timed} == {1, 2}
    assert len({launch.address for launch in timed}) == 1
    assert sum(v["launches"] > 0 for v in report["results"][0]["variants"]) == 2
    assert any("UNUSED" in message for message in findings(report, "same_code"))


def test_a_hopeless_variant_is_dropped_by_its_checking_launch(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "CODE = 1, 2, 3", time="100 * 1000**(CODE == 3) + CODE")
    assert variant(warptune.json("tune", sweep), CODE=3)["time_us"] == pytest.approx(100000, rel=0.05)
    assert sum(launch.marker == 3 for launch in launches(tmp_path)) <= 2


@pytest.mark.parametrize(("variable", "kind"), [("STANDIN_THROTTLED", "throttled"), ("STANDIN_OTHERS", "shared_card")])
def test_what_the_card_says_of_itself_is_reported(warptune, tmp_path, variable, kind):
    sweep = write_sweep(tmp_path, "V = 1, 2", time="5000 * V")
    report = warptune.json("tune", sweep, env={variable: "1", "STANDIN_SLEEP": "1"})
    assert picks(report) == [{"V": 1}]
    assert findings(report, kind)


def test_a_variant_that_skips_a_tiny_update_is_wrong(warptune, tmp_path):
    data = {"y": "inout float[n] uniform(1, 2)", "x": "in float[n] uniform(1e-6, 5e-6)"}
    modes = f"M = {Mode.ACCUMULATE:d}, {Mode.NOTHING:d}"
    sweep = write_sweep(tmp_path, modes, mode="M", time="10 * M", extra=f"[baseline]\nM = {Mode.ACCUMULATE:d}", **data)
    assert statuses(warptune.json("tune", sweep), "M") == {Mode.ACCUMULATE: "ok", Mode.NOTHING: "wrong"}
    assert "did nothing would pass" in warptune("tune", sweep, "--set", "check.tolerance=1e-3", status=1).stderr


def test_outputs_that_prove_nothing(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "V = 0, 1", error="5 * V", time="100 - 30 * V", x="in float[n] uniform(2e38, 3e38)")
    assert variant(warptune.json("tune", sweep, status=1), V=0)["fault"] == "uncheckable"
    assert findings(warptune.json("tune", sweep, "--set", "arguments.x=in float[n] zeros"), "all_zero")


def test_a_sentinel_does_not_hide_the_few_real_values(warptune, tmp_path):
    data = {"y": "inout float[n] 2.0**101 if i < n - 3 else 777", "x": "in float[n] 2.0**100 if i < n - 3 else 1"}
    sweep = write_sweep(tmp_path, "M = 0, 1", n="2**17", mode=f"M * {Mode.HALF:d}", **data)
    assert statuses(warptune.json("tune", sweep), "M") == {0: "ok", 1: "wrong"}
