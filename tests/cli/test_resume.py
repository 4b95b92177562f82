"""A second run does only what is missing or stale, and destroys nothing."""

import re
import shutil
import struct

import pytest
from scripted import Mode, change, launches, picks, statuses, stored, write_sweep

TIMES = "T = 100, 90, 80, 70"


def timed(folder):
    """The scripted times of the variants that were launched since the last call."""
    return {launch.time_us for launch in launches(folder)}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("sweep", "words"),
    [
        ({"parameters": TIMES}, []),
        ({"parameters": TIMES, "n": "256, 1024", "mode": f"{Mode.WHOLE_BLOCKS:d} * (T == 70)"}, []),
        ({"parameters": TIMES, "mode": f"{Mode.RACE:d} * (T == 70) + {Mode.CRASH:d} * (T == 100)"}, []),
        ({"parameters": "CODE = -1, 0, -2\n" + TIMES, "mode": f"{Mode.HALF:d} * (T == 80)"}, []),
        ({"parameters": "T = range(400, 100, -5)", "n": "256, 1024"}, ["--budget", 12]),
    ],
    ids=["plain", "sizes", "late failure", "failures", "search"],
)
def test_an_unchanged_rerun_compiles_and_launches_nothing(warptune, tmp_path, sweep, words):
    write_sweep(tmp_path, time="T", **sweep)
    first = warptune.json("tune", "s.ini", *words)
    header = tmp_path / "results/s/s_tuned.h"
    written = header.stat().st_mtime_ns
    assert launches(tmp_path)

    second = warptune.json("tune", "s.ini", *words, env={"WARPTUNE_CACHE": str(tmp_path / "empty")})
    assert (second["compiled"], launches(tmp_path)) == (0, [])
    assert (second["results"], second["choices"]) == (first["results"], first["choices"])
    assert header.stat().st_mtime_ns == written


def test_a_source_that_cannot_be_grouped_resumes_too(warptune, tmp_path):
    write_sweep(tmp_path, "CODE = range(12)", time="100 - 5 * CODE")
    edit(tmp_path / "scripted.cu", "+ CODE;", "+ CODE;\n  x[1] = sizeof __PRETTY_FUNCTION__;")
    first = warptune("tune", "s.ini", "--jobs", 1)
    assert "compiled and screened alone" in first.stderr
    launches(tmp_path)
    assert warptune("tune", "s.ini", "--jobs", 1).stdout == first.stdout
    assert launches(tmp_path) == []


def test_one_more_value_is_all_that_compiles_and_screens(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "CODE = 201, 202, 203", time="100 * (CODE - 200)")
    warptune("tune", "s.ini")
    before = stored(tmp_path)
    launches(tmp_path)
    edit(sweep, "201, 202, 203", "201, 204, 202, 203")
    assert warptune.json("tune", "s.ini")["compiled"] == 1
    assert stored(tmp_path) == [*before, "CODE=204"]
    assert len(stored(tmp_path, "SELECT key FROM results")) == 2
    assert {launch.marker for launch in launches(tmp_path)} >= {201, 204}


def test_one_more_size_is_all_that_runs(warptune, tmp_path):
    write_sweep(tmp_path, TIMES, time="T + n")
    warptune("tune", "s.ini")
    launches(tmp_path)
    assert picks(warptune.json("tune", "s.ini", "--set", "problem.n=1024, 16")) == [{"T": 70}] * 2
    assert timed(tmp_path) == {116, 106, 96, 86}


def test_a_removed_value_leaves_the_verdict(warptune, tmp_path):
    write_sweep(tmp_path, TIMES, time="T")
    warptune("tune", "s.ini")
    report = warptune.json("tune", "s.ini", "--set", "constraints.slow=T > 70")
    assert (picks(report), list(statuses(report, "T"))) == ([{"T": 80}], [100, 90, 80])
    assert len(stored(tmp_path)) == 4


def test_a_larger_budget_goes_on_from_a_smaller(warptune, tmp_path):
    write_sweep(tmp_path, "T = range(400, 100, -5)", time="T")
    warptune("tune", "s.ini", "--budget", 10)
    assert len(statuses(warptune.json("tune", "s.ini", "--budget", 25), "T")) == 25
    assert len(stored(tmp_path)) == len(set(stored(tmp_path))) == 25


@pytest.fixture
def project(warptune, tmp_path):
    """A finished run of a sweep that has a header and a data file."""
    write_sweep(tmp_path, TIMES, time="T", x="in float[n] file(x.bin)", extra="[baseline]\nT = 100")
    (tmp_path / "x.bin").write_bytes(struct.pack("f", 1.5) * 1024)
    (tmp_path / "tile.h").write_text("#define TILE 1\n")
    edit(tmp_path / "scripted.cu", "#ifndef", '#include "tile.h"\n#ifndef')
    warptune("tune", "s.ini")
    launches(tmp_path)
    return tmp_path


EDITS = {
    "source": lambda folder: edit(folder / "scripted.cu", "= 0x5AFE0000 + CODE", "= 0x5AFE0001 + CODE"),
    "included file": lambda folder: edit(folder / "tile.h", "1", "2"),
    "data file": lambda folder: (folder / "x.bin").write_bytes(struct.pack("f", 2.5) * 1024),
    "launch": lambda folder: edit(folder / "s.ini", "block = 128", "block = 256"),
    "argument": lambda folder: edit(folder / "s.ini", "noise = float 0.002", "noise = float 0.003"),
    "baseline": lambda folder: edit(folder / "s.ini", "[baseline]\nT = 100", "[baseline]\nT = 90"),
}
SETTINGS = ["kernel.options=--use_fast_math", "check.tolerance=1e-3", "timing.cache=warm", "timing.timeout=20"]
ENVIRONMENTS = {"card": {"STANDIN_CARDS": "Other:1"}, "driver": {"STANDIN_VERSION": "13010"}}


