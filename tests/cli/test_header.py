"""Headers from real runs on the stand-in driver."""

import shutil

import pytest
from consumer import call
from scripted import Mode, findings, write_sweep


def values(header, *expressions):
    """What a C99 program that includes the header makes of each integer expression."""
    prints = "".join(f'printf("%lld\\n", (long long)({expression}));' for expression in expressions)
    source = f'#include <stdio.h>\n#include "{header}"\nint main(void) {{ {prints} }}\n'
    program = header.with_name("program")
    call("cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-xc", "-", "-o", program, input=source)
    return [int(line) for line in call(program).split()]


def test_a_pick_that_needs_whole_blocks_stays_at_its_size(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "WHOLE = 0, 1", time="100 - 50 * WHOLE", mode=f"WHOLE * {int(Mode.WHOLE_BLOCKS)}")
    assert warptune.json("tune", sweep)["results"][0]["pick"] == {"WHOLE": 1}
    found = [f"s_tuned_find(0, 90, {n}).param_WHOLE" for n in (1024, 1000, 2048)]
    assert values(tmp_path / "results/s/s_tuned.h", "S_WHOLE", *found) == [0, 1, 0, 0]


@pytest.mark.parametrize("fault", [Mode.OVERRUN, Mode.WHOLE_BLOCKS])
@pytest.mark.parametrize("pick", [0, 1])
def test_a_baseline_that_needs_whole_blocks_is_given_for_no_other_size(warptune, tmp_path, fault, pick):
    mode = f"{fault:d} if n % 128 and not CODE else 0"
    sweep = write_sweep(tmp_path, "CODE = 0, 1", time=f"50 if CODE == {pick} else 100", mode=mode)
    assert findings(warptune.json("tune", sweep), "fragile_baseline")
    found = [f"s_tuned_find(0, 90, {n}).valid" for n in (1024, 1000)]
    assert values(tmp_path / "results/s/s_tuned.h", "S_CODE", *found) == [pick, 1, 0]

    constrained = warptune.json("tune", sweep, "--set", "constraints.whole=n % 128 == 0")
    assert not findings(constrained, "fragile_baseline")
    found = [f"s_tuned_find(0, 90, {n}).valid" for n in (2048, 1000)]
    assert values(tmp_path / "results/s/s_tuned.h", *found) == [1, 0]


def test_a_baseline_that_failed_at_a_tuned_size_is_not_given_there(warptune, tmp_path):
    mode = f"{Mode.OVERRUN:d} * (n == 1000)"
    sweep = write_sweep(tmp_path, "CODE = 0", n="1000, 1024", mode=mode, extra="[baseline]\nCODE = 0")
    assert warptune.json("tune", sweep, status=1)["choices"] == []
    found = [f"s_tuned_find(0, 90, {n}).valid" for n in (1024, 1000)]
    assert values(tmp_path / "results/s/s_tuned.h", *found) == [1, 0]


def test_a_pick_that_is_wrong_only_at_small_sizes_stays_at_its_size(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "CODE = 0, 1", n="2**14", time="100 - 50 * CODE", error="CODE * 1e-3 * (n < 5000)")
    warptune("tune", sweep)
    found = [f"s_tuned_find(0, 90, {n}).param_CODE" for n in (2**14, 1003)]
    assert values(tmp_path / "results/s/s_tuned.h", *found) == [1, 0]


def test_merging_two_cards(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "CODE = 0, 1, 2", time="50 if CODE == DEVICE_ARCH // 10 - 7 else 100")
    warptune("tune", sweep, "--out", "new", env={"STANDIN_CARDS": "New:1:90"})
    warptune("tune", sweep, "--out", "old", env={"STANDIN_CARDS": "Old:1:80"})
    warptune("header", "new", "new", "-o", "alone.h")
    assert (tmp_path / "alone.h").read_bytes() == (tmp_path / "new/s_tuned.h").read_bytes()

    warptune("header", "new", "old", "-o", "forth.h")
    warptune("header", "old", "new", "old", "-o", "back.h")
    assert (tmp_path / "forth.h").read_bytes() == (tmp_path / "back.h").read_bytes()
    assert (tmp_path / "back.h").read_text().count(" *   n=1024: ") == 2
    cards = ['"New", 90', '"Old", 80', '"Other", 80', '"Other", 75']
    assert values(tmp_path / "back.h", *(f"s_tuned_find({card}, 5000).param_CODE" for card in cards)) == [2, 1, 1, 0]


