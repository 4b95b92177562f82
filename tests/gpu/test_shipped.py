"""The shipped questions get the answers that hand-written kernels give, and generated accessors cost nothing."""

from pathlib import Path

import pytest
from cli.scripted import variant

CONFIGS = Path(__file__).parents[2] / "configs"
TWINS = sorted((Path(__file__).parent / "handwritten").glob("*.ini"))


def tune(warptune, name):
    report = warptune.json("tune", CONFIGS / f"{name}.ini")
    assert report["results"][0]["decided"]
    return report


def ratio(report, slower, faster, **both):
    found = variant(report, **slower, **both)["time_us"] / variant(report, **faster, **both)["time_us"]
    print(f"{slower} over {faster}: {found:.3f}")
    return found


def test_soa_halves_the_copy(warptune):
    report = tune(warptune, "triangles")
    assert ratio(report, {"layout": "aos"}, {"layout": "soa"}, restrict="off", BLOCK=256) > 1.4


def test_a_struct_ties_with_scalars(warptune):
    report = tune(warptune, "multiply")
    same = {"restrict": "off", "BLOCK": 256, "BLOCKS_PER_SM": 8}
    assert ratio(report, {"passing": "struct"}, {"passing": "scalars"}, **same) == pytest.approx(1, rel=0.02)


def test_intrinsics_gain_and_cheaper_precisions_are_not_ranked(warptune):
    report = tune(warptune, "transcendental")
    assert 2 < ratio(report, {"intrinsics": "off"}, {"intrinsics": "on"}, precision="float", BLOCK=256) < 3.5
    assert [variant(report, precision=name)["fault"] for name in ("half", "bfloat16")] == ["inexact"] * 2


def test_coalescing_gains_tenfold(warptune):
    report = tune(warptune, "row_update")
    same = {"precision": "float", "order": "row", "BLOCK": 256}
    assert ratio(report, {"MAPPING": "row_a_thread"}, {"MAPPING": "row_a_block"}, **same) > 10


@pytest.mark.parametrize("name", ["triangles_inverse", "overlap", "reduction"])
def test_every_variant_passes(warptune, name):
    assert {v["status"] for v in tune(warptune, name)["results"][0]["variants"]} == {"ok"}


@pytest.mark.parametrize("twin", TWINS, ids=lambda path: path.stem)
def test_generated_code_is_as_fast_as_its_twin(warptune, twin):
    sweep, *words = twin.read_text().splitlines()[0].removeprefix("; Twin of: ").split()
    by_hand = warptune.json("run", twin, "--check")
    generated = warptune.json("run", CONFIGS / sweep, *words, "--check")
    same_code = generated["code"] == by_hand["code"]
    print(f"{twin.stem}: {generated['screen_us']:.2f} us against {by_hand['screen_us']:.2f} us by hand; {same_code=}")
    assert same_code or generated["screen_us"] < 1.02 * by_hand["screen_us"]
