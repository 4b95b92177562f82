"""Times warptune beside Kernel Tuner, as whole processes with every cache empty. Needs a card.

Kernel Tuner runs with its defaults and its cuda-python backend, on a seeded random sample of each space. Its time for
the whole space is that process's time, start-up included once, plus the sample's mean for each variant left out. Its
pick is the sample's best. Times that are compared between the tuners are taken again, together, by warptune.
"""

import argparse
import itertools
import json
import math
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
LIGHT = PROJECT / "tests/cases/light.ini"
CONFIGS = PROJECT / "configs"
NEAR = 1.05  # "within 5% of the best"
WORTH_TIMING_AGAIN = 1.25  # the tuners' own times differ by less than this

Json = dict[str, Any]


@dataclass
class Timed:
    folder: Path
    started_clock_s: float
    wall_s: float
    cpu_s: float
    document: Json

    @property
    def variants(self) -> list[Json]:
        variants: list[Json] = self.document.get("results", [self.document])[0]["variants"]
        return variants


def ran(variants: list[Json]) -> list[Json]:
    return [variant for variant in variants if variant.get("status", "ok") == "ok" and variant["time_us"]]


def fastest(variants: list[Json]) -> Json:
    return min(ran(variants), key=lambda variant: variant["time_us"])


def leaders(variants: list[Json]) -> list[Json]:
    """Each variant that was the best so far when it was found, if it is near enough to the last to matter."""
    found: list[Json] = []
    for variant in sorted(ran(variants), key=lambda variant: variant["found_s"]):
        if not found or variant["time_us"] < found[-1]["time_us"]:
            found.append(variant)
    return [variant for variant in found if variant["time_us"] <= WORTH_TIMING_AGAIN * found[-1]["time_us"]]