def assert_screens_all_again(warptune, *words, **options):
    warptune("tune", "s.ini", *words, **options)
    assert timed(warptune.folder) == {100, 90, 80, 70}
    assert len(stored(warptune.folder)) == 8


@pytest.mark.parametrize("what", EDITS)
def test_an_edit_makes_results_stale(warptune, project, what):
    EDITS[what](project)
    assert_screens_all_again(warptune)


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_setting_makes_results_stale(warptune, project, setting):
    assert_screens_all_again(warptune, "--set", setting)


@pytest.mark.parametrize("what", ENVIRONMENTS)
def test_another_machine_makes_results_stale(warptune, project, what):
    assert_screens_all_again(warptune, env=ENVIRONMENTS[what])


def test_another_build_of_the_compiler_makes_results_stale(warptune, project):
    loaded = warptune("check", "s.ini", "--compile", "--arch", "sm_90", "--jobs", 1, env={"LD_DEBUG": "libs"}).stderr
    library = project / re.search(r"calling init: (.*/libnvrtc\.so\.\d+)", loaded)[1]
    toolkit = project / "toolkit"
    shutil.copytree(library.parent, toolkit / "lib", ignore=lambda _, names: set(names) - {library.name})
    with (toolkit / "lib" / library.name).open("ab") as patched:
        patched.write(b"\0")
    for builtins in library.parent.glob("libnvrtc-builtins.so*"):
        (toolkit / "lib" / builtins.name).symlink_to(builtins)
    (toolkit / "include").symlink_to(library.parents[1] / "include")
    assert_screens_all_again(warptune, env={"WARPTUNE_CUDA": str(toolkit)})
    shutil.rmtree(toolkit)


def test_a_new_margin_holds_only_the_finals_again(warptune, project):
    assert picks(warptune.json("tune", "s.ini", "--set", "timing.margin=20%")) == [{"T": 80}]
    assert timed(project) and len(stored(project)) == 4


def test_a_moved_project_and_a_new_comment_keep_their_results(warptune, project):
    moved = project / "a new place"
    shutil.copytree(project, moved, ignore=shutil.ignore_patterns(moved.name))
    edit(moved / "s.ini", "[launch]", "; a remark\n[launch]")
    warptune("tune", moved / "s.ini", "--out", moved / "results/s")
    assert launches(project) == []


def test_fresh_measures_again_and_later_runs_use_that(warptune, project):
    assert picks(warptune.json("tune", "s.ini", "--fresh", env=change(70, slowness=2))) == [{"T": 80}]
    assert timed(project) == {100, 90, 80, 70} and len(stored(project)) == 8
    assert picks(warptune.json("tune", "s.ini")) == [{"T": 80}]
    assert launches(project) == []


def test_when_every_variant_fails_the_earlier_results_stay(warptune, project):
    header = (project / "results/s/s_tuned.h").read_bytes()
    edit(project / "tile.h", "#define TILE 1", "int tile = oops;")
    failed = warptune("tune", "s.ini", status=1)
    assert "no variant passed" in failed.stderr and 'tile.h(1): error: identifier "oops"' in failed.stderr
    assert (project / "results/s/s_tuned.h").read_bytes() == header

    edit(project / "tile.h", "int tile = oops;", "#define TILE 1")
    assert picks(warptune.json("tune", "s.ini")) == [{"T": 70}]
    assert launches(project) == []
    assert len(stored(project, "SELECT id FROM runs")) == 3


def test_with_no_baseline_every_variant_gets_its_chance_to_pass(warptune, tmp_path):
    write_sweep(tmp_path, "CODE = -1, -2, -3")
    failed = warptune("tune", "s.ini", "--json", status=1)
    assert "CODE=-1" in failed.stderr and "a negative CODE does not compile" in failed.stderr
    assert failed.stdout.count('"compile_error"') == 3
    assert not (tmp_path / "results/s/s_tuned.h").exists()


def test_memory_stays_flat_with_half_the_variants_failing(warptune, tmp_path):
    failures = f"[{Mode.HALF:d}, {Mode.REFUSE:d}, {Mode.OVERRUN:d}, {Mode.SPOIL_INPUT:d}][T // 2 % 4]"
    write_sweep(tmp_path, "T = range(1000, 1500)", time="T if T > 1000 else 100", mode=f"T % 2 * {failures}", n="64")
    variants = warptune.json("tune", "s.ini")["results"][0]["variants"]
    assert len(variants) == 500 and sum(variant["status"] == "ok" for variant in variants) == 250
    seen = [launch for launch in launches(tmp_path) if launch.time_us > 1000]
    early, late = seen[: len(seen) // 4], seen[len(seen) // 2 : len(seen) * 3 // 4]
    for kind, slack in [("allocated", 0), ("modules", 0), ("heap", 4096)]:
        peaks = [max(getattr(launch, kind) for launch in part) for part in (early, late)]
        assert peaks[1] <= peaks[0] + slack, kind
