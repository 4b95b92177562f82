"""How often warptune's pick is right on a real card. Needs CuPy and cuda-bindings.

`equal` tunes 24 variants that do the same work in different machine code, and counts the runs that keep the baseline.
`light` tunes the light sweep with empty caches, and holds each pick against a long measurement that shares no code
with warptune.
"""

import argparse
import itertools
import json
import os
import random
import statistics
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from cuda.bindings import nvrtc

HERE = Path(__file__).resolve().parent
LIGHT = HERE.parent / "cases/light.ini"
LIGHT_SPACE = {"block_size_x": range(32, 1025, 32), "tile_size_x": range(1, 9), "fast_math": (0, 1)}
LIGHT_SIZE = 2**24
SHORT_ROUNDS, LONG_ROUNDS, LONG_FIELD = 5, 400, 40
MARGIN = 1.01

Point = tuple[int, ...]


def tune(warptune: Path, sweep: Path, seed: int, cache: Path | None = None) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        caches = {"WARPTUNE_CACHE": str(cache or f"{folder}/cache"), "CUDA_CACHE_PATH": f"{folder}/driver"}
        command = [str(warptune), "tune", str(sweep), "--json", "--seed", str(seed), "--out", folder]
        done = subprocess.run(command, env={**os.environ, **caches}, capture_output=True, check=True)
    result: dict[str, Any] = json.loads(done.stdout)["results"][0]
    return result


def equal(warptune: Path, scratch: Path) -> None:
    results = [tune(warptune, HERE / "equal.ini", seed, scratch) for seed in range(20)]
    codes = len({variant["code"] for variant in results[0]["variants"]})
    kept = sum(result["pick"] == result["baseline"] for result in results)
    decided = sum(result["decided"] for result in results)
    print(f"equal: {codes} machine codes; the baseline kept in {kept} of {len(results)} runs, {decided} decided")


def compile_cubin(job: tuple[str, int, Path]) -> None:
    source, arch, path = job
    program = nvrtc.nvrtcCreateProgram(source.encode(), b"light.cu", 0, [], [])[1]
    nvrtc.nvrtcCompileProgram(program, 2, [f"-arch=sm_{arch}".encode(), b"--no-cache"])
    cubin = b" " * nvrtc.nvrtcGetCUBINSize(program)[1]
    nvrtc.nvrtcGetCUBIN(program, cubin)
    path.write_bytes(cubin)


def compile_light(arch: int, scratch: Path) -> dict[Point, Path]:
    source = LIGHT.with_suffix(".cu").read_text()
    paths = {point: scratch / f"{point}.cubin" for point in itertools.product(*LIGHT_SPACE.values())}
    macros = "".join(f"#define {name} {{}}\n" for name in LIGHT_SPACE)
    with ProcessPoolExecutor() as pool:
        list(pool.map(compile_cubin, [(macros.format(*point) + source, arch, path) for point, path in paths.items()]))
    return paths


class Stopwatch:
    """Times light's variants from a cold cache. Reading 256 MiB empties it, and keeps the card busy meanwhile."""

    def __init__(self, paths: dict[Point, Path]) -> None:
        import cupy  # after the compilers have forked

        self.cupy = cupy
        self.kernels = {point: cupy.RawModule(path=str(path)).get_function("light") for point, path in paths.items()}
        inputs = cupy.random.random(LIGHT_SIZE, dtype=cupy.float32)
        self.arguments = (cupy.empty_like(inputs), inputs, cupy.int32(LIGHT_SIZE))
        self.zeros = cupy.zeros(2**26, dtype=cupy.int32)
        self.read = cupy.RawKernel(
            'extern "C" __global__ void read(int *p) { if (p[blockIdx.x * 256 + threadIdx.x]) *p = 0; }', "read"
        )

    def sample_us(self, point: Point) -> float:
        block, tile, _ = point
        start, end = self.cupy.cuda.Event(), self.cupy.cuda.Event()
        self.read((self.zeros.size // 256,), (256,), (self.zeros,))
        start.record()
        self.kernels[point]((-(-LIGHT_SIZE // (block * tile)),), (block,), self.arguments)
        end.record()
        end.synchronize()
        return float(1000 * self.cupy.cuda.get_elapsed_time(start, end))

    def medians_us(self, points: set[Point], rounds: int) -> dict[Point, float]:
        samples: dict[Point, list[float]] = {point: [] for point in points}
        for _ in range(rounds):
            for point in random.sample(sorted(points), len(points)):
                samples[point].append(self.sample_us(point))
        return {point: statistics.median(times) for point, times in samples.items()}


def light(warptune: Path, scratch: Path) -> None:
    results = [tune(warptune, LIGHT, seed) for seed in range(10)]
    picks = [tuple(result["pick"][name] for name in LIGHT_SPACE) for result in results]
    stopwatch = Stopwatch(compile_light(results[0]["card"]["arch"], scratch))
    rough = stopwatch.medians_us(set(stopwatch.kernels), SHORT_ROUNDS)
    times = stopwatch.medians_us({*sorted(rough, key=rough.__getitem__)[:LONG_FIELD], *picks}, LONG_ROUNDS)
    best_us = min(times.values())
    print(
        "light: the fastest are", {point: round(times[point], 2) for point in sorted(times, key=times.__getitem__)[:6]}
    )
    print("light: the picks trail by", [f"{pick} {times[pick] / best_us - 1:.2%}" for pick in picks])
    print(
        f"light: {sum(times[pick] <= MARGIN * best_us for pick in picks)} of {len(picks)} picks within 1% of the best"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warptune", type=Path)
    warptune = parser.parse_args().warptune.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        equal(warptune, Path(scratch))
        light(warptune, Path(scratch))


if __name__ == "__main__":
    main()
