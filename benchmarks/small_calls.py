"""Counts the instructions of small calls with callgrind, on AVX2. Counts are steady where times are not."""

import os
import re
import subprocess
import sys
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent.parent / "build/release/benchmarks/strew_small_calls"
REPEATS = 2048
GOALS = {"index_put_": 1500}
USUAL_GOAL = 1000


def instructions(name: str, repeats: int) -> int:
    command = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={os.devnull}", str(PROGRAM), name, str(repeats)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return int(re.findall(r"Collected : (\d+)", log)[0])


def main() -> bool:
    print("| Call | Instructions | Goal |\n|---|---|---|")
    missed = False
    for name in subprocess.check_output([PROGRAM], text=True).split():
        count = round((instructions(name, 2 * REPEATS) - instructions(name, REPEATS)) / REPEATS)
        goal = GOALS.get(name, USUAL_GOAL)
        print(f"| `{name}` | {count:,} | {goal:,} |")
        missed |= count > goal
    return missed


if __name__ == "__main__":
    sys.exit(main())
