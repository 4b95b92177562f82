"""What `check` and `show` say of a space."""

import json

from scripted import write_sweep


def test_check_counts_an_empty_space_and_then_refuses_it(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "A = 1, 2", extra="[constraints]\nnever = A > 2")
    refusal = warptune("check", sweep, status=2)
    assert "0 valid of 2" in refusal.stdout
    assert "never" in refusal.stderr and "`tune` would have nothing to do" in refusal.stderr
    assert json.loads(warptune("check", sweep, "--json", status=2).stdout)["valid"] == 0


def test_check_names_the_size_that_has_no_variant(warptune, tmp_path):
    sweep = write_sweep(tmp_path, "A = 2, 4", n="1024, 1023", extra="[constraints]\nwhole = n % A == 0")
    refusal = warptune("check", sweep, "--json", status=2)
    assert [size["valid"] for size in json.loads(refusal.stdout)["sizes"]] == [2, 0]
    assert "at n=1023" in refusal.stderr


def test_show_as_json(warptune, tmp_path):
    words = ["show", write_sweep(tmp_path, "A = 1, 2"), "A=2", "--set", "kernel.options=-DWIDTH={A}"]
    shown = warptune.json(*words)
    assert shown["source"] == warptune(*words).stdout
    assert "-DWIDTH=2" in shown["options"]
    [kernel] = shown["kernels"]
    assert f"// Kernels: {kernel}\n" in shown["source"]
