"""Checks that strew draws what reference.py does, bit for bit. Usage: compare.py PRINT_SAMPLES"""

import itertools
import os
import subprocess
import sys

from cases import all_cases
from logit_cases import logit_cases
from reference import paths
from share_cases import share_cases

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
    **{
        f"{law} {path}": least
        for law in ("beta", "Dirichlet")
        for path, least in {
            "out of range": 20,
            "rejected": 100,
            "past retry 1": 50,
            "excess by series": 100,
            "excess by logarithm": 100,
        }.items()
    },
    **{f"beta retry for {failed}": 10 for failed in ("a", "b", "both")},
    **{f"beta gap {side} 0": 100 for side in ("below", "of", "above")},
    "beta factor of 0": 100,
    "beta's allowance near 0": 5,
    "beta's allowance near infinity": 5,
    "far tail in domain 32": 3,
    "far tail in domain 37": 3,
    "Dirichlet zero": 100,
    "Dirichlet share of 0": 100,
    "Dirichlet with one positive entry": 50,
    "Dirichlet row longer than 32": 20,
    # A rate of 0 in double would take an infinite temperature.
    "rate of 0 in float": 20,
    **{
        f"{path} in {work}": least
        for work in ("float", "double")
        for path, least in {
            **{
                f"{law} {path}": 50
                for law in ("beta", "Dirichlet")
                for path in ("retry", "without a power", "with a free power", "with a limited power")
            },
            "beta subnormal part": 20,
            "Dirichlet S below 1": 20,
            "Dirichlet S from 1": 20,
            "Dirichlet subnormal dividend": 5,
            **{f"{size} factor": 100 for size in ("small", "unit", "large")},
            "capped rate": 20,
            "subnormal offset": 20,
            "subnormal logit": 100,
            "cut below the range": 100,
            "min_p just above RAREST": 20,
            "min_p just within RAREST": 20,
        }.items()
    },
    **{
        f"cut by {' and '.join(names)}": 50
        for count in (1, 2, 3)
        for names in itertools.combinations(("top_k", "top_p", "min_p"), count)
    },
    "cut by no option": 100,
    "cut by DEEPEST": 100,
    "cut moved to the next double": 100,
    "cut at zeros of both signs": 100,
    "temperature of 0": 100,
    "logit of -inf": 100,
    "logit without units": 100,
    "tie for the greatest logit": 100,
    "tie at top_k": 100,
    "top_k below DEEPEST": 100,
    "top_k below 0": 20,
    "top_k of the length or more": 100,
    "top_p of 0": 20,
    "top_p of 0.5": 100,
    "top_p just below 1": 20,
    "top_p met exactly": 10,
    "min_p of 1": 100,
    "target met exactly": 10,
    "token with top_p below 0.5": 100,
    "token retry": 100,
    "token past retry 4": 10,
    "more than 500 logits": 200,
    "more than 4000 logits": 50,
    "more than 32000 logits": 10,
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
    cases = [*all_cases(), *share_cases(), *logit_cases()]
    paths.clear()  # Some cases are found by drawing, and those draws are not compared.
    requests = [case.request() for case in cases]
    answers = [list(case.expected()) for case in cases]
    failed = count_failures("best backend", os.environ, requests, answers)
    failed += count_failures("scalar backend", os.environ | {"STREW_BACKEND": "scalar"}, requests, answers)
    check_rare_paths_are_hit()
    return failed != 0


if __name__ == "__main__":
    sys.exit(main())
