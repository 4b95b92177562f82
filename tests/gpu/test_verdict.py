"""Verdicts on kernels whose true times are known, and under disturbance."""

import time
from pathlib import Path

import pytest
from cli.scripted import findings

SPIN = Path(__file__).parent / "kernels" / "spin.ini"


def test_two_microseconds(warptune):
    result = warptune.json("tune", SPIN)["results"][0]
    assert result["decided"]
    assert {tie["PERCENT"] for tie in result["ties"]} == {80}
    floor_us = result["conditions"]["floor_us"]
    print(f"speed-up {result['speedup']:.3f} over a floor of {floor_us:.2f} us")
    assert 1.02 < result["speedup_low"] <= result["speedup_high"] < 1.25  # the floor is in both times


def test_two_hundred_milliseconds(warptune):
    report = warptune.json("tune", SPIN, "--set", "problem.cycles=4 * 10**8", "--set", "parameters.PERCENT=100, 97")
    result = report["results"][0]
    print(f"speed-up {result['speedup']:.4f} in {report['seconds']:.1f} s")
    assert result["decided"]
    assert result["ties"] == [{"PERCENT": 97, "SALT": 2}, {"PERCENT": 97, "SALT": 3}]
    assert result["speedup"] == pytest.approx(100 / 97, rel=0.002)


def test_another_process_is_reported(warptune):
    assert not findings(warptune.json("tune", SPIN, "--out", "alone"), "shared_card")
    with warptune.start("tune", SPIN, "--set", "problem.cycles=4 * 10**8", "--out", "other") as other:
        time.sleep(1)
        report = warptune.json("tune", SPIN, "--out", "disturbed")
        other.terminate()
    assert findings(report, "shared_card")
