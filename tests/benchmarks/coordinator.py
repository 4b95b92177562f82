"""The supervisor's own limits. SIMULATED: the cards are the stand-in driver's, and their delays are scripted.

Usage: coordinator.py BUILD_FOLDER [ceiling] [efficiency] [scale]
"""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

KERNEL = Path(__file__).resolve().parents[1] / "standin/scripted.cu"
RANKS = 16
MPIRUN = "mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo"
OWN_CARD = 'STANDIN_FIRST_UUID=$OMPI_COMM_WORLD_RANK exec "$@"'

# The variants share one cubin and differ in an argument. All but the baseline are clear losers.
SWEEP = """
[kernel]
source = scripted.cu
name = scripted<float>
[parameters]
V = range({hundreds})
W = range(100)
{more_parameters}
[launch]
block = 32
grid = 1
[arguments]
y = out float[4]
x = in float[4]
n = int 4
mode = int {mode}
time_us = float {delay_us} if V or W else 10
noise = float 0
error = float (V * 100 + W) / 1e15
"""


@dataclass
class Figures:
    wall_s: float
    screening_s: float  # from the first stored outcome to the last
    delays_s: float  # of all launches together
    own_cpu_s: float  # of the process that was started, without its workers
    peak_mb: float  # of the largest process


class Bench:
    def __init__(self, build: Path, folder: Path) -> None:
        self.binary = build / "warptune"
        self.folder = folder
        self.env = os.environ | {
            "LD_LIBRARY_PATH": str(build / "standin"),
            "WARPTUNE_CACHE": str(folder / "cache"),
            "STANDIN_UNGUARDED": "1",
        }
        shutil.copy(KERNEL, folder)

    def tune(self, variants: int, ranks: int = 1, delay_ms: int = 0, resume: bool = False) -> Figures:
        more = "\n".join(f"PARAMETER_{i} = {i}" for i in range(13))
        mode = "0" if delay_ms else "W % 2"  # with no delay, every other variant is wrong
        sweep = SWEEP.format(hundreds=variants // 100, more_parameters=more, mode=mode, delay_us=1000 * (delay_ms or 5))
        (self.folder / "s.ini").write_text(sweep)
        if not resume:
            shutil.rmtree(self.folder / "results", ignore_errors=True)
        launcher = [*MPIRUN.split(), "-n", str(ranks), "sh", "-c", OWN_CARD, "sh"] if ranks > 1 else []
        command = [*launcher, str(self.binary), "tune", "s.ini", "--strategy", "exhaustive"]
        launches = self.folder / "launches"
        launches.write_text("")
        env = self.env | ({"STANDIN_SLEEP": "1", "STANDIN_LOG": str(launches)} if delay_ms else {})

        start = time.monotonic()
        with open(self.folder / "log", "w") as log:
            process = subprocess.Popen(command, cwd=self.folder, env=env, stdout=log, stderr=log)
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        wall_s = time.monotonic() - start
        own_ticks = sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]))
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            sys.exit((self.folder / "log").read_text())

        with closing(sqlite3.connect(self.folder / "results/s/run.db")) as store:
            count, screening_s = store.execute("SELECT count(*), max(found_s) - min(found_s) FROM outcomes").fetchone()
        assert count == variants, f"{count} outcomes of {variants} variants"
        delays_s = sum(float(line.split()[4]) for line in launches.read_text().splitlines()) / 1e6
        own_cpu_s = own_ticks / os.sysconf("SC_CLK_TCK")
        return Figures(wall_s, screening_s, delays_s, own_cpu_s, usage.ru_maxrss * 1024 / 1e6)


def ceiling(bench: Bench) -> None:
    variants = 30000
    for ranks in [1, 2, 4, RANKS]:
        rate = variants / bench.tune(variants, ranks).screening_s
        print(f"ceiling, {ranks} ranks, no delay: {rate:,.0f} outcomes a second")


def efficiency(bench: Bench) -> None:
    for delay_ms, variants in [(50, 4800), (10, 24000), (3, 48000)]:
        figures = bench.tune(variants, RANKS, delay_ms)
        ideal_s = figures.delays_s / RANKS
        print(
            f"efficiency, {RANKS} ranks, {variants:,} variants, {figures.delays_s / variants * 1000:.0f} ms each: "
            f"{ideal_s / figures.screening_s:.1%} while screening, "
            f"{ideal_s / figures.wall_s:.1%} of the whole job's {figures.wall_s:.1f} s"
        )


def scale(bench: Bench) -> None:
    for variants, resume in [(10000, False), (30000, False), (100000, False), (100000, True)]:
        figures = bench.tune(variants, resume=resume)
        print(
            f"scale, {variants:,} variants{', run again' if resume else ''}: the supervisor's CPU "
            f"{figures.own_cpu_s / variants * 1e6:.0f} us a variant, {figures.peak_mb:.0f} MB at most"
        )


def main() -> None:
    parts = {part.__name__: part for part in (ceiling, efficiency, scale)}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(parts):
        sys.exit(__doc__)
    print(f"Simulated, on {len(os.sched_getaffinity(0))} cores with a load of {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(sys.argv[1]).resolve(), Path(folder))
        bench.tune(100)  # fills the cubin cache
        for name in sys.argv[2:] or parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
