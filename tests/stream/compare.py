"""Checks that strew draws what reference.py does, bit for bit. Usage: compare.py PRINT_SAMPLES"""

import os
import subprocess
import sys

from cases import all_cases
from reference import paths

LEAST_HITS = {
    "Bernoulli tie": 100,
    "far tail in domain 4": 10,
    "far tail in domain 11": 10,
    "exponential near 0": 10,
    "exponential near infinity": 10,
    "exponential floor": 100,
    **{
        f"{shape} proposal {side}": 100
        for shape in ("flat", "exponential")
        for side in ("above", "below", "on both sides")
    },
    "proposal out of bounds": 100,
    "proposal rejected": 100,
    "truncated normal past retry 4": 10,
    "32-bit retry": 100,
    "64-bit retry": 100,
    "32-bit past retry 4": 10,
    "64-bit past retry 4": 10,
    "lifted entry": 100,
    "far tail in domain 24": 5,
    "gamma's allowance near 0": 10,
    "gamma's allowance near infinity": 10,
    "gamma out of range": 10,
    "gamma rejected": 50,
    "gamma retry in float": 50,
    "gamma retry in double": 20,
    "gamma past retry 1": 10,
    "gamma floor": 100,
    "gamma overflow": 100,
    **{
        f"{use} by {form}": 50
        for use in ("gamma excess", "Poisson excess", "binomial excess", "binomial zero")
        for form in ("series", "logarithm")
    },
    **{
        f"{law} {path}": least
        for law in ("Poisson", "binomial")
        for path, least in {
            "inverted": 500,
            "inverted past 45": 5,
            "below 0": 10,
            "rejected": 100,
            "retry": 100,
            "past retry 2": 5,
        }.items()
    },
    "binomial above the count": 10,
    "negative fraction": 50,
}


def check_rare_paths_are_hit():
    missed = {path: paths[path] for path, least in LEAST_HITS.items() if paths[path] < least}
    assert not missed, missed


def first_difference(line, results):
    for n, (text, expected) in enumerate(zip(line.split(), results, strict=True)):
        if isinstance(expected, float):  # As text, so that -0 differs from +0, and NaN equals NaN.
            text, expected = float.fromhex(text).hex(), expected.hex()
        if text != str(expected):
            return f"result {n} is {text}, not {expected}"
    return None


def count_failures(backend, environment, requests, answers):
    lines = subprocess.check_output(sys.argv[1:], input="\n".join(requests) + "\n", text=True, env=environment)
    failed = 0
    for request, line, results in zip(requests, lines.splitlines(), answers, strict=True):
        if difference := first_difference(line, results):
            print(f"{request:.200}: {difference}")
            failed += 1
    print(f"{backend}, {sum(map(len, answers))} samples: {len(requests) - failed} cases passed, {failed} failed")
    return failed


def main():
    cases = all_cases()
    paths.clear()  # Some cases are found by drawing, and those draws are not compared.
    requests = [case.request() for case in cases]
    answers = [list(case.expected()) for case in cases]
    failed = count_failures("best backend", os.environ, requests, answers)
    failed += count_failures("scalar backend", os.environ | {"STREW_BACKEND": "scalar"}, requests, answers)
    check_rare_paths_are_hit()
    return failed != 0


if __name__ == "__main__":
    sys.exit(main())
