"""Nsight Compute's counters must give the reasons that the shipped sweeps were written to show."""

import json
import os
from pathlib import Path

import pytest

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.mark.parametrize(
    ("name", "reason"),
    [("row_update", "uncoalesced"), ("triangles", "uncoalesced"), ("overlap", "bank conflicts")],
)
def test_the_baseline_gets_its_reason(warptune, tmp_path, monkeypatch, name, reason):
    monkeypatch.setenv("PATH", os.environ["PATH"] + ":/usr/local/cuda/bin")
    sweep = CONFIGS / f"{name}.ini"
    warptune("tune", sweep, "--out", tmp_path / "out")
    explained = json.loads(warptune("explain", sweep, tmp_path / "out", "--json").stdout)
    print(json.dumps(explained, indent=1))
    assert explained["unprofiled"] is None
    messages = [finding["message"] for finding in explained["findings"]]
    assert any(message.startswith("the baseline has") and reason in message for message in messages)
    assert reason in (tmp_path / "out/report.html").read_text()
