"""Stands in for Nsight Compute, in the format of its raw CSV page.

The file named by FAKE_NCU holds JSON: for a word such as BLOCK=64, the kernels that a command with that word launches,
each as the counters in which it differs from PLAIN. Every command is appended to that file's .log.
"""

import json
import os
import sys
from pathlib import Path

PLAIN = {
    "gpu__time_duration.sum": 50_000,
    "sm__cycles_active.sum": 10_000_000,
    "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum": 100_000,
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum": 400_000,
    "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.ratio": 32,
    "dram__bytes.sum": 12_800_000,
    "lts__t_bytes.sum": 25_600_000,
    "smsp__inst_executed.sum": 2_000_000,
    "smsp__thread_inst_executed.sum": 64_000_000,
    "sm__warps_active.avg.pct_of_peak_sustained_active": 80.5,
}


def print_row(*fields):
    print(",".join(f'"{field:,}"' if isinstance(field, int | float) else f'"{field}"' for field in fields))


def main():
    script = Path(os.environ["FAKE_NCU"])
    with script.with_suffix(".log").open("a") as log:
        print(json.dumps(sys.argv[1:]), file=log)
    kernels = json.loads(script.read_text())
    print("==PROF== Connected to process 1")
    if "error" in kernels:
        print("==ERROR==", kernels["error"])
        sys.exit(1)
    names = sorted(sys.argv[sys.argv.index("--metrics") + 1].split(","))
    print_row("ID", "Kernel Name", "Block Size", *names)
    print_row("", "", "", *["unit"] * len(names))
    for index, counters in enumerate(next((kernels[word] for word in sys.argv if word in kernels), [{}])):
        print_row(
            index, "k<float, 4>(float *, int)", "(256, 1, 1)", *((PLAIN | counters).get(name, 0) for name in names)
        )


main()
