"""Whatever goes wrong, a run says so, loses nothing and leaves nothing behind, and the next goes on from there."""

import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import pytest
from scripted import (
    Mode,
    assert_no_orphan,
    change,
    launches,
    picks,
    processes,
    statuses,
    stored,
    stuck_run,
    variant,
    wait_until,
    write_sweep,
)

TIMES = range(200, 100, -10)
FILES = ["report.html", "run.db", "s_tuned.h"]
# It expands to nothing, 2^60 times over.
ENDLESS = "#define E0\n" + "".join(f"#define E{i + 1} E{i} E{i}\n" for i in range(60)) + "#if CODE == 99\nE60\n#endif\n"


@pytest.fixture(autouse=True)
def sweep(tmp_path):
    yield write_sweep(tmp_path, "T = range(200, 100, -10)", time="T", extra="[timing]\ntimeout = 5 min")
    assert_no_orphan(tmp_path)


def files(folder):
    return sorted(path.name for path in (folder / "results/s").iterdir())


def assert_goes_on(warptune):
    """The next run ends well, and between them the runs have screened each variant once."""
    assert picks(warptune.json("tune", "s.ini")) == [{"T": 110}]
    assert Counter(stored(warptune.folder)) == {f"T={time_us}": 1 for time_us in TIMES}
    assert files(warptune.folder) == FILES


def worker(folder, role):
    return wait_until(lambda: [process for process, its_role in processes(folder).items() if its_role == role])[0]


@pytest.mark.parametrize("time_us", [200, 150], ids=["first", "later"])
@pytest.mark.parametrize(
    ("mode", "status", "cause"),
    [
        (Mode.CRASH, "crash", "illegal memory access"),
        (Mode.HANG, "timeout", "still running after 0.05 s"),
        (Mode.DIE, "crash", "the process that drove the card died"),
        (Mode.REFUSE, "launch_error", "LaunchKernel"),
    ],
)
def test_a_kernel_fault_costs_only_its_variant(warptune, time_us, mode, status, cause):
    report = warptune.json("tune", "s.ini", "--set", "timing.timeout=50ms", env=change(time_us, mode))
    assert statuses(report, "T") == dict.fromkeys(TIMES, "ok") | {time_us: status}
    assert cause in variant(report, T=time_us)["message"]
    assert picks(report) == [{"T": 110}]


def test_the_reports_line_reproduces_a_failure(warptune):
    crashing = ["--set", f"arguments.mode=int {Mode.CRASH:d} * (T == 150)"]
    report = warptune("tune", "s.ini", *crashing).stdout
    line = next(line for line in report.splitlines() if "warptune run" in line).partition("warptune ")[2]
    again = warptune(prefix=["sh", "-c", f'"$0" {line}'], status=1)
    assert "T=150: crash" in again.stderr and "illegal memory access" in again.stderr


def test_a_gpu_worker_killed_from_outside_costs_no_variant(warptune, tmp_path):
    slow = {"STANDIN_SLEEP": "1"} | change(150, slowness=1000)
    with warptune.start("tune", "s.ini", env=slow) as run:
        wait_until(lambda: 150 in [launch.time_us for launch in launches(tmp_path)])
        os.kill(worker(tmp_path, "gpu"), signal.SIGKILL)
        assert "10 passed" in run.communicate()[0]


def test_too_little_device_memory_is_not_remembered(warptune, tmp_path):
    assert "no room on the card for" in warptune("tune", "s.ini", env={"STANDIN_CROWDED": "0"}, status=1).stderr
    assert "s_tuned.h" not in files(tmp_path)
    assert_goes_on(warptune)


def test_a_variant_too_large_for_the_card_is_tried_again_with_room(warptune):
    large = ["--set", "arguments.x=in float[2**18 if T == 150 else n] constant(1)"]
    report = warptune.json("tune", "s.ini", *large, env={"STANDIN_MEMORY_MB": "1"})
    assert statuses(report, "T") == dict.fromkeys(TIMES, "ok") | {150: "launch_error"}
    assert "no room on the card for" in variant(report, T=150)["message"]
    assert variant(warptune.json("tune", "s.ini", *large), T=150)["status"] == "ok"


def test_a_stated_baseline_that_failed_is_tried_again(warptune):
    failed = warptune("tune", "s.ini", "--set", "baseline.T=200", env=change(200, Mode.CRASH), status=1)
    assert "The baseline, T=200, failed: an illegal memory access" in failed.stderr
    assert picks(warptune.json("tune", "s.ini", "--set", "baseline.T=200")) == [{"T": 110}]


def test_a_stated_baseline_is_not_blamed_for_a_broken_card(warptune, tmp_path):
    broken = warptune("tune", "s.ini", "--set", "baseline.T=200", env={"STANDIN_BREAK": "0:0"}, status=3)
    assert "GPU 0 (Stand-in) failed" in broken.stderr
    assert stored(tmp_path, "SELECT status FROM outcomes") == []


