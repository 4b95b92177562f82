"""Sweeps over the stand-in driver's scripted kernel, and what the stand-in saw of them."""

import enum
import shutil
import sqlite3
import tempfile
import time
from collections import namedtuple
from contextlib import closing, contextmanager, suppress
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "standin" / "scripted.cu"

Mode = enum.IntEnum(
    "Mode",
    "RIGHT HALF NOT_A_NUMBER OVERRUN CRASH HANG SPOIL_INPUT NOTHING BORDER ACCUMULATE JITTER RACE WHOLE_BLOCKS REFUSE "
    "DIE UNDERRUN",
    start=0,
)
Launch = namedtuple("Launch", "card process held marker time_us address allocated modules heap")


def write_sweep(folder, parameters, *, time="100", mode="0", noise=0.002, error="0", n="1024", extra="", **types):
    """Writes s.ini. `time`, `mode` and `error` are expressions of the parameters; CODE changes the machine code."""
    real = types.get("real", "float")
    shutil.copy(SOURCE, folder)
    path = folder / "s.ini"
    path.write_text(
        f"[kernel]\nsource = scripted.cu\nname = scripted<{real}>\n"
        f"[problem]\nn = {n}\n"
        f"[parameters]\n{parameters}\n"
        "[launch]\nblock = 128\ngrid = ceil(n / 128)\n"
        f"[arguments]\ny = {types.get('y', f'out {real}[n]')}\nx = {types.get('x', f'in {real}[n] uniform(1, 2)')}\n"
        f"n = int n\nmode = int {mode}\ntime_us = float {time}\nnoise = float {noise}\nerror = float {error}\n{extra}\n"
    )
    return path


def launches(folder):
    """The launches since the last call."""
    log = folder / "launches.log"
    lines = log.read_text().splitlines() if log.exists() else []
    log.write_text("")
    return [Launch(*map(float, line.split())) for line in lines]


def statuses(report, name, size=0):
    return {variant["parameters"][name]: variant["status"] for variant in report["results"][size]["variants"]}


def variant(report, size=0, **parameters):
    return next(v for v in report["results"][size]["variants"] if parameters.items() <= v["parameters"].items())


def findings(report, kind):
    return [finding["message"] for finding in report["findings"] if finding["kind"] == kind]


def picks(report):
    return [result["pick"] for result in report["results"]]


def change(time_us, mode=Mode.RIGHT, slowness=1):
    """The environment in which the variant with this scripted time acts otherwise than its sweep says."""
    return {"STANDIN_CHANGE": f"{time_us}:{mode:d}:{slowness}"}


def stored(folder, query="SELECT point FROM outcomes WHERE screen_us IS NOT NULL ORDER BY id"):
    """The query's first column, from a copy of the store, so that a live or killed run's files stay as they are."""
    with tempfile.TemporaryDirectory() as copy:
        for file in (folder / "results/s").glob("run.db*"):
            with suppress(FileNotFoundError):
                shutil.copy(file, copy)
        with closing(sqlite3.connect(Path(copy, "run.db"))) as database:
            has_tables = database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
            return [row[0] for row in database.execute(query)] if has_tables else []


def processes(folder):
    """From the id of each live process that runs in this folder to the last word of its command: a worker's role."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink() == folder:
                found[int(process.name)] = (process / "cmdline").read_text().rstrip("\0").split("\0")[-1]
    return found


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return outcome


def assert_no_orphan(folder):
    wait_until(lambda: not processes(folder), seconds=20)


@contextmanager
def stuck_run(warptune, time_us, *words, env=None, **options):
    """A run of s.ini that has reached the variant with this scripted time, where its card hangs."""
    log = warptune.folder / "launches.log"
    log.write_text("")
    with warptune.start("tune", "s.ini", *words, env=change(time_us, Mode.HANG) | (env or {}), **options) as run:
        try:
            wait_until(lambda: run.poll() is not None or f" {time_us} " in log.read_text())
            assert run.poll() is None, run.communicate()
            yield run
        finally:
            run.kill()
