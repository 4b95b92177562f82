"""One rank times on the card while others only compile."""

import json
import shutil
from pathlib import Path

import pytest

NO_CARD = {"CUDA_VISIBLE_DEVICES": ""}
LIGHT = Path(__file__).parents[1] / "cases/light.ini"


def test_a_timing_rank_with_ranks_that_only_compile(warptune, tmp_path):
    """Rank 0 has no card and the timing rank no compiler, so every cubin and every time travels over MPI."""
    if not (shutil.which("mpirun") and warptune.binary.with_name("warptune-mpi.so").exists()):
        pytest.skip("no mpirun, or no warptune-mpi.so beside the binary")
    ranks = [NO_CARD, {"WARPTUNE_CUDA": "nowhere"}, NO_CARD, NO_CARD]
    env = {"WARPTUNE_CACHE": str(tmp_path / "empty")}
    job = warptune("tune", LIGHT, "--json", env=env, ranks=ranks, timeout=60)
    print(job.stderr)
    assert "ranks 4, cards " in job.stderr
    report = json.loads(job.stdout)
    assert [variant["status"] for variant in report["results"][0]["variants"]] == ["ok"] * 512
    assert report["compiled"] > 0 and (tmp_path / "results/light/light_tuned.h").exists()

    resumed = warptune.json("tune", LIGHT, env=env)
    assert (resumed["compiled"], resumed["results"]) == (0, report["results"])
