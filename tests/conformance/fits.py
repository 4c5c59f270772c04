"""Tests samples against SciPy's distributions: in the body, in the tails, and at the ends of the parameters."""

import itertools
import math

import numpy as np
import torch
from arrays import FLOATS, convert, epsilon, to_torch, widen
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


def fit_rounded(samples, dtype, law, least=-math.inf):
    """Cells end where rounding does, so that a 16-bit type is tested as exactly as the others."""
    tops = np.unique(widen(convert(law.ppf(QUANTILES), dtype)))
    tops = tops[(tops >= least) & (tops < widen(samples).max())]
    found = np.bincount(np.searchsorted(tops, widen(samples)), minlength=len(tops) + 1)
    return fit_counts(found, np.diff(law.cdf(rounding_edges(tops, dtype, 1)), prepend=0, append=1))


def exponential(strew, dtype, rate):
    samples = fill(strew, "exponential", dtype, rate)
    return fit_rounded(samples, dtype, stats.expon(scale=1 / rate)) * (widen(samples).min() > 0)


def truncated_normal(strew, dtype, mean, std, low, high):
    """The bounds are values of every type. Only in a 16-bit type do they take all that rounds to them."""
    samples = fill(strew, "truncated_normal", dtype, mean, std, low, high)
    first, last = (rounding_edges([bound], dtype, side)[0] for bound, side in ((low, -1), (high, 1)))
    first, last = (first, last) if dtype.endswith("16") else (low, high)
    law = stats.truncnorm((first - mean) / std, (last - mean) / std, mean, std)
    return fit_rounded(samples, dtype, law) * (low <= widen(samples).min() and widen(samples).max() <= high)


def gamma(strew, dtype, concentration, scale):
    """The least sample may be the floor, which then takes all that lies below it."""
    samples = fill(strew, "gamma", dtype, concentration, scale)
    least = widen(samples).min()
    return fit_rounded(samples, dtype, stats.gamma(concentration, scale=scale), least) * (least > 0)


def fit_share(samples, dtype, a, b):
    """Much of a small concentration's share rounds to 0 or 1, so the cells also end at fixed places."""
    law, least = stats.beta(a, b), 2.0**-14 if dtype == "float16" else 1e-30
    places = np.concatenate([law.ppf(QUANTILES), np.geomspace(least, 0.5, 30), 1 - np.geomspace(1e-6, 0.5, 10)])
    tops = np.unique(widen(convert(places[(places >= least) & (places <= 1 - 1e-6)], dtype)))
    tops = tops[tops < 1]
    edges, rare = law.cdf(rounding_edges(tops, dtype, 1)), 10 / len(samples)
    kept = []
    for at, edge in enumerate(edges):
        kept += [at] if min(edge - (edges[kept[-1]] if kept else 0), 1 - edge) > rare else []
    found = np.bincount(np.searchsorted(tops[kept], widen(samples)), minlength=len(kept) + 1)
    return fit_counts(found, np.diff(edges[kept], prepend=0, append=1)) * (
        0 <= widen(samples).min() <= widen(samples).max() <= 1
    )