def condition(point: Json) -> str:
    return "(" + " and ".join(f"{name} == {json.dumps(value)}" for name, value in sorted(point.items())) + ")"


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def execute(self, command: list[Any], folder: Path, limit_s: float, document: str) -> Timed:
        """Runs a command whose caches are in `folder`, and reads the JSON that it leaves there in `document`."""
        caches = {"WARPTUNE_CACHE": str(folder / "cache"), "CUDA_CACHE_PATH": str(folder / "driver")}
        environment = {"CUDA_HOME": "/usr/local/cuda", **os.environ, **caches}
        words = [str(word) for word in command]
        with (folder / "stdout").open("w") as stdout, (self.options.out / "commands.log").open("a") as log:
            print("$", *words, file=log, flush=True)
            clock_s, cpu_s, start_s = time.time(), children_cpu_s(), time.perf_counter()
            # A timeout of subprocess's own would poll, and blur the wall time by up to 50 ms.
            limited = ["timeout", "--kill-after=2", str(limit_s), *words]
            subprocess.run(limited, stdout=stdout, stderr=log, env=environment, cwd=folder, check=True)
            wall_s = time.perf_counter() - start_s
        return Timed(folder, clock_s, wall_s, children_cpu_s() - cpu_s, json.loads((folder / document).read_text()))

    def ours(self, sweep: Path, *words: Any, folder: Path | None = None) -> Timed:
        command = [self.options.warptune, "tune", sweep, "--json", "--out", "run", *words]
        return self.execute(command, folder or self.new_folder(), self.options.timeout, "stdout")

    def peer(self, sweep: Path, *words: Any, extra_s: float = 0) -> Timed:
        script = Path(__file__).with_name("peer.py")
        command = [sys.executable, script, sweep, "peer.json", "--seed", self.options.seed, *words]
        return self.execute(command, self.new_folder(), self.options.timeout + extra_s, "peer.json")

    def sampled_peer(self, sweep: Path, sample: int, *words: Any) -> Timed:
        return self.peer(sweep, "--sample", math.ceil(sample * self.options.sample_scale), *words)

    def time_together(self, sweep: Path, points: list[Json], folder: Path) -> list[float]:
        """The microseconds of each point in one fresh run; infinite for one that fails. `folder` lends its cache."""
        settings = [f"baseline.{name}={value}" for name, value in points[0].items()]
        settings.append("constraints.chosen=" + " or ".join(dict.fromkeys(map(condition, points))))
        fresh = self.new_folder()
        (fresh / "cache").symlink_to(folder / "cache")
        run = self.ours(sweep, *(word for setting in settings for word in ("--set", setting)), folder=fresh)
        times = {condition(variant["parameters"]): variant["time_us"] for variant in ran(run.variants)}
        return [times.get(condition(point), math.inf) for point in points]

    @cached_property
    def light_ours(self) -> Timed:
        return self.ours(LIGHT)

    @cached_property
    def light_peer(self) -> Timed:
        return self.sampled_peer(LIGHT, 40)

    def compare(self, row: Json, ours: Timed, peer: Timed) -> None:
        # The first variant's time is mixed with the start-up, and is counted with it.
        each_s = [after["clock_s"] - before["clock_s"] for before, after in itertools.pairwise(peer.variants)]
        left_out = len(ours.variants) - len(peer.variants)
        peer_s = peer.wall_s + left_out * statistics.mean(each_s)
        best_us = fastest(ours.variants)["time_us"]
        row |= {
            "variants": len(ours.variants),
            "passed": len(ran(ours.variants)),
            "within_5_percent": sum(variant["time_us"] <= NEAR * best_us for variant in ran(ours.variants)),
            "best_us": best_us,
            "ours_s": ours.wall_s,
            "ours_cpu_s": ours.cpu_s,
            "cores_busy": ours.cpu_s / ours.wall_s / len(os.sched_getaffinity(0)),
            "peer_sample": len(peer.variants),
            "peer_sample_s": peer.wall_s,
            "peer_s": peer_s,
            "peer_standard_error_s": left_out * statistics.stdev(each_s) / math.sqrt(len(each_s)),
            "ratio": peer_s / ours.wall_s,
        }

    def follow_up(self, row: Json, sweep: Path, ours: Timed, peer: Timed) -> None:
        """The same command again with nothing changed, then both picks timed together."""
        again = self.ours(sweep, folder=ours.folder)
        row |= {"again_s": again.wall_s, "again_compiled": again.document["compiled"]}
        picks = [ours.document["results"][0]["pick"], fastest(peer.variants)["parameters"]]
        row["our_pick"], row["peer_pick"] = picks
        row["our_pick_us"], row["peer_pick_us"] = self.time_together(sweep, picks, ours.folder)

    def light(self, row: Json) -> None:
        self.compare(row, self.light_ours, self.light_peer)
        self.follow_up(row, LIGHT, self.light_ours, self.light_peer)

    def light_checked(self, row: Json) -> None:
        self.compare(row, self.light_ours, self.sampled_peer(LIGHT, 10, "--check-light"))

    def light_one_job(self, row: Json) -> None:
        self.compare(row, self.ours(LIGHT, "--jobs", 1), self.light_peer)

    def shipped(self, row: Json, sample: int) -> None:
        sweep = CONFIGS / f"{row['row']}.ini"
        ours = self.ours(sweep)
        row["ours_s"] = ours.wall_s
        peer = self.sampled_peer(sweep, sample)
        self.compare(row, ours, peer)
        self.follow_up(row, sweep, ours, peer)

    def search(self, row: Json) -> None:
        """Seconds until each tuner first measures a variant within 5% of the best that any of these runs found."""
        sweep, options = CONFIGS / "gemm_large.ini", self.options
        seeds = range(options.seed, options.seed + options.search_runs)
        ours = [self.ours(sweep, "--budget", options.search_budget, "--seed", seed) for seed in seeds]
        row |= {"budget": options.search_budget, "ours_whole_s": [run.wall_s for run in ours]}
        limit_s = options.search_seconds
        peers = [self.peer(sweep, "--search", limit_s, "--seed", seed, extra_s=limit_s) for seed in seeds]
        for peer in peers:
            for variant in peer.variants:
                variant["found_s"] = variant["clock_s"] - peer.started_clock_s
        row |= {"peer_whole_s": [peer.wall_s for peer in peers], "peer_tried": [len(peer.variants) for peer in peers]}

        row["traces"] = traces = [leaders(run.variants) for run in [*ours, *peers]]
        variants = [variant for trace in traces for variant in reversed(trace)]
        times_us = self.time_together(sweep, [variant["parameters"] for variant in variants], ours[0].folder)
        for variant, time_us in zip(variants, times_us, strict=True):
            variant["again_us"] = time_us
        near_us = NEAR * min(times_us)
        near_s = [min((v["found_s"] for v in t if v["again_us"] <= near_us), default=math.inf) for t in traces]
        row |= {"best_known_us": min(times_us), "best_us": [min(v["again_us"] for v in trace) for trace in traces]}
        row |= {"ours_near_s": near_s[: len(ours)], "peer_near_s": near_s[len(ours) :]}
        ours_s, peer_s = statistics.median(row["ours_near_s"]), statistics.median(row["peer_near_s"])
        row["ratio" if peer_s < math.inf else "ratio_at_least"] = min(peer_s, limit_s) / ours_s


