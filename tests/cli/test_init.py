"""`warptune init`, and how the commands answer a faulty sweep."""

SOURCE = """
#ifndef ITEMS
#define ITEMS 2
#endif
__global__ void fill(float *y, int n) {
  for (int k = 0; k < ITEMS; k++) y[((blockIdx.x * ITEMS + k) * blockDim.x + threadIdx.x) % n] = 1;
}
"""


def test_what_it_writes_compiles_from_any_folder(warptune, tmp_path):
    (tmp_path / "mes données #1").mkdir()
    (tmp_path / "tuning").mkdir()
    (tmp_path / "mes données #1/fill.cu").write_text(SOURCE)
    warptune("init", "mes données #1/fill.cu", "-o", "tuning/fill.ini")
    counts = warptune.json("check", "tuning/fill.ini", "--compile", "--arch", "sm_90")
    assert (counts["valid"], counts["compiled"], counts["failed"]) == (18, 18, 0)


def test_it_asks_for_the_words_that_a_macro_pastes(warptune, tmp_path):
    (tmp_path / "round.cu").write_text(
        "#define PASTE(a, b) a##b\n#define ROUND(mode) PASTE(__float2int_, mode)\n"
        "__global__ void k(int *y, const float *x) { y[threadIdx.x] = ROUND(MODE)(x[threadIdx.x]); }\n"
    )
    assert "Mend the lines marked WRONG" in warptune("init", "round.cu").stdout
    wrong = [line for line in (tmp_path / "round.ini").read_text().splitlines() if "WRONG" in line]
    assert [line.split()[:3] for line in wrong] == [["MODE", "=", "FILL_IN"]]
    mended = ["--set", "parameters.MODE=rn, rz", "--set", "parameters.THREADS=256"]
    counts = warptune.json("check", "round.ini", *mended, "--compile", "--arch", "sm_90")
    assert (counts["compiled"], counts["failed"]) == (2, 0)


def test_a_grid_that_waits_for_itself_is_cooperative(warptune, tmp_path):
    warptune("init", warptune.project / "tests/gpu/kernels/cooperative.cu", "-o", "c.ini")
    assert "\ncooperative = true " in (tmp_path / "c.ini").read_text()
    assert warptune.json("check", "c.ini")["valid"] == 6


def test_it_shows_how_to_open_a_fixed_constant(warptune, tmp_path):
    source = """#include <iostream>
#define TILE 16
const int STEP = 2, UNUSED = 3;
__global__ void k(float *y) { y[blockIdx.x * TILE + threadIdx.x] = STEP; }
int main() { k<<<1, TILE>>>(nullptr); std::cout << UNUSED; }
"""
    (tmp_path / "k.cu").write_text(source)
    said = warptune("init", "k.cu").stdout
    guard = "  #ifndef TILE\n  #define TILE 16\n  #endif\n"
    assert all(part in said for part in (guard, "STEP is fixed at k.cu:3", "Host code, from k.cu:5 on"))
    assert "UNUSED" not in said and "warptune tune" not in said

    (tmp_path / "k.cu").write_text(source.replace("#define TILE 16\n", guard))
    assert "warptune tune open.ini" in warptune("init", "k.cu", "-o", "open.ini").stdout
    assert warptune.json("check", "open.ini", "--compile", "--arch", "sm_90")["compiled"] == 3


def test_the_command_that_it_prints_keeps_the_path_one_word(warptune, tmp_path):
    (tmp_path / "fill.cu").write_text(SOURCE)
    assert "warptune tune 'a|`b`.ini'\n" in warptune("init", "fill.cu", "-o", "a|`b`.ini").stdout


def test_it_never_overwrites(warptune, tmp_path):
    (tmp_path / "fill.cu").write_text(SOURCE)
    (tmp_path / "fill.ini").write_text("mine")
    assert "fill.ini already exists" in warptune("init", "fill.cu", status=2).stderr
    assert (tmp_path / "fill.ini").read_text() == "mine"


def test_mistakes_are_bad_input(warptune, tmp_path):
    (tmp_path / "fill.cu").write_text(SOURCE)
    assert "warptune init fill.cu" in warptune("check", "fill.cu", status=2).stderr
    warptune("init", "fill.cu")
    message = warptune("check", "fill.ini", "--set", "launch.block=THREDS", status=2).stderr
    assert "--set launch.block" in message
    assert "did you mean THREADS?" in message
