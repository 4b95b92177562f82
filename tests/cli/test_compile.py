"""Real NVRTC through the commands: names, headers, groups and the cache."""

import pytest
from scripted import launches, picks, statuses, write_sweep

SWEEP = """
[kernel]
source = k.cu
name = {name}
[parameters]
{parameters}
[launch]
block = 32
grid = 1
[arguments]
y = out float[32]
"""


def write(folder, source, name="k", parameters="V = 1, 2"):
    (folder / "k.cu").write_text(source)
    (folder / "k.ini").write_text(SWEEP.format(name=name, parameters=parameters))
    return folder / "k.ini"


@pytest.mark.parametrize("name", ["k<pair<int, int>>", "k<unsigned int, 4>"])
def test_awkward_names_launch_from_the_cache_too(warptune, tmp_path, name):
    source = """#include <cuda_fp16.h>
        template <class A, class B> struct pair {};
        template <class T, int N = 1> __global__ void k(float *y) { y[threadIdx.x] = __half2float(N * V); }"""
    sweep = write(tmp_path, source, name)
    first, second = (warptune.json("tune", sweep, "--out", out) for out in ("first", "second"))
    assert statuses(first, "V") == statuses(second, "V") == {1: "ok", 2: "ok"}
    assert (first["compiled"] > 0, second["compiled"]) == (True, 0)


def test_the_usual_headers_beside_parameters_with_their_favourite_names(warptune, tmp_path):
    headers = "stdint.h cstdint math.h cfloat stdio.h cuda_runtime.h cuda_bf16.h cooperative_groups.h mma.h cub/cub.cuh"
    source = "".join(f"#include <{header}>\n" for header in headers.split())
    source += """__global__ void k(float *y) {
          const T sum = cub::BlockReduce<T, 32>().Sum((T)cooperative_groups::this_thread_block().thread_rank());
          y[threadIdx.x] = std::sqrt(FLT_MAX) + M_PI * sum + (std::uint32_t)N + INT_MAX / size - INFINITY;
        }"""
    sweep = write(tmp_path, source, parameters="T = int, float\nN = 1, 2\nsize = 4")
    report = warptune.json("check", sweep, "--compile", "--arch", "sm_90", "--jobs", 1)
    assert (report["compiled"], report["failed"]) == (4, 0)


def test_headers_compile_when_there_is_nowhere_to_precompile_them(warptune, tmp_path):
    sweep = write(tmp_path, "#include <cuda_fp16.h>\n__global__ void k(float *y) { *y = 3 * V; }")
    report = warptune.json("check", sweep, "--compile", "--arch", "sm_90", env={"TMPDIR": str(tmp_path / "absent")})
    assert (report["compiled"], report["failed"]) == (2, 0)


def test_bad_variants_in_a_group_fail_alone(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "CODE = 100, 101, 102, -1, 103, 104, 105, 106, -2, 107", time="200 - CODE")
    report = warptune.json("tune", sweep, "--jobs", 1)
    assert statuses(report, "CODE") == {
        **dict.fromkeys(range(100, 108), "ok"),
        -1: "compile_error",
        -2: "compile_error",
    }
    assert picks(report)[0]["CODE"] >= 106
    assert all(launch.marker == 200 - launch.time_us for launch in launches(tmp_path))


def test_a_guarded_header_that_depends_on_a_parameter_gives_each_its_own_code(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "CODE = range(20, 28)", time="100 + CODE")
    source = tmp_path / "scripted.cu"
    (tmp_path / "mark.cuh").write_text("#ifndef MARK_H\n#define MARK_H\nconstexpr int mark = CODE;\n#endif\n")
    source.write_text('#include "mark.cuh"\n' + source.read_text().replace("0x5AFE0000 + CODE", "0x5AFE0000 + mark"))
    warptune("tune", sweep, "--jobs", 1)
    assert {(launch.marker, launch.time_us) for launch in launches(tmp_path)} == {(c, 100 + c) for c in range(20, 28)}


def test_the_cache_keeps_to_its_limit(warptune, tmp_path):
    sweep = write(tmp_path, "__device__ int table[30000] = {V};\n__global__ void k(float *y) { *y = table[(int)*y]; }")
    cache = {"WARPTUNE_CACHE": str(tmp_path / "cache"), "WARPTUNE_CACHE_MB": "1"}
    warptune("check", sweep, "--compile", "--arch", "sm_90", "--set", "parameters.V=range(1, 21)", env=cache)
    assert 500_000 < sum(file.stat().st_size for file in (tmp_path / "cache").iterdir()) < 1_500_000


def test_code_that_differs_only_in_addresses_is_not_the_same(warptune, tmp_path):
    source = """__device__ float a[1] = {1}, b[1] = {2}, *table[2] = {V == 1 ? a : b, V == 1 ? b : a};
        __global__ void k(float *y) { y[threadIdx.x] = *table[threadIdx.x % 2]; }"""
    variants = warptune.json("tune", write(tmp_path, source))["results"][0]["variants"]
    assert len({variant["code"] for variant in variants}) == 2


def test_a_missing_header_is_looked_for_again(warptune, tmp_path):
    sweep = write(tmp_path, "#if V == 2\n#include <absent.h>\n#endif\n__global__ void k(float *y) { *y = V; }")
    assert statuses(warptune.json("tune", sweep), "V") == {1: "ok", 2: "compile_error"}
    assert warptune.json("tune", sweep)["compiled"] == 1


@pytest.mark.parametrize(("change", "failed"), [("", 0), ("q.x++;", 1)])
def test_auto_may_read_an_input_record(warptune, tmp_path, change, failed):
    sweep = write(tmp_path, f"WT_KERNEL(k) {{ auto q = p[0]; {change} y[0] = q.x; }}", parameters="")
    sweep.write_text(sweep.read_text() + "p = in P[4]\n[record P]\nx = float\n[generate]\nlayout = aos, soa\n")
    report = warptune.json("check", sweep, "--compile", "--arch", "sm_90")
    assert report["failed"] == failed
    assert all("in place of auto" in variant["message"] for variant in report["variants"] if variant["message"])
