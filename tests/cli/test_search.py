"""Spaces, budgets and strategies, through `check` and `tune` on the stand-in driver."""

import json
import shutil

import pytest
from scripted import SOURCE, launches, write_sweep

STRATEGIES = ["exhaustive", "random", "model"]
TWELVE = "\n".join(f"{name} = range(10)" for name in "ABCDEFGHIJKL")


def tried(result):
    return [tuple(variant["parameters"].values()) for variant in result["variants"]]


def check(warptune, text, *words, **options):
    (warptune.folder / "space.ini").write_text(text)
    return warptune("check", "space.ini", *words, **options)


def count(warptune, text):
    return json.loads(check(warptune, text, "--json").stdout)


def test_a_constraint_on_the_size(warptune):
    space = "[problem]\nn = 2**26\n[parameters]\nV = range(1, 5)\nT = 96, 128\n[constraints]\nwhole = n % (V * T) == 0"
    report = count(warptune, space)
    assert (report["combinations"], report["valid"]) == (8, 3)
    assert report["constraints"] == [{"name": "whole", "removed": 5}]


@pytest.mark.parametrize(
    ("constraint", "valid"),
    [("A / 2 == 1.5", 1), ("A // 2 == -4", 2), ("3 / 2 == 1.5 and -7 // 2 == -4", 16), ("(0 < A < 4)", 3)],
)
def test_constraints_read_as_python(warptune, constraint, valid):
    assert count(warptune, f"[parameters]\nA = range(-8, 8)\n[constraints]\nrule = {constraint}\n")["valid"] == valid


def test_a_zero_divisor_is_named_with_its_line_and_values(warptune):
    refusal = check(warptune, "[parameters]\nA = 6\nB = 2, 0\n[constraints]\neven = A % B == 0\n", status=2)
    assert 'space.ini:5: constraint "even": division by zero (with A=6, B=0)' in refusal.stderr


def test_a_huge_space_is_counted_exactly_where_constraints_tie_few(warptune):
    report = count(warptune, f"[parameters]\n{TWELVE}\n[constraints]\nless = A < L\nodd = (B + C) % 2\n")
    assert (report["combinations"], report["valid"], report["valid_exact"]) == (10**12, 225 * 10**9, True)
    assert [constraint["removed"] for constraint in report["constraints"]] == [550 * 10**9, 225 * 10**9]


def test_derived_text_cannot_leave_its_define(warptune, tmp_path):
    write_sweep(tmp_path, "A = 0, 1", extra="[derived]\nCODE = ('1 /' + '/') if A else 0")
    assert "#define CODE 0\n" in warptune("show", "s.ini", "A=0").stdout
    assert "CODE: this value cannot be a macro's" in warptune("show", "s.ini", "A=1", status=2).stderr


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_budget_above_the_space_tries_each_once(warptune, tmp_path, strategy):
    write_sweep(tmp_path, "A = range(61)\nB = range(8)", time="100 + 30 * (abs(A - 40) + abs(B - 3))", n="16")
    [result] = warptune.json("tune", "s.ini", "--budget", 1000, "--strategy", strategy)["results"]
    assert sorted(tried(result)) == [(a, b) for a in range(61) for b in range(8)]
    assert result["pick"] == {"A": 40, "B": 3}


@pytest.mark.parametrize(("size", "strategy"), [(1, "random"), (1, "model"), (2, "random"), (2, "model")])
def test_spaces_of_one_and_two(warptune, tmp_path, size, strategy):
    write_sweep(tmp_path, f"A = range({size})", time="100 - 20 * A")
    [result] = warptune.json("tune", "s.ini", "--budget", 1000, "--strategy", strategy)["results"]
    assert tried(result) == [(a,) for a in range(size)]
    assert result["pick"] == {"A": size - 1} and result["decided"]


def test_an_empty_space(warptune, tmp_path):
    write_sweep(tmp_path, "A = 1, 2", extra="[constraints]\nnever = A > 2")
    assert "never" in warptune("tune", "s.ini", "--budget", 1000, status=2).stderr
    assert launches(tmp_path) == []


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_only_valid_variants_spend_the_budget(warptune, tmp_path, strategy):
    write_sweep(
        tmp_path, "A = range(50)\nB = range(20)", time="100 + 9 * A", extra="[constraints]\nr = (A + B) % 10 == 3"
    )
    text = warptune("tune", "s.ini", "--budget", 20, "--strategy", strategy).stdout
    [result] = warptune.json("report", "results/s")["results"]
    assert len(set(tried(result))) == len(result["variants"]) == 20
    assert all((a + b) % 10 == 3 for a, b in tried(result))
    assert "20 of 100 variants" in text


