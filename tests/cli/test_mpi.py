"""One sweep across the ranks of a real mpirun, on this machine."""

import json
import os
import signal
from collections import Counter

import pytest
from scripted import (
    Mode,
    assert_no_orphan,
    change,
    findings,
    launches,
    picks,
    processes,
    statuses,
    stored,
    stuck_run,
    wait_until,
    write_sweep,
)
from test_cards import TIMES, assert_whole

NO_CARD = {"STANDIN_CARDS": ""}


@pytest.fixture(autouse=True)
def sweep(tmp_path):
    write_sweep(tmp_path, "T = range(400, 100, -5)", time="T", n="16", extra="[timing]\ntimeout = 5 min")
    yield
    assert_no_orphan(tmp_path)


def card(serial, slowness=1):
    return {"STANDIN_CARDS": f"A:{slowness}", "STANDIN_FIRST_UUID": serial}


def test_the_verdict_is_one_cards_and_no_variant_is_screened_twice(warptune, tmp_path):
    alone = warptune.json("tune", "s.ini", "--out", "alone", env={"STANDIN_CARDS": "A:1"})
    launches(tmp_path)
    report = warptune.json("tune", "s.ini", ranks=[card(0, 3), card(1), card(2, 1.5)])
    assert_whole(report, tmp_path)
    assert picks(report) == picks(alone)
    assert report["results"][0]["speedup"] == pytest.approx(alone["results"][0]["speedup"], rel=0.01)
    seen = launches(tmp_path)
    assert {launch.card for launch in seen} == {0, 1, 2}
    checks = Counter(launch.time_us for launch in seen if not launch.held and 200 < launch.time_us < 400)
    assert set(checks.values()) == {1}
    assert len({launch.card for launch in seen[-50:]}) == 1


def test_ranks_with_no_card_compile_and_need_none_of_our_files(warptune, tmp_path):
    write_sweep(tmp_path, "CODE = range(300, 308)", time="100 * (310 - CODE)", x="in float[n] file(x.bin)", n="16")
    (tmp_path / "x.bin").write_bytes(bytes([63] * 64))
    (elsewhere := tmp_path / "elsewhere").mkdir()
    away = {"folder": elsewhere, "WARPTUNE_CACHE": elsewhere / "cache"}
    no_nvrtc = {"WARPTUNE_CUDA": "nowhere"}
    ranks = [NO_CARD | no_nvrtc, NO_CARD | away, card(5) | no_nvrtc | away]
    job = warptune("tune", "s.ini", "--json", "--jobs", 1, ranks=ranks)
    assert "ranks 3, cards 1, compilers 1 of 3 (the others have no NVRTC" in job.stderr
    report = json.loads(job.stdout)
    assert statuses(report, "CODE") == dict.fromkeys(range(300, 308), "ok") and picks(report) == [{"CODE": 307}]
    assert report["compiled"] >= 8
    assert {launch.card for launch in launches(tmp_path)} == {5}
    assert [path for path in elsewhere.rglob("*") if path.is_file()] == []


def test_two_ranks_that_see_one_card_use_it_once(warptune, tmp_path):
    assert_whole(warptune.json("tune", "s.ini", ranks=[card(0), card(0)]), tmp_path)
    assert len({launch.process for launch in launches(tmp_path)}) == 1


def test_a_crash_stays_in_its_worker_and_a_failed_cards_work_moves(warptune):
    faults = change(300, Mode.DIE) | {"STANDIN_BREAK": "1:8"}
    report = warptune.json("tune", "s.ini", env=faults, ranks=[NO_CARD, card(1), card(2)])
    assert statuses(report, "T") == dict.fromkeys(TIMES, "ok") | {300: "crash"}
    assert len(findings(report, "failed_card")) == 1 and "rank 1" in findings(report, "failed_card")[0]


@pytest.mark.parametrize(("words", "status", "message"), [([], 3, "no GPU"), (["--set", "launch.block=Q"], 2, "Q")])
def test_an_error_is_told_once_and_ends_every_rank(warptune, words, status, message):
    refused = warptune("tune", "s.ini", *words, ranks=[NO_CARD] * 2, status=status)
    assert len([line for line in refused.stderr.splitlines() if message in line]) == 1


def test_a_job_that_is_ended_resumes_with_other_ranks(warptune, tmp_path):
    with stuck_run(warptune, 350, ranks=[card(0), card(1)]) as job:
        wait_until(lambda: len(stored(tmp_path)) > 10)
        for process in processes(tmp_path).keys() - {job.pid}:  # as a scheduler does
            os.kill(process, signal.SIGTERM)
        assert "the same command goes on from there" in job.communicate(timeout=60)[1]
    assert job.returncode == 130
    assert_no_orphan(tmp_path)

    with stuck_run(warptune, 350, ranks=[NO_CARD, card(1), card(2)]) as job:
        rank = next(process for process, last in processes(tmp_path).items() if last == "s.ini" and process != job.pid)
        os.kill(rank, signal.SIGKILL)
        job.communicate(timeout=60)
    assert_no_orphan(tmp_path)

    for number in [signal.SIGINT, signal.SIGKILL]:
        with stuck_run(warptune, 350, ranks=[card(0), NO_CARD]) as job:
            job.send_signal(number)
            assert ("interrupted" in job.communicate(timeout=60)[1]) == (number == signal.SIGINT)
        assert_no_orphan(tmp_path)
    assert_whole(warptune.json("tune", "s.ini", env={"STANDIN_CARDS": "A:1"}), tmp_path)
