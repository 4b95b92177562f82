"""Builds the spaces of T1 files beside Kernel Tuner, then some of 10^12 points. Needs kernel_tuner, and no card.

warptune's time includes reading the file and walking every valid point, since Kernel Tuner lists them. Kernel Tuner's
is that of its Searchspace alone, with no import and no file. Each is the least of several turns.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

TURNS = 7
NAMES = "ABCDEFGHIJKL"
HUGE = {
    "six pairs": [f"{a} % {b} == 0" for a, b in zip(NAMES[:6], NAMES[6:], strict=True)],
    "a sorted chain": [" <= ".join(NAMES)],
    "a bounded product": [" * ".join(NAMES) + " <= 1024"],
    "a small sum of products": ["A*L + B*K + C*J + D*I + E*H + F*G <= 14"],
    "a large sum of products": ["A*L + B*K + C*J + D*I + E*H + F*G <= 180"],
    "one sum of products": ["A*L + B*K + C*J + D*I + E*H + F*G == 60"],
}


def ours(program: Path, file: Path) -> dict[str, Any]:
    figures: dict[str, Any] = json.loads(subprocess.check_output([program, file]))
    return figures


def theirs(file: Path) -> tuple[int, float]:
    from kernel_tuner.searchspace import Searchspace

    space = json.loads(file.read_text())["ConfigurationSpace"]
    values = {parameter["Name"]: list(eval(parameter["Values"])) for parameter in space["TuningParameters"]}
    conditions = [condition["Expression"] for condition in space["Conditions"]]
    start = time.perf_counter()
    built = Searchspace(values, conditions, max_threads=1024)
    return built.size, time.perf_counter() - start


def compare(program: Path, file: Path) -> None:
    turns = [(ours(program, file), theirs(file)) for _ in range(TURNS)]
    figures, (count, _) = turns[0]
    if not figures["valid"] == figures["walked"] == count:
        raise SystemExit(f"{file}: warptune counts {figures['valid']} and Kernel Tuner {count}")
    our_s = min(turn["build_s"] + turn["walk_s"] for turn, _ in turns)
    their_s = min(seconds for _, (_, seconds) in turns)
    print(f"| {file.name} | {count:,} | {their_s * 1e3:.1f} ms | {our_s * 1e3:.1f} ms | {their_s / our_s:.0f}x |")


def measure_huge(program: Path, name: str, constraints: list[str]) -> None:
    lines = ["[parameters]", *(f"{letter} = range(1, 11)" for letter in NAMES), "[constraints]"]
    lines += [f"rule{index} = {text}" for index, text in enumerate(constraints)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "huge.ini")
        file.write_text("\n".join(lines) + "\n")
        figures = ours(program, file)
    count = f"{figures['valid']:,}" if figures["exact"] else f"about {figures['valid']:.2g}"
    step_us = figures["walk_s"] * 1e6 / figures["walked"]
    print(
        f"| {name} | {count} | {figures['build_s'] * 1e3:.1f} ms | {figures['draw_us']:.1f} us | {step_us:.2f} us "
        f"| {figures['peak_mb']:.0f} MB |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built space_benchmark")
    parser.add_argument("folder", type=Path, help="holds T1 files")
    arguments = parser.parse_args()
    print("| file | valid | Kernel Tuner | warptune | ratio |\n|---|---|---|---|---|")
    for file in sorted(arguments.folder.glob("*.json")):
        compare(arguments.program, file)
    print("\n| constraints | valid | build | a draw | a step of a walk | peak memory |\n|---|---|---|---|---|---|")
    for name, constraints in HUGE.items():
        measure_huge(arguments.program, name, constraints)


if __name__ == "__main__":
    main()
