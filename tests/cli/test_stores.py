"""A store of each released format opens whole. The files under stores/ came from a real card, and never change."""

import shutil
from collections import Counter

import pytest
from scripted import findings, variant


def test_version_1(warptune, tmp_path):
    shutil.copytree(warptune.project / "tests/stores/version_1", tmp_path / "old")
    report = warptune.json("report", "old")
    [result] = report["results"]
    assert (result["card"]["name"], result["size"]) == ("NVIDIA H200", {"n": 2**20})
    assert result["pick"] == {"precision": "float", "intrinsics": "on", "BLOCK": 64}
    assert result["speedup"] == pytest.approx(6.44, abs=0.005)
    assert Counter(v["status"] for v in result["variants"]) == {"ok": 20, "wrong": 20}
    half = variant(report, precision="half", intrinsics="off", BLOCK=128)
    assert (half["fault"], round(half["time_us"]), round(half["error"], 4)) == ("inexact", 107, 0.0022)
    assert "would pass" in half["message"]
    assert findings(report, "frontier")

    warptune("header", "old", "-o", "old.h")
    assert "#define TRANSCENDENTAL_BLOCK 64\n" in (tmp_path / "old.h").read_text()
    assert "__expf" in (tmp_path / "old.cuh").read_text()


def test_the_recorded_headers_are_what_their_stores_give(warptune, tmp_path):
    folders = sorted((warptune.project / "results/recorded").iterdir())
    assert folders
    for folder in folders:
        header = f"{folder.name}_tuned.h"
        warptune("header", folder, "-o", header)
        assert (tmp_path / header).read_text() == (folder / header).read_text()
