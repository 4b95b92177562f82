"""Sweeps over the stand-in driver's scripted kernel, and what the stand-in saw of them."""

import enum
import shutil
from collections import namedtuple
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "standin" / "scripted.cu"

Mode = enum.IntEnum(
    "Mode",
    "RIGHT HALF NOT_A_NUMBER OVERRUN CRASH HANG SPOIL_INPUT NOTHING BORDER ACCUMULATE JITTER RACE WHOLE_BLOCKS REFUSE "
    "DIE UNDERRUN",
    start=0,
)
Launch = namedtuple("Launch", "card process held marker time_us address allocated modules")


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
