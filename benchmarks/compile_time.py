"""Times the compiler on a small program in each way to include strew. Exits non-zero if a target is missed."""

import os
import resource
import statistics
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 7

# The source, its flags, and the most that it may take as a multiple of the baseline's time.
BUILDS: dict[str, tuple[str, list[str], float]] = {
    "The same file without strew": ("baseline", [], 1),
    "Header-only": ("six_ops", [], 4.1),
    "With strew::compiled": ("six_ops", ["-DSTREW_COMPILED"], 1.6),
    "base.hpp on borrowed memory, with strew::compiled": ("six_ops_borrowed", ["-DSTREW_COMPILED"], 0.75),
}


def seconds(source: str, flags: list[str]) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = ["g++", "-std=c++20", "-O2", "-Iinclude", *flags, "-c", f"benchmarks/compile_time/{source}.cpp"]
    subprocess.run([*command, "-o", os.devnull], cwd=ROOT, check=True)
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def main() -> bool:
    rounds = [[seconds(source, flags) for source, flags, _ in BUILDS.values()] for _ in range(ROUNDS)]
    print("| Build | Seconds | Ratio | Target |\n|---|---|---|---|")
    missed = False
    for column, (name, (_, _, target)) in enumerate(BUILDS.items()):
        ratio = statistics.median(times[column] / times[0] for times in rounds)
        print(f"| {name} | {statistics.median(times[column] for times in rounds):.2f} | {ratio:.2f} | {target} |")
        missed |= ratio > target
    return missed


if __name__ == "__main__":
    sys.exit(main())
