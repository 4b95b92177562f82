"""Runs Kernel Tuner once on one of our sweep files, and writes what it tried as JSON.

against_kernel_tuner.py starts this and times the whole process. It reads only as much of the sweep language as the
benchmark's own sweeps use, and evaluates their expressions as Python.
"""

import argparse
import configparser
import json
import math
import os
import random
import re
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

ARGUMENT = re.compile(r"(?:(?:in|out|inout) )?(?P<type>float|int)(?:\[(?P<count>.*)\])? *(?P<rest>.*)")
TYPES = {"float": np.float32, "int": np.int32}


class Words(dict[str, Any]):
    """Names in a list of values, where a bare word is text."""

    def __missing__(self, word: str) -> str:
        return word


def read_values(text: str) -> list[Any]:
    values = eval(text, {}, Words(range=range))
    return list(values) if isinstance(values, tuple | range) else [values]


def make_argument(text: str, problem: dict[str, Any], generator: np.random.Generator) -> Any:
    found = ARGUMENT.fullmatch(text)
    if not found:
        raise ValueError(f"the benchmark cannot read the argument {text!r}")
    kind = TYPES[found["type"]]
    if not found["count"]:
        return kind(eval(found["rest"], {}, problem))
    count = eval(found["count"], {}, problem)
    fills = {
        "uniform": lambda low, high: low + (high - low) * generator.random(count, np.float32),
        "integers": lambda low, high: generator.integers(low, high, count, np.int32),
    }
    return eval(found["rest"], fills) if found["rest"] else np.zeros(count, kind)


def translate(path: Path, seed: int) -> dict[str, Any]:
    """The arguments of tune_kernel that describe the same kernel, space, launch and data distributions."""
    sweep = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=(";",))
    sweep.optionxform = str  # type: ignore[method-assign, assignment]
    sweep.read_dict({"constraints": {}, "symbols": {}})
    sweep.read_string(path.read_text())
    problem = {name: eval(text) for name, text in sweep["problem"].items()}
    generator = np.random.default_rng(seed)
    grid = compile(sweep["launch"]["grid"] + ",", path.name, "eval")
    return {
        "kernel_name": sweep["kernel"]["name"],
        "kernel_source": (path.parent / sweep["kernel"]["source"]).read_text(),
        "compiler_options": [*sweep["kernel"].get("options", "").split(), f"-I{os.environ['CUDA_HOME']}/include/cccl"],
        "tune_params": {name: read_values(text) for name, text in sweep["parameters"].items()},
        "restrictions": [
            re.sub(r"\w+", lambda word: str(problem.get(word[0], word[0])), text)
            for text in sweep["constraints"].values()
        ],
        "block_size_names": read_values(sweep["launch"]["block"]),
        # With no divisors, the problem's size is the grid.
        "problem_size": lambda point: eval(grid, {"ceil": math.ceil}, problem | point),
        "grid_div_x": [],
        "grid_div_y": [],
        "arguments": [make_argument(text, problem, generator) for text in sweep["arguments"].values()],
        "cmem_args": {name: make_argument(text, problem, generator) for name, text in sweep["symbols"].items()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sweep", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--sample", type=int, help="try so many variants at random, not all")
    parser.add_argument("--search", type=float, metavar="SECONDS", help="search for so long")
    parser.add_argument("--check-light", action="store_true", help="check each output of the light kernel")
    options = parser.parse_args()

    # Kernel Tuner imports these if they are installed. That takes seconds, and this backend needs neither.
    sys.modules.update(torch=None, cupy=None)  # type: ignore[call-overload]
    import kernel_tuner

    random.seed(options.seed)
    np.random.seed(options.seed)
    job = translate(options.sweep, options.seed)
    if options.sample:
        job |= {"strategy": "random_sample", "strategy_options": {"max_fevals": options.sample}}
    if options.search:
        job |= {"strategy": "adaptive_tabu_greywolf", "strategy_options": {"time_limit": options.search}}
    if options.check_light:
        inputs = job["arguments"][1]
        job |= {"answer": [np.exp(inputs) * np.cos(inputs), None, None], "atol": 1e-4}
    results, _ = kernel_tuner.tune_kernel(**job, lang="NVCUDA")

    variants = [
        {
            "parameters": {name: result[name] for name in job["tune_params"]},
            "time_us": None if "__error__" in result else 1000 * float(result["time"]),
            "clock_s": datetime.fromisoformat(result["timestamp"]).timestamp(),
        }
        for result in results
    ]
    document = {"version": kernel_tuner.__version__, "variants": variants}
    options.output.write_text(json.dumps(document, default=lambda scalar: scalar.item()))


if __name__ == "__main__":
    main()
