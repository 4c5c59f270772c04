"""The section "Tokens" of docs/stream.md."""

import bisect
import functools
import itertools
import math
from collections import Counter
from typing import NamedTuple

from arithmetic import CONSTANTS, DOUBLE, FLOAT, exp, log, up, working_type
from reference import paths


class Options(NamedTuple):
    temperature: float = 1
    top_k: int = 0
    top_p: float = 1
    min_p: float = 0


class Limits(NamedTuple):
    far: float
    near: float
    small_factor: float
    large_factor: float
    least_rate: float
    greatest_rate: float
    deepest: int
    rarest: float


LIMITS = {
    FLOAT: Limits(2.0**60, 2.0**-20, 2.0**-64, 2.0**64, 2.0**-120, 2.0**100, -69, 2.0**-99),
    DOUBLE: Limits(2.0**500, 2.0**-400, 2.0**-512, 2.0**600, 0, 2.0**900, -690, 2.0**-995),
}


def scaling(work, greatest, temperature):
    """The text's factor, offset and rate."""
    limits = LIMITS[work]
    if temperature > limits.far:
        factor, kind = limits.small_factor, "small"
    elif temperature < 1 / limits.far and abs(greatest) < limits.near:
        factor, kind = limits.large_factor, "large"
    else:
        factor, kind = 1.0, "unit"
    r = (CONSTANTS[DOUBLE]["LOG2_E"][0] if work == FLOAT else 1) / (temperature * factor)
    rate = 0.0 if r < limits.least_rate else work.round(min(r, limits.greatest_rate))
    offset = work.multiply(-greatest, factor)
    subnormal = 0 < abs(offset) < work.least_normal
    paths[f"{kind} factor in {work.name}"] += 1
    paths[f"rate of 0 in {work.name}"] += rate == 0
    paths[f"capped rate in {work.name}"] += r > limits.greatest_rate
    paths[f"subnormal offset in {work.name}"] += subnormal
    return factor, 0.0 if subnormal else offset, rate


@functools.cache  # Long rows repeat their logits, and many cases share a row.
def weight(work, factor, offset, rate, x):
    gap = work.fma(x, factor, offset)
    if work == DOUBLE:
        return exp(work, gap * rate) * float.fromhex("0x1.ep+19")
    big = 1.5 * 2.0**23
    n = work.add(work.fma(gap, rate, big), -big)
    return work.multiply(2.0**n, work.poly("WEIGHT", work.fma(gap, rate, -n)))


def least(work, greatest, temperature, y):
    c = DOUBLE.fma(temperature, y, greatest)
    if math.isfinite(c) and DOUBLE.fma(temperature, y, greatest - c) > 0:
        paths["cut moved to the next double"] += 1
        c = math.nextafter(c, math.inf)
    paths[f"cut below the range in {work.name}"] += c < -work.largest
    return work.round(work.clamp(c), up)


