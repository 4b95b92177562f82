"""The search benchmark's count through the real command, which starts from a baseline and sees noisy samples."""

import argparse
import gzip
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

MOST_EVALUATIONS = 400
JOBS = (1, 16)


def near_best(record: Path, within_percent: float) -> list[dict[str, object]]:
    document = json.loads(gzip.decompress(record.read_bytes()) if record.suffix == ".gz" else record.read_bytes())
    passed = [entry for entry in document["cache"].values() if isinstance(entry.get("time"), int | float)]
    goal = min(entry["time"] for entry in passed) * (1 + within_percent / 100)
    return [{key: entry[key] for key in document["tune_params_keys"]} for entry in passed if entry["time"] <= goal]


def evaluations(program: Path, record: Path, goals: list[dict[str, object]], jobs: int, seed: int) -> int:
    with tempfile.TemporaryDirectory() as folder:
        options = [f"--budget={MOST_EVALUATIONS}", f"--jobs={jobs}", f"--seed={seed}", f"--out={folder}", "--json"]
        run = subprocess.run([program, "replay", record, *options], capture_output=True, check=True)
    variants = json.loads(run.stdout)["results"][0]["variants"]
    return next((count for count, tried in enumerate(variants, 1) if tried["parameters"] in goals), MOST_EVALUATIONS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built warptune")
    parser.add_argument("records", type=Path, nargs="+", help="Kernel Tuner caches")
    parser.add_argument("--within", type=float, default=5, help="how near to the best counts, in percent")
    parser.add_argument("--seeds", type=int, default=30)
    arguments = parser.parse_args()
    print("| record | --jobs 1 | --jobs 16 |\n|---|---|---|")
    rows = []
    for record in arguments.records:
        goals = near_best(record, arguments.within)
        seeds = range(1, arguments.seeds + 1)
        row = [statistics.median(evaluations(arguments.program, record, goals, j, s) for s in seeds) for j in JOBS]
        rows.append(row)
        print(f"| {record.name.split('.')[0]} | {row[0]:g} | {row[1]:g} |", flush=True)
    means = [statistics.geometric_mean(column) for column in zip(*rows, strict=True)]
    print(f"| geometric mean | {means[0]:.1f} | {means[1]:.1f} |")


if __name__ == "__main__":
    main()