ROWS: dict[str, Callable[[Bench, Json], None]] = {
    "saxpy": lambda bench, row: bench.shipped(row, sample=6),
    "light": Bench.light,
    "light_checked": Bench.light_checked,
    "convolution": lambda bench, row: bench.shipped(row, sample=32),
    "gemm": lambda bench, row: bench.shipped(row, sample=32),
    "nbody": lambda bench, row: bench.shipped(row, sample=12),
    "row_scan": lambda bench, row: bench.shipped(row, sample=6),
    "light_one_job": Bench.light_one_job,
    "search": Bench.search,
}


def brief(value: Any) -> str:
    if isinstance(value, list):
        return "/".join(map(brief, value))
    return f"{value:.5g}" if isinstance(value, float) else str(value)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; by default all")
    parser.add_argument("--warptune", type=lambda text: Path(text).resolve(), default=PROJECT / "build/warptune")
    parser.add_argument("--out", type=Path, default=PROJECT / "results/against_kernel_tuner")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sample-scale", type=float, default=1, help="multiplies the sizes of the peer's samples")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for one process")
    parser.add_argument("--search-budget", type=int, default=400, help="variants for each of our searches")
    parser.add_argument("--search-runs", type=int, default=5, help="searches by each tuner, each with its own seed")
    parser.add_argument("--search-seconds", type=float, default=40, help="the peer's time limit")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    return options


def main() -> int:
    options = parse_options()
    options.out.mkdir(parents=True, exist_ok=True)
    rows: list[Json] = []
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))

        def warm_up(bench: Bench, row: Json) -> None:
            """Neither side should pay for the first read of its libraries from disk."""
            row["card"] = bench.ours(CONFIGS / "saxpy.ini").document["results"][0]["card"]
            row["cores"], row["seed"] = len(os.sched_getaffinity(0)), options.seed
            row["kernel_tuner"] = bench.sampled_peer(CONFIGS / "saxpy.ini", 2).document["version"]

        for name, measure in {"machine": warm_up, **{name: ROWS[name] for name in options.rows or ROWS}}.items():
            row: Json = {"row": name}
            try:
                measure(bench, row)
            except Exception as error:  # the rows already paid for, and those to come, are still wanted
                traceback.print_exception(error, limit=-1)
                print(*(options.out / "commands.log").read_text().splitlines()[-8:], sep="\n", file=sys.stderr)
                row["failed"] = type(error).__name__
            rows.append(row)
            (options.out / "rows.json").write_text(json.dumps(rows, indent=1))
            shown = {key: value for key, value in row.items() if key != "traces" and not key.endswith("_pick")}
            print(*(f"{key}={brief(value)}" for key, value in shown.items()), flush=True)
    return any("failed" in row for row in rows)


if __name__ == "__main__":
    sys.exit(main())
