"""`verify` holds a stored pick against today's sweep and card."""

import pytest
from scripted import Mode, change, launches, write_sweep


@pytest.fixture(autouse=True)
def tuned(warptune, tmp_path):
    write_sweep(tmp_path, "T = 100, 90, 80, 70", time="T", n="256, 1024")
    warptune("tune", "s.ini")
    launches(tmp_path)
    before = {path: path.read_bytes() for path in (tmp_path / "results/s").iterdir()}
    yield
    assert {path: path.read_bytes() for path in (tmp_path / "results/s").iterdir()} == before


def verify(warptune, state, *words, **options):
    """Insists on this state at every size, and gives the first message."""
    answer = warptune.json("verify", "s.ini", "results/s", *words, status=0 if state == "ok" else 1, **options)
    assert answer["passed"] == (state == "ok")
    assert {size["state"] for size in answer["sizes"]} == {state}
    return answer["sizes"][0]["message"]


def test_a_pick_that_stands(warptune, tmp_path):
    lines = warptune("verify", "s.ini", "results/s").stdout.splitlines()
    assert [line.partition(" on the Stand-in: T=70 is right")[0] for line in lines] == ["ok at n=256", "ok at n=1024"]
    assert {launch.time_us for launch in launches(tmp_path)} == {100, 90, 80, 70}


def test_a_new_driver_a_slower_card_or_a_lost_rival_leaves_it_standing(warptune):
    verify(warptune, "ok", env={"STANDIN_VERSION": "13010", "STANDIN_CARDS": "Stand-in:2"})
    verify(warptune, "ok", env=change(80, Mode.CRASH))
    verify(warptune, "ok", "--set", "parameters.T=100, 70")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("kernel.options=--use_fast_math", "changed since the run"),
        ("launch.block=256", "changed since the run"),
        ("check.tolerance=1e-7", "changed since the run"),
        ("parameters.T=100, 90", "the pick is no longer one of the sweep's variants"),
        ("parameters.T=100, 90, 80, 70, 60", "T=60"),
        ("parameters.T=100, 70, 60", "T=60"),
        ("problem.n=512", "no pick for this size"),
        ("timing.cache=warm", "[timing] cache"),
    ],
)
def test_a_changed_sweep_is_stale(warptune, tmp_path, setting, message):
    assert message in verify(warptune, "stale", "--set", setting)
    assert launches(tmp_path) == []


def test_an_edited_source_or_another_card_is_stale(warptune, tmp_path):
    assert "no pick for this size and card" in verify(warptune, "stale", env={"STANDIN_CARDS": "Other:1"})
    with (tmp_path / "scripted.cu").open("a") as source:
        source.write("__device__ int added;\n")
    assert "the source has changed" in verify(warptune, "stale")


@pytest.mark.parametrize("mode", [Mode.HALF, Mode.RACE, Mode.CRASH])
def test_a_pick_that_fails_is_wrong(warptune, mode):
    assert "T=70 fails" in verify(warptune, "wrong", env=change(70, mode))


def test_a_failing_baseline_is_named(warptune):
    assert "the baseline fails" in verify(warptune, "wrong", env=change(100, Mode.CRASH))


def test_a_pick_is_slower_only_past_the_margin(warptune):
    assert "T=70 takes 1.31x as long as T=80" in verify(warptune, "slower", env=change(70, slowness=1.5))
    assert "as long as T=100" in verify(warptune, "slower", env=change(100, slowness=0.5))
    verify(warptune, "ok", env=change(70, slowness=80.4 / 70))


def test_a_folder_with_no_run_is_bad_input(warptune):
    assert "cannot read nowhere" in warptune("verify", "s.ini", "nowhere", status=2).stderr