def test_a_card_that_breaks_at_any_point_gives_no_verdict(warptune, tmp_path):
    warptune("tune", "s.ini", "--out", "whole")
    count = len(launches(tmp_path))
    for after in [20, count - 100, count - 12, count - 2]:
        broken = warptune("tune", "s.ini", "--out", after, env={"STANDIN_BREAK": f"0:{after}"}, status=3)
        assert "GPU 0 (Stand-in) failed" in broken.stderr
        assert not (tmp_path / f"{after}/s_tuned.h").exists()
        (tmp_path / "launches.log.broken").unlink()
        report = warptune.json("tune", "s.ini", "--out", after)
        assert set(statuses(report, "T").values()) == {"ok"} and report["choices"][0]["parameters"] == {"T": 110}


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"STANDIN_CARDS": ""}, "no GPU: no CUDA-capable device"),
        ({"WARPTUNE_CUDA": "nowhere"}, "NVRTC 12 or 13 was not found"),
    ],
)
def test_no_card_or_no_nvrtc(warptune, tmp_path, env, message):
    for command in ["tune", "run"]:
        refused = warptune(command, "s.ini", env=env, status=3)
        assert message in refused.stderr and refused.stderr.count("\n") == 1
    assert not (tmp_path / "results").exists()
    assert "BLOK" in warptune("tune", "s.ini", "--set", "launch.block=BLOK", env=env, status=2).stderr


def test_a_full_disk_at_any_point(warptune, tmp_path):
    warptune("tune", "s.ini", "--out", "whole")

    def stopped_at(kib):
        return warptune("tune", "s.ini", prefix=["prlimit", f"--fsize={kib << 10}"], status=1).stderr

    for kib in [1, 60]:
        assert "cannot write results/s/run.db" in stopped_at(kib)
    assert 0 < len(stored(tmp_path)) < len(TIMES)
    assert_goes_on(warptune)

    page = (tmp_path / "results/s/report.html").read_bytes()
    assert "cannot write results/s/report.html" in stopped_at(32)
    assert (tmp_path / "results/s/report.html").read_bytes() == page
    assert_goes_on(warptune)


def test_an_unwritable_folder_is_refused_before_any_launch(warptune, tmp_path):
    (tmp_path / "locked").mkdir(0o555)
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    for folder, cause in [("locked", "Permission denied"), ("locked/s", "Permission denied"), ("s.ini", "directory")]:
        refused = warptune("tune", "s.ini", "--out", folder, prefix=as_a_user, status=1)
        assert f"cannot write {folder}/run.db" in refused.stderr and cause in refused.stderr
    assert launches(tmp_path) == []


def test_a_damaged_cache_entry_is_compiled_again(warptune, tmp_path, cubin_cache):
    warptune("tune", "s.ini", "--out", "first")
    cache = Path(shutil.copytree(cubin_cache, tmp_path / "cache"))
    entries = [entry for entry in cache.iterdir() if b"scripted" in entry.read_bytes()]
    for suffix, damage in [(".cubin", lambda data: data[:-1] + b"?"), (".binary", lambda data: data[:100])]:
        for entry in entries:
            if entry.suffix == suffix:
                entry.write_bytes(damage(entry.read_bytes()))
        report = warptune.json("tune", "s.ini", "--fresh", env={"WARPTUNE_CACHE": str(cache)})
        assert (report["compiled"], picks(report)) == (1, [{"T": 110}])
    assert warptune.json("tune", "s.ini", "--fresh", env={"WARPTUNE_CACHE": str(cache)})["compiled"] == 0


def test_an_unwritable_cache_costs_only_compiling(warptune):
    checked = warptune.json("check", "s.ini", "--compile", "--arch", "sm_90", env={"WARPTUNE_CACHE": "s.ini/cache"})
    assert (checked["compiled"], checked["failed"]) == (10, 0)


@pytest.fixture
def endless(warptune, tmp_path):
    """A sweep in which all but the variant that never compiles are in the cache."""
    write_sweep(tmp_path, "CODE = 0, 99, 1", time="100 - 10 * CODE")
    with (tmp_path / "scripted.cu").open("a") as source:
        source.write(ENDLESS)
    warptune("tune", "s.ini", "--out", "first", "--set", "parameters.CODE=0, 1")


def busy_compiler(folder, known=()):
    """Waits for one that has done more than start up."""

    def find():
        for process, role in processes(folder).items():
            with suppress(OSError):
                ticks = int(Path(f"/proc/{process}/stat").read_text().split()[13])
                if role == "compiler" and process not in known and ticks > 0.15 * os.sysconf("SC_CLK_TCK"):
                    return process

    return wait_until(find)


def test_a_compiler_that_hangs_costs_only_its_variant(warptune, endless):
    report = warptune.json("tune", "s.ini", "--set", "timing.compile_timeout=0.3")
    assert statuses(report, "CODE") == {0: "ok", 99: "timeout", 1: "ok"}
    assert "still compiling after 0.3 s" in variant(report, CODE=99)["message"]


