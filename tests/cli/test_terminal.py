"""Help, colour and progress, on a terminal and in a pipe."""

import fcntl
import os
import pty
import re
import struct
import termios
from contextlib import suppress

import pytest
from sample_runs import sample
from scripted import write_sweep

COMMANDS = ["init", "check", "tune", "show", "run", "report", "explain", "header", "verify", "replay"]
COLOUR = re.compile(r"\x1b\[[\d;]*m")


def too_wide(text):
    return [line for line in text.splitlines() if len(line) > 100]


def on_terminal(warptune, stream, *words, columns=100, env=None):
    """What a terminal shows when it is the command's `stream`, and the other stream goes nowhere."""
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    shown = b""
    with warptune.start(*words, env={"TERM": "xterm", "NO_COLOR": "", **(env or {})}, **{stream: terminal}) as process:
        os.close(terminal)
        with open(screen, "rb", buffering=0) as reader, suppress(OSError):  # Linux ends a terminal's text with EIO
            while chunk := reader.read(4096):
                shown += chunk
        assert process.wait() == 0, shown
    return shown.decode().replace("\r\n", "\n")


def test_the_overview_lists_every_command(warptune):
    text = warptune("--help").stdout
    assert re.findall(r"^  ([a-z]+)  ", text, re.MULTILINE) == COMMANDS
    assert too_wide(text) == []
    assert warptune(status=2).stderr == text
    assert "did you mean tune?" in warptune("tuen", status=2).stderr
    assert "did you mean budget?" in warptune("tune", "s.ini", "--budgte=3", status=2).stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_of_its_own_options(warptune, command):
    text = warptune(command, "--help").stdout
    options, examples = text.split("Examples:\n")
    lines = re.findall(rf"warptune {command} .*", examples)
    assert lines
    assert set(re.findall(r"--[a-z-]+", " ".join(lines))) <= set(re.findall(r"--[a-z-]+", options))
    assert too_wide(text) == []


def test_colour_only_on_a_terminal_that_wants_it(warptune, tmp_path):
    run = sample(tmp_path / "run")
    plain = warptune("report", run, env={"TERM": "xterm"}).stdout
    coloured = on_terminal(warptune, "stdout", "report", run)
    assert "\x1b" not in plain and COLOUR.search(coloured)
    assert COLOUR.sub("", coloured) == plain
    assert on_terminal(warptune, "stdout", "report", run, env={"NO_COLOR": "1"}) == plain
    assert on_terminal(warptune, "stdout", "report", run, env={"TERM": "dumb"}) == plain
    assert "\x1b" not in on_terminal(warptune, "stdout", "report", run, "--json")


@pytest.fixture
def slow_sweep(warptune, tmp_path):
    """Its launches take real time, so that there is progress to show."""
    warptune.env["STANDIN_SLEEP"] = "1"
    return write_sweep(tmp_path, "STEP = range(12)", time="2000 + 10000 * min(STEP, 1) + STEP", n="128")


def test_progress_has_the_time_left_and_is_wiped(warptune, slow_sweep):
    shown = on_terminal(warptune, "stderr", "tune", slow_sweep, columns=56)
    lines = re.findall(r"\r([#.]{20}.*?)\x1b\[K", shown)
    assert any(re.match(r"#+\.+  \d+ of 12 variants, \d+ s left", line) for line in lines), lines
    assert max(map(len, lines)) == 55
    assert re.search(r"\r\x1b\[KWrote report.html[^\x1b]*\n$", shown)


def test_a_pipe_gets_results_and_one_note(warptune, slow_sweep):
    done = warptune("tune", slow_sweep, env={"TERM": "xterm"})
    assert done.stderr == (
        "Wrote report.html and run.db in results/s\n"
        "Wrote results/s/s_tuned.h. To build your source as the pick:\n"
        "  nvcc -include results/s/s_tuned.h -DS_TUNED_APPLY ...\n"
    )
    assert "Pick       STEP=0" in done.stdout and "\x1b" not in done.stdout and too_wide(done.stdout) == []


def test_the_table_of_check_fits(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "\n".join(f"A_LONG_PARAMETER_{i} = {i}" for i in range(8)))
    text = warptune("check", sweep, "--compile", "--arch", "sm_90").stdout
    assert too_wide(text) == [] and "A_LONG_PARAMETER_7=7" in text
