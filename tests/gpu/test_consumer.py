"""The packaged tool tunes from another folder, and a project built on its headers is right and as fast as reported."""

import json
import os

import pytest
from consumer import call, configure, copy_example, make_deb, unpack


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    return unpack(make_deb(folder), folder / "root")


@pytest.fixture(scope="module")
def example(prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("consumer")
    example = copy_example(prefix, folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", os.environ["PATH"] + ":/usr/local/cuda/bin")
        patch.setenv("WARPTUNE_CACHE", str(folder / "cache"))
        configure(example, f"CMAKE_PREFIX_PATH={prefix}", "CMAKE_BUILD_TYPE=Release", "WARPTUNE_TUNE=ON")
        call("cmake", "--build", example / "build", "--parallel", "2")
        yield example


def reported(prefix, example, sweep):
    report = call(prefix / "bin/warptune", "report", example / "build/warptune" / sweep, "--format", "json")
    return json.loads(report)["results"][0]


def test_two_companions_are_right_and_as_fast_as_reported(prefix, example):
    lines = [json.loads(line) for line in call(example / "build/winners").splitlines()]
    assert [line["wrong"] for line in lines] == [0] * 4
    ratios = []
    for line in lines:
        result = reported(prefix, example, line["sweep"])
        if line["n"] == result["size"]["n"]:
            pick = next(variant for variant in result["variants"] if variant["parameters"] == result["pick"])
            print(f"{line['sweep']} {result['pick']}: report {pick['time_us']:.2f} us, here {line['time_us']:.2f} us")
            ratios.append(line["time_us"] / pick["time_us"])
    assert ratios == pytest.approx([1, 1], rel=0.03)


def test_an_existing_kernel_with_a_parameter_called_t(prefix, example):
    pick = reported(prefix, example, "scale")["pick"]
    one_line = "nvcc -arch=native -include scale_tuned.h -DSCALE_TUNED_APPLY --maxrregcount=64 scale.cu -o by_hand"
    call(*one_line.split(), cwd=example)
    for program in ("by_hand", "build/scale"):
        assert json.loads(call(example / program)) == {"T": pick["T"], "BLOCK": pick["BLOCK"], "wrong": 0}
