"""What a call ends in, and the count of checks."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

CRASHED = "crashed"


@dataclass
class Outcome:
    results: list = field(default_factory=list)
    error: str | None = None

    def __str__(self):
        return self.error[:300] if self.error is not None else describe(self.results)


def describe(value):
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{list(value.shape)}" + (f"={value.flatten().tolist()}" if value.size <= 8 else "")
    if isinstance(value, dict):
        return ", ".join(f"{name}={describe(item)}" for name, item in value.items())
    return f"[{', '.join(map(describe, value))}]" if isinstance(value, list) else str(value)


class Tally:
    VERDICTS = ("agreed", "both refused", "by rule", "failed")

    def __init__(self, seed):
        self.seed = seed
        self.counts = Counter()
        self.rules = Counter()

    def add(self, group, peer, verdict, rule=None):
        self.counts[group, peer, verdict] += 1
        if rule:
            self.rules[rule, peer] += 1

    def fail(self, group, peer, case, details):
        self.add(group, peer, "failed")
        print(f"FAILED against {peer}: --seed {self.seed} --only {group} --case {case}\n  {details}", flush=True)

    def fail_rule(self, details):
        self.add("rules", "", "failed")
        print(f"FAILED: rule {details}")

    def total(self, *verdicts):
        return sum(count for (_, _, verdict), count in self.counts.items() if verdict in verdicts)

    def report(self):
        print(f"{'':24}{'':14}" + "".join(f"{verdict:>14}" for verdict in self.VERDICTS))
        for group, peer in dict.fromkeys(key[:2] for key in self.counts):
            print(f"{group:24}{peer:14}" + "".join(f"{self.counts[group, peer, v]:14}" for v in self.VERDICTS))
        for (name, peer), count in sorted(self.rules.items()):
            print(f"rule {name}, {peer}: {count}")
        print(f"{self.total(*self.VERDICTS[:-1])} passed, {self.total('failed')} failed")