def test_a_budget_finds_the_best_of_many_and_the_finals_confirm_it(warptune, tmp_path):
    time = "100 + 10 * (abs(A - 13) + abs(B - 7) + abs(C - 11))"
    write_sweep(tmp_path, "A = range(1, 17)\nB = range(1, 17)\nC = range(1, 17)", time=time, n="16")
    [result] = warptune.json("tune", "s.ini", "--budget", 150, "--jobs", 1)["results"]
    assert (result["strategy"], result["valid"], len(result["variants"])) == ("model", 4096, 150)
    assert result["pick"] == {"A": 13, "B": 7, "C": 11} and result["decided"]


def test_a_time_limit_ends_the_search_and_the_finals_follow(warptune, tmp_path):
    write_sweep(tmp_path, TWELVE, time="100 + 50 * A", n="16", extra="[timing]\nfinals = 0.1")
    [result] = warptune.json("tune", "s.ini", "--time-limit", 1)["results"]
    assert result["strategy"] == "model" and result["pick"]["A"] == 0
    assert result["valid"] == 10**12


def test_a_huge_space_with_no_budget_is_given_one(warptune, tmp_path):
    write_sweep(tmp_path, TWELVE, time="100 + 50 * (A + B + C)", n="16")
    run = warptune("tune", "s.ini", "--strategy", "random", "--json")
    [result] = json.loads(run.stdout)["results"]
    assert "too many to try them all, so the search will try 2000" in run.stderr
    assert len(set(tried(result))) == 2000


def write_t1(folder, **kernel):
    def scalar(name, kind, value):
        return {"Name": name, "Type": kind, "MemoryType": "Scalar", "FillValue": value}

    def vector(name, **rest):
        return {"Name": name, "Type": "float", "MemoryType": "Vector", "Size": "ProblemSize[0]", **rest}

    space = {
        "TuningParameters": [
            {"Name": "block_size_x", "Type": "int", "Values": "[32 * i for i in range(1, 4)]", "Default": 64},
            {"Name": "CODE", "Type": "int", "Values": "[-1] + list(range(1, 3))", "Default": 1},
        ],
        "Conditions": [{"Expression": "block_size_x * CODE <= 128", "Parameters": ["CODE"]}],
    }
    arguments = [
        vector("y", AccessType="WriteOnly"),
        vector("x", AccessType="ReadOnly", FillType="Random"),
        *(scalar(name, "int32", value) for name, value in [("n", 256), ("mode", 0)]),
        scalar("time_us", "float", "300 - block_size_x * CODE"),
        *(scalar(name, "float", value) for name, value in [("noise", 0.002), ("error", 0)]),
    ]
    launch = {"Language": "CUDA", "KernelName": "scripted<float>", "KernelFile": SOURCE.name, "ProblemSize": [256]}
    shutil.copy(SOURCE, folder)
    document = {"ConfigurationSpace": space, "KernelSpecification": {**launch, "Arguments": arguments, **kernel}}
    (folder / "t1.json").write_text(json.dumps(document))


def test_tunes_a_t1_file(warptune, tmp_path):
    write_t1(tmp_path)
    [result] = warptune.json("tune", "t1.json")["results"]
    assert result["baseline"] == {"block_size_x": 64, "CODE": 1} and len(result["variants"]) == 8
    assert all((v["status"] == "compile_error") == (v["parameters"]["CODE"] < 0) for v in result["variants"])
    assert result["pick"] == {"block_size_x": 64, "CODE": 2}
    assert result["speedup"] == pytest.approx(236 / 172, rel=0.01)
    assert "#define T1_BLOCK_SIZE_X 64\n" in (tmp_path / "results/t1/t1_tuned.h").read_text()


def test_a_t1_file_that_cannot_launch_is_counted_and_says_why(warptune, tmp_path):
    write_t1(tmp_path, KernelFile="absent.cu")
    report = warptune.json("check", "t1.json")
    assert report["valid"] == 8 and "absent.cu" in report["cannot_launch"]
    assert "absent.cu" in warptune("tune", "t1.json", status=2).stderr