class Row:
    """The weights and the cuts of one row of logits, which are values of the element type."""

    def __init__(self, element, logits, options):
        self.element, self.logits, self.options = element, logits, options
        self.greatest = max(logits)
        self.first_greatest = logits.index(self.greatest)
        paths["tie for the greatest logit"] += logits.count(self.greatest) > 1
        paths["temperature of 0"] += options.temperature == 0
        if options.temperature == 0:
            return
        work = working_type(element)
        self.k, self.m = self.top_k_cut(work), self.min_p_cut(work)
        # No logit below K is ever weighed. The counter takes -0 and +0 for one logit.
        self.counts = Counter(x for x in logits if x >= self.k)
        numbers = scaling(work, self.greatest, options.temperature)
        self.weights = {x: weight(work, *numbers, x) for x in self.counts}
        self.units = {x: round(w * 2.0**20) for x, w in self.weights.items()}
        self.n = self.top_p_cut()
        self.count_paths(work)

    def top_k_cut(self, work):
        temperature, top_k = self.options.temperature, self.options.top_k
        self.deepest = least(work, self.greatest, temperature, LIMITS[work].deepest)
        if not 0 < top_k < len(self.logits):
            paths["top_k below 0"] += top_k < 0
            paths["top_k of the length or more"] += top_k > 0
            return self.deepest
        falling = sorted(self.logits, reverse=True)
        paths["tie at top_k"] += falling[top_k - 1] == falling[top_k] >= self.deepest
        paths["top_k below DEEPEST"] += falling[top_k - 1] < self.deepest
        return max(self.deepest, falling[top_k - 1])

    def min_p_cut(self, work):
        limits, min_p = LIMITS[work], self.options.min_p
        paths["min_p of 1"] += min_p == 1
        if limits.rarest / 2 < min_p < 2 * limits.rarest:
            paths[f"min_p just {'above' if min_p > limits.rarest else 'within'} RAREST in {work.name}"] += 1
        y = log(DOUBLE, min_p) if min_p > limits.rarest else limits.deepest
        return least(work, self.greatest, self.options.temperature, y)

    def top_p_cut(self):
        if self.options.top_p == 1:
            return self.k
        bound = self.total(self.k) * math.floor(2.0**63 * self.options.top_p)
        falling = sorted(self.counts, reverse=True)
        totals = list(itertools.accumulate(self.units[x] * self.counts[x] for x in falling))
        paths["top_p met exactly"] += any(total << 63 == bound for total in totals)
        return next(x for x, total in zip(falling, totals, strict=True) if total << 63 >= bound)

    def count_paths(self, work):
        lowest, top_p = min(self.counts), self.options.top_p
        cuts = {
            "top_k": any(self.deepest <= x < self.k for x in self.logits),
            "top_p": self.n > lowest,
            "min_p": self.m > lowest,
        }
        paths[f"cut by {' and '.join(name for name, cut in cuts.items() if cut) or 'no option'}"] += 1
        paths["cut by DEEPEST"] += any(-math.inf < x < self.deepest for x in self.logits)
        paths["logit of -inf"] += -math.inf in self.logits
        paths["logit without units"] += 0 in self.units.values()
        paths[f"subnormal logit in {work.name}"] += any(0 < abs(x) < work.least_normal for x in self.counts)
        paths["cut at zeros of both signs"] += (
            max(self.n, self.m) == 0 and len({math.copysign(1, x) for x in self.logits if x == 0}) == 2
        )
        paths["top_p of 0"] += top_p == 0
        paths["top_p of 0.5"] += top_p == 0.5
        paths["top_p just below 1"] += top_p == DOUBLE.below(1)
        for length in (500, 4000, 32000):
            paths[f"more than {length} logits"] += len(self.logits) > length

    def total(self, cut):
        """The text's U, for a cut of K or more."""
        return sum(self.units[x] * count for x, count in self.counts.items() if x >= cut)

    @functools.cached_property
    def running_sums(self):
        cut = max(self.k if self.options.top_p >= 0.5 else self.n, self.m)
        return list(itertools.accumulate(self.units[x] if x >= cut else 0 for x in self.logits))

    def categorical(self, source, i):
        if self.options.temperature == 0:
            return self.first_greatest
        sums = self.running_sums
        paths["token with top_p below 0.5"] += self.options.top_p < 0.5
        for k in range(64):
            target = source.element_word(i, 30 + 256 * k) * sums[-1] >> 64
            token = bisect.bisect_right(sums, target)
            paths["target met exactly"] += token > 0 and sums[token - 1] == target
            if self.logits[token] >= self.n:
                paths["token retry"] += k > 0
                paths["token past retry 4"] += k > 4
                return token
        return self.first_greatest

    def softmax(self):
        if self.options.temperature == 0:
            return [float(j == self.first_greatest) for j in range(len(self.logits))]
        work, cut = working_type(self.element), max(self.n, self.m)
        v = work.round(2.0**20 / float(self.total(cut)))
        results = {x: self.element.round(work.multiply(w, v)) for x, w in self.weights.items() if x >= cut}
        return [results.get(x, 0.0) for x in self.logits]