def test_a_compiler_that_dies_costs_only_its_variant_and_only_today(warptune, tmp_path, endless):
    with warptune.start("tune", "s.ini", "--json", "--jobs", 1) as run:
        first = busy_compiler(tmp_path)
        os.kill(first, signal.SIGKILL)
        os.kill(busy_compiler(tmp_path, [first]), signal.SIGKILL)
        report = json.loads(run.communicate()[0])
    assert statuses(report, "CODE") == {0: "ok", 99: "compile_error", 1: "ok"}
    assert "the compiler died" in variant(report, CODE=99)["message"]

    with warptune.start("tune", "s.ini") as run:
        busy_compiler(tmp_path)
        run.kill()


def test_a_damaged_store_is_refused_and_left_alone(warptune, tmp_path):
    warptune("tune", "s.ini")
    store = tmp_path / "results/s/run.db"
    whole = store.read_bytes()
    for damaged in [b"not a database" * 100, whole[: len(whole) // 2], whole[:8192] + b"\xff" * 8192 + whole[16384:]]:
        store.write_bytes(damaged)
        refused = warptune("tune", "s.ini", status=1)
        assert "run.db is damaged" in refused.stderr and "move it away" in refused.stderr
        assert store.read_bytes() == damaged and files(tmp_path) == FILES


def test_a_damaged_verdict_is_refused(warptune, tmp_path):
    warptune("tune", "s.ini")
    with closing(sqlite3.connect(tmp_path / "results/s/run.db")) as store, store:
        store.execute("UPDATE trials SET point = '99' WHERE point = '9'")
    assert "run.db is damaged" in warptune("tune", "s.ini", status=1).stderr


def test_a_file_that_a_kill_left_is_removed_and_a_users_copy_is_not(warptune, tmp_path):
    (folder := tmp_path / "results/s").mkdir(parents=True)
    for name in ["s_tuned.h.BACKUP", ".writing", "s_tuned.h.X3F09A", "report.html.7QK2ZZ"]:
        (folder / name).touch()
    os.utime(folder / "s_tuned.h.BACKUP", (0, 0))
    warptune("tune", "s.ini")
    assert files(tmp_path) == [*FILES, "s_tuned.h.BACKUP"]


def test_a_second_run_on_the_folder_is_refused(warptune, tmp_path):
    with stuck_run(warptune, 150) as first:
        assert "in use by another run" in warptune("tune", "s.ini", status=1).stderr
        assert first.poll() is None
    assert_goes_on(warptune)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL, signal.SIGHUP])
def test_a_signal_in_an_endless_kernel_loses_nothing(warptune, tmp_path, number):
    with stuck_run(warptune, 150, start_new_session=True) as run:
        wait_until(lambda: len(stored(tmp_path)) == 5)
        os.killpg(run.pid, number)
        message = run.communicate()[1]
    caught = number in (signal.SIGINT, signal.SIGTERM)
    assert run.returncode == (130 if caught else -number)
    assert ("the same command goes on from there" in message) == caught
    assert_no_orphan(tmp_path)
    assert_goes_on(warptune)


def test_kills_at_random_moments(warptune, tmp_path):
    """WARPTUNE_KILLS sets their number. The kills of one sweep follow each other until a run of it ends."""
    wanted = int(os.environ.get("WARPTUNE_KILLS", 8))
    chance = random.Random(1)
    write_sweep(tmp_path, "CODE = 0, 1\nT = range(400, 100, -20)", time="T + 500 * CODE", n="64, 128")
    warptune("tune", "s.ini")
    header = tmp_path / "results/s/s_tuned.h"
    last_line = header.read_text().splitlines()[-1]
    start = time.monotonic()
    warptune("tune", "s.ini", "--out", "timed")
    whole_s = time.monotonic() - start

    moments = Counter()
    while moments.total() < wanted:
        shutil.rmtree(tmp_path / "results")
        kept = []
        while moments.total() < wanted:
            with warptune.start("tune", "s.ini") as run, suppress(subprocess.TimeoutExpired):
                try:
                    assert run.communicate(timeout=chance.uniform(0, whole_s)) and run.returncode == 0
                finally:
                    run.kill()
            if run.returncode == 0:
                break
            assert_no_orphan(tmp_path)
            now = stored(tmp_path)
            assert now[: len(kept)] == kept
            kept = now
            assert not header.exists() or header.read_text().splitlines()[-1] == last_line
            moments["written" if header.exists() else {0: "starting", 60: "finals"}.get(len(kept), "screening")] += 1
        assert picks(warptune.json("tune", "s.ini")) == [{"CODE": 0, "T": 120}] * 2
        assert Counter(Counter(stored(tmp_path)).values()) == {2: 30}
        assert files(tmp_path) == FILES
    print(dict(moments))
