"""Sums llvm-cov's counts over all instantiations, and reports them by folder and by line."""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

out = Path(sys.argv[1])

# For each file: (line, column, outcome) -> times taken. A line itself has the outcome "never runs".
taken = defaultdict(Counter)
for record in (out / "lines.info").read_text().splitlines():
    kind, _, rest = record.partition(":")
    if kind == "SF":
        counts = taken[rest]
    elif kind == "DA":
        line, times = map(int, rest.split(","))
        counts[line, 0, "never runs"] += times
for file in json.loads((out / "branches.json").read_text())["data"][0]["files"]:
    for line, column, _, _, true, false, *_ in file["branches"]:
        counts = taken[file["filename"]]
        if true or false or not counts[line, 0, "never runs"]:  # a constant condition has no counts
            counts[line, column, "never true"] += true
            counts[line, column, "never false"] += false

totals = defaultdict(Counter)
missed = []
for path, counts in sorted(taken.items()):
    name = path.rpartition("include/strew/")[2]
    source = Path(path).read_text().splitlines()
    for (line, column, outcome), times in sorted(counts.items()):
        kind = "branches" if column else "lines"
        for folder in name.partition("/")[0], "all":
            totals[folder][kind] += 1
            totals[folder][kind, "taken"] += times > 0
        if times == 0 and (not column or counts[line, 0, "never runs"]):
            missed.append(f"{name}:{line}: {outcome}: {source[line - 1][max(column - 1, 0) :].strip()}")


def share(total, kind):
    return f"{total[kind, 'taken']:5} of {total[kind]:5} {total[kind, 'taken'] / max(total[kind], 1):6.1%}"


print(f"{'':10} {'lines':>21}   {'branches':>21}")
for folder in sorted(totals, key=lambda name: (name == "all", name)):
    print(f"{folder:10} {share(totals[folder], 'lines')}   {share(totals[folder], 'branches')}")
(out / "missed.txt").write_text("\n".join(missed) + "\n")
print(f"What no test takes is listed in {out / 'missed.txt'}")
