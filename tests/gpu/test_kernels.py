"""Kernels as users write them. The first line of each sweep under kernels/ counts the statuses that it must give."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from cli.scripted import statuses, variant

KERNELS = Path(__file__).parent / "kernels"


@pytest.mark.parametrize("sweep", sorted(KERNELS.glob("*.ini")), ids=lambda path: path.stem)
def test_statuses(warptune, sweep):
    counts = sweep.read_text().splitlines()[0].removeprefix("; Right answer: ").split(", ")
    variants = warptune.json("tune", sweep)["results"][0]["variants"]
    messages = {v["message"] for v in variants}
    assert Counter(v["status"] for v in variants) == {s: int(n) for n, s in map(str.split, counts)}, messages


def test_data_and_expected_output_from_files(warptune, tmp_path):
    generator = np.random.default_rng(1)
    rows = 5000
    starts = np.concatenate([[0], np.cumsum(generator.integers(1, 40, rows))])
    columns = generator.integers(0, rows, starts[-1])
    values, x = generator.random(starts[-1]), generator.random(rows, np.float32)
    expected = np.add.reduceat(values * x[columns], starts[:-1])
    for name, array in {"starts": starts, "columns": columns, "values": values, "y": expected}.items():
        np.save(tmp_path / name, array)
    x.tofile(tmp_path / "x.bin")
    settings = [
        f"problem.rows={rows}",
        f"arguments.starts=in int[rows + 1] file({tmp_path}/starts.npy)",
        f"arguments.columns=in int[{starts[-1]}] file({tmp_path}/columns.npy)",
        f"arguments.values=in float[{starts[-1]}] file({tmp_path}/values.npy)",
        f"arguments.x=in float[rows] file({tmp_path}/x.bin)",
        f"check.expected_y={tmp_path}/y.npy",
    ]
    words = ["tune", KERNELS / "spmv.ini", *(f"--set={setting}" for setting in settings)]
    assert set(statuses(warptune.json(*words), "LANES").values()) == {"ok"}

    expected[77] *= 1.01
    np.save(tmp_path / "y", expected)
    assert variant(warptune.json(*words, status=1), LANES=1)["message"].startswith("y[77] is")


def test_an_accumulating_output_is_told_to_be_inout(warptune):
    done = warptune("tune", KERNELS / "histogram.ini", "--set", "arguments.counts=out uint32_t[256]", status=1)
    assert "`inout` with `zeros`" in done.stderr
