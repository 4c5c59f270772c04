"""Reads gcov's JSON report, and fails if a function of paths.txt has been called too seldom."""

import json
import sys
from pathlib import Path

LEAST_CALLS = 10

files = json.load(sys.stdin)["files"]
functions = [(each["demangled_name"], each["execution_count"]) for file in files for each in file["functions"]]
lines = Path(__file__).with_name("paths.txt").read_text().splitlines()
missed = []
for path in (line for line in lines if not line.startswith("#")):
    # A lambda has the name of its function within its own.
    calls = sum(count for name, count in functions if f"::{path}" in name and "{lambda" not in name)
    print(calls, path)
    if calls < LEAST_CALLS:
        missed.append(path)
sys.exit(f"the properties hardly reach {', '.join(missed)}" if missed else 0)
