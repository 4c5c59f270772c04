"""Times each workload here and at another commit, interleaved in one process.

usage: against.py COMMIT [pattern]. It prints the rows from the worst ratio to the best.
"""

import ast
import ctypes
import math
import re
import statistics
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = "build/release/benchmarks/libstrew_workloads.so"
ROUNDS = 40


class Workloads:
    def __init__(self, tree: Path) -> None:
        self.library = ctypes.CDLL(str(tree / LIBRARY))
        self.library.workload_names.restype = ctypes.c_char_p
        self.library.seconds_for.restype = ctypes.c_double
        self.names: list[str] = ast.literal_eval(self.library.workload_names().decode())[0]

    def set_up(self, name: str) -> None:
        self.library.set_up(self.names.index(name))

    def seconds_per_call(self, calls: int) -> float:
        self.library.seconds_for(b"strew", 1, 1)
        return float(self.library.seconds_for(b"strew", calls, 1)) / calls


def build(commit: str) -> Path:
    full_name = subprocess.check_output(["git", "rev-parse", commit], cwd=ROOT, text=True).strip()
    tree = ROOT / "build/against" / full_name
    if not (tree / LIBRARY).exists():
        tree.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", full_name], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=tree, check=True)
        for arguments in (["--preset", "release"], ["--build", "build/release", "--target", "strew_workloads"]):
            subprocess.run(["cmake", *arguments], cwd=tree, check=True, stdout=subprocess.DEVNULL)
    return tree


def compare(name: str, before: Workloads, now: Workloads) -> tuple[float, float]:
    """The median ratio of neighbouring rounds, which shares their noise, and the best time now."""
    before.set_up(name)
    now.set_up(name)
    calls = math.ceil(0.001 / before.seconds_per_call(1))
    rounds = [(before.seconds_per_call(calls), now.seconds_per_call(calls)) for _ in range(ROUNDS)]
    return statistics.median(new / old for old, new in rounds), min(new for _, new in rounds)


def main() -> None:
    before, now = Workloads(build(sys.argv[1])), Workloads(ROOT)
    pattern = sys.argv[2] if len(sys.argv) > 2 else ""
    names = [n for n in now.names if n in before.names and re.search(pattern, n) and not n.startswith("2^28")]
    print(f"| Workload | Time over that at {sys.argv[1]} | Microseconds |\n|---|---|---|")
    for (ratio, seconds), name in sorted(((compare(name, before, now), name) for name in names), reverse=True):
        print(f"| {name} | {ratio:.2f} | {seconds * 1e6:.3f} |")


if __name__ == "__main__":
    main()