def test_two_headers_live_in_one_program(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "CODE = 0, 1", time="100 - 50 * CODE")
    warptune("tune", sweep)
    warptune("tune", shutil.copy(sweep, tmp_path / "t.ini"), "--set", "parameters.CODE=0")
    (tmp_path / "both.h").write_text("".join(f'#include "results/{name}/{name}_tuned.h"\n' for name in "sts"))
    found = [f"{name}_tuned_find(0, 90, 1024).param_CODE" for name in "st"]
    assert values(tmp_path / "both.h", "S_CODE", "T_CODE", *found) == [1, 0, 1, 0]


def test_it_says_how_to_apply_a_renamed_header(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "CODE = 0")
    warptune("tune", sweep, "--set", "kernel.options=-O3 --use_fast_math")
    said = warptune("header", "results/s", "-o", "my kernel.h").stderr
    assert "  nvcc -include 'my kernel.h' -DS_TUNED_APPLY --use_fast_math ...\n" in said
    assert "defined(S_TUNED_APPLY)" in (tmp_path / "my kernel.h").read_text()


def test_it_names_a_companion(warptune, tmp_path):
    (tmp_path / "t.cu").write_text("WT_KERNEL(k) { y[threadIdx.x] = 1; }")
    (tmp_path / "t.ini").write_text(
        "[kernel]\nsource = t.cu\nname = k\n[launch]\nblock = 32\ngrid = 1\n[arguments]\ny = out real[32]\n"
    )
    assert '#include "results/t/t_tuned.cuh"' in warptune("tune", "t.ini").stderr
    said = warptune("header", "results/t", "-o", "other.h").stderr
    assert "other.cuh" in said and "t_tuned::find()" in said and (tmp_path / "other.cuh").exists()


def test_refusals_leave_no_file(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "CODE = 0")
    warptune("tune", sweep, "--out", "before")
    with (tmp_path / "scripted.cu").open("a") as source:
        source.write("__device__ int edited;\n")
    warptune("tune", sweep, "--out", "after")
    assert "different sources" in warptune("header", "before", "after", "-o", "s.h", status=2).stderr
    assert "-o" in warptune("header", "before", status=2).stderr
    assert "missing" in warptune("header", "before", "missing", "-o", "s.h", status=2).stderr
    assert not (tmp_path / "s.h").exists()


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
def test_one_line_builds_a_kernel_with_a_parameter_called_t(warptune, tmp_path):
    example = warptune.project / "docs/example"
    warptune("tune", example / "scale.ini", "--set", "problem.n=4096", "--out", tmp_path)
    strict = ["-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Werror"]
    call("nvcc", *strict, "-include", "scale_tuned.h", "-DSCALE_TUNED_APPLY", "-c", example / "scale.cu", cwd=tmp_path)
    assert (tmp_path / "scale.o").exists()


def test_truth_values_are_c99(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "FLAG = true, false", extra="[constraints]\nodd = n * 4 if n > 3 else 2")
    warptune("tune", sweep)
    assert values(tmp_path / "results/s/s_tuned.h", "S_FLAG", "s_tuned_find(0, 90, 64).param_FLAG << 1") == [1, 2]


def test_a_source_is_not_overwritten(warptune, tmp_path):
    warptune("tune", write_sweep(tmp_path, "CODE = 0"))
    assert "did not write" in warptune("header", "results/s", "-o", "scripted.cu", status=2).stderr
    assert "__global__" in (tmp_path / "scripted.cu").read_text()
    assert warptune.json("header", "results/s", "-o", "s.h") == {"wrote": "s.h"}
