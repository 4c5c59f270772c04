"""Tests samples against SciPy's distributions: in the body, in the tails, and at the ends of the parameters."""

import itertools
import math

import numpy as np
import torch
from arrays import FLOATS, convert, to_torch, widen
from scipy import stats

NAME = "fit"
SIGNIFICANCE = 1e-6
SIZE = 1 << 22
TAILS = np.array([1e-5, 1e-4, 1e-3, 1e-2])
QUANTILES = np.concatenate([TAILS, np.linspace(0.02, 0.98, 49), 1 - TAILS[::-1]])


def fill(strew, op, dtype, *parameters, size=SIZE):
    return strew.call(op, True, dtype, [torch.ones(size, dtype=getattr(torch, dtype)), *parameters])[0]


def fit_counts(found, chances):
    """The p-value of Pearson's test. A cell that has no chance must be empty."""
    found, chances = np.asarray(found), np.asarray(chances, float)
    if found[chances == 0].any():
        return 0.0
    found, chances = found[chances > 0], chances[chances > 0]
    return stats.chisquare(found, chances / chances.sum() * found.sum()).pvalue if len(found) > 1 else 1.0


def rounding_edges(values, dtype, side):
    """The farthest real numbers on that side that round to these values."""
    tensor = to_torch(convert(values, dtype))
    beyond = torch.nextafter(tensor, torch.full_like(tensor, side * math.inf))
    return (tensor.double() / 2 + beyond.double() / 2).numpy()


def fit_rounded(samples, dtype, law):
    """Cells end where rounding does, so that a 16-bit type is tested as exactly as the others."""
    tops = np.unique(widen(convert(law.ppf(QUANTILES), dtype)))
    tops = tops[tops < widen(samples).max()]
    found = np.bincount(np.searchsorted(tops, widen(samples)), minlength=len(tops) + 1)
    return fit_counts(found, np.diff(law.cdf(rounding_edges(tops, dtype, 1)), prepend=0, append=1))


def exponential(strew, dtype, rate):
    samples = fill(strew, "exponential", dtype, rate)
    return fit_rounded(samples, dtype, stats.expon(scale=1 / rate)) * (widen(samples).min() > 0)


def truncated_normal(strew, dtype, mean, std, low, high):
    """The bounds are values of every type."""
    samples = fill(strew, "truncated_normal", dtype, mean, std, low, high)
    first, last = (rounding_edges([bound], dtype, side)[0] for bound, side in ((low, -1), (high, 1)))
    law = stats.truncnorm((first - mean) / std, (last - mean) / std, mean, std)
    return fit_rounded(samples, dtype, law) * (low <= widen(samples).min() and widen(samples).max() <= high)


def dropout(strew, dtype, p):
    dropped = np.count_nonzero(widen(fill(strew, "dropout", dtype, p)) == 0)
    return stats.binomtest(int(dropped), SIZE, p).pvalue


def randint(strew, low, high):
    """A modulo's bias would show in the ranges, and a product's in the remainders."""
    above = (fill(strew, "randint", "int64", low, high) - low).view("uint64")
    count, cells = high - low, min(high - low, 60)
    width = -(-count // cells)
    ranges = fit_counts(
        np.bincount((above // width).astype(int), minlength=cells),
        [max(min(width, count - k * width), 0) for k in range(cells)],
    )
    remainders = [(count - k + cells - 1) // cells for k in range(cells)]
    return min(ranges, fit_counts(np.bincount((above % cells).astype(int), minlength=cells), remainders))


def draw(strew, weights, dtype, count, replacement):
    return strew.call("multinomial", False, dtype, [to_torch(convert(weights, dtype)), count, replacement], "int64")[0]


def multinomial(strew, dtype, length, scale):
    weights = widen(convert(np.arange(length) % 7 * scale, dtype))
    return fit_counts(np.bincount(draw(strew, weights, dtype, SIZE // 4, 1), minlength=length), weights / scale)


def without_replacement(strew, dtype):
    weights = np.array([4, 0, 1, 2, 0.5] + [0] * 12 + [3])
    first, second = draw(strew, np.tile(weights, (100_000, 1)), dtype, 2, 0).T
    chances = np.outer(weights / (weights.sum() - weights), weights) * (1 - np.eye(len(weights)))
    return fit_counts(np.bincount(first * len(weights) + second, minlength=chances.size), chances.flatten())


def whole_permutations(strew, length):
    orders = [tuple(fill(strew, "randperm", "int32", size=length)) for _ in range(12_000)]
    return fit_counts([*map(orders.count, itertools.permutations(range(length)))], [1] * math.factorial(length))


def long_permutation(strew):
    order = fill(strew, "randperm", "int64")
    cells = np.bincount(np.arange(SIZE) * 32 // SIZE * 32 + order * 32 // SIZE).reshape(32, 32)
    return stats.chi2_contingency(cells).pvalue * np.array_equal(np.sort(order), np.arange(SIZE))


INTERVALS = [
    (0, 1, -2, 2),
    (0, 1, -math.inf, math.inf),
    (0, 1, 0, math.inf),
    (0, 1, 30, math.inf),
    (0, 1, -math.inf, -8),
    (0, 1, 5, 5.25),
    (0, 1, -0.25, 1),
    (0, 1, -0.125, 3),
    (0, 1, 1, 1 + 2**-6),
    (0, 0.01, -1, 1),
    (-1000, 2, 0, 1),
    (3, 1000, -1, 1),
]
RANGES = [(0, 2), (-3, 4), (0, 50257), (0, 2 * 10**8), (0, 3 * 2**30), (0, 2**32), (-(2**63), 2**62), (1, 2**63 - 1)]
CASES = [
    *((exponential, dtype, rate) for dtype in FLOATS for rate in (1.0, 0.01, 7.5)),
    *((exponential, "float32", rate) for rate in (1e-30, 1e30)),
    *((exponential, "float64", rate) for rate in (1e-300, 1e300)),
    *((truncated_normal, dtype, *map(float, interval)) for dtype in FLOATS for interval in INTERVALS),
    (truncated_normal, "float64", 0.0, 1.0, 1.0, 1 + 2**-20),
    (truncated_normal, "float64", 0.0, 1.0, 1000.0, math.inf),
    *((dropout, dtype, p) for dtype in FLOATS for p in (0.0, 1e-4, 0.1, 0.999, 1.0)),
    *((randint, *bounds) for bounds in RANGES),
    *((multinomial, dtype, length, 1.0) for dtype in FLOATS for length in (2, 17, 300, 5000)),
    *((multinomial, "float32", 300, scale) for scale in (2.0**-149, 2.0**125)),
    *((multinomial, "float64", 300, scale) for scale in (2.0**-1074, 2.0**-1020, 2.0**-800, 2.0**1021)),
    *((without_replacement, dtype) for dtype in FLOATS),
    *((whole_permutations, length) for length in (2, 3, 4)),
    (long_permutation,),
]


def check_case(number, rng, strew, tally):
    test, *arguments = CASES[number]
    strew.seed(int(rng.integers(2**63)))
    if (p_value := test(strew, *arguments)) > SIGNIFICANCE:
        tally.add(NAME, "SciPy", "agreed")
    else:
        tally.fail(NAME, "SciPy", number, f"{test.__name__}{tuple(arguments)} has the p-value {p_value}")