def beta(strew, dtype, a, b):
    return fit_share(fill(strew, "beta", dtype, a, b, size=SIZE // 4), dtype, a, b)


def dirichlet(strew, dtype, *concentrations):
    """Each share is a beta sample, and so is one's part of the sum of two."""
    given = np.array(concentrations)
    rows = torch.ones(SIZE // 8 // len(given), len(given), dtype=getattr(torch, dtype))
    rows = strew.call("dirichlet", True, dtype, [rows, torch.from_numpy(given)])[0]
    fits = [fit_share(rows[:, k], dtype, given[k], given.sum() - given[k]) for k in np.flatnonzero(given)[[0, 1, -1]]]
    wide = widen(rows)
    if dtype == "float64" and given[:2].min() > 0.1:
        fits.append(fit_share(wide[:, 0] / wide[:, :2].sum(1), dtype, *given[:2]))
    return min(fits) * (not wide[:, given == 0].any() and abs(wide.sum(1) - 1).max() < 8 * epsilon(dtype))


def fit_whole(samples, law):
    """One cell for each count if there are few. The last bit shows a sum that lost its fraction."""
    mean, deviation = law.mean(), law.std()
    tops = np.unique(np.floor(mean + deviation * np.linspace(-9, 12, 169)))
    tops = tops[(law.cdf(tops) > 10 / SIZE) & (law.sf(tops) > 10 / SIZE)]
    found = np.bincount(np.searchsorted(tops, samples), minlength=len(tops) + 1)
    body = fit_counts(found, np.diff(law.cdf(tops), prepend=0, append=1))
    return min(body, fit_counts(np.bincount(samples % 8), [1] * 8)) if deviation > 100 else body


def poisson(strew, rate):
    return fit_whole(fill(strew, "poisson", "int64", rate), stats.poisson(rate) if rate < 1e8 else nearly(rate, rate))


def binomial(strew, count, p):
    mean, variance = count * p, count * p * (1 - p)
    law = stats.binom(count, p) if variance < 1e8 else nearly(mean, variance)
    return fit_whole(fill(strew, "binomial", "int64", count, p), law)


def nearly(mean, variance):
    """SciPy's own loses digits at such sizes, and the normal is then right to 1e-5."""
    return stats.norm(mean - 0.5, math.sqrt(variance))


def hat_covers(strew, count):
    """No count is likelier than the hat of docs/stream.md allows, so the method is exact. No count means Poisson."""
    u = np.linspace(0, 1, 20_001)[1:-1]
    reach = 1 / np.minimum(u, 1 - u)
    for mean in np.concatenate([np.linspace(32, 40, 257), np.geomspace(40, 1e7, 300)]):
        p = mean / count if count else 0
        if p > 0.5:
            break
        b = 2.53 * math.sqrt(mean * (1 - p)) + 1.15
        a = 0.0248 * b + 0.01 * p - 0.0873
        k = np.floor((2 * a * reach + b) * (u - 0.5) + mean + 0.5)
        chance = stats.binom.pmf(k, count, p) if count else stats.poisson.pmf(k, mean)
        if (chance * (a * reach**2 + b) * math.sqrt(2 * math.pi)).max() > 2.83 + 4 / b:
            return 0.0
    return 1.0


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
# Both sides of each change of method: a concentration of 1, a mean of 32, and p of a half.
SHAPES = [(0.01, 1.0), (0.3, 2.0), (1 - 2**-20, 1.0), (1.0, 0.5), (2.5, 4.0), (100.0, 0.125)]
SIZES = [1e-30, 1e-8, 1e-3, 0.03, 0.5, 1 - 2**-20, 1.0, 2.5, 1e3, 1e6]
RATES = [1e-4, 0.1, 4.0, 31.999, 32.0, 32.5, 100.0, 1e4 + 0.5, 1e7, 1e12, 2.0**50 - 0.5, 2.0**50]
TRIALS = [
    *((count, p) for count in (1, 20, 63, 64, 65, 1000) for p in (0.01, 0.3, 0.5, 0.5001, 0.97)),
    *((count, mean / count) for count in (200, 10**6, 2**50) for mean in (0.5, 31.999, 32.001)),
    *((count, p) for count in (10**7, 2**50 - 1, 2**50) for p in (1e-3, 0.5, 0.7)),
    (2**50, 1 - 2.0**-46),
]
CASES = [
    *((gamma, dtype, *shape) for dtype in FLOATS for shape in SHAPES),
    (gamma, "float32", 1e6, 1e-3),
    (gamma, "float32", 0.02, 1e30),
    (gamma, "float64", 1e-3, 1e300),
    (gamma, "float64", 1e9, 1.0),
    *((beta, dtype, size, 3 * size) for dtype in ("float32", "float64") for size in SIZES),
    *((beta, dtype, *pair) for dtype in FLOATS for pair in ((0.2, 0.2), (2.0, 3.0), (0.01, 50.0), (1e3, 0.5))),
    *((dirichlet, dtype, size, 2 * size, 0.0, 4 * size) for dtype in ("float32", "float64") for size in SIZES),
    *((dirichlet, dtype, *row) for dtype in FLOATS for row in ([0.03] * 50, [1e-3, 7.0, 0.0, 0.4])),
    *((poisson, rate) for rate in RATES),
    *((binomial, *trials) for trials in TRIALS),
    *((hat_covers, count) for count in (None, 64, 65, 70, 80, 100, 200, 1000, 10**5, 10**8)),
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
