"""The section "Poisson and binomial" of docs/stream.md.

It computes in double throughout, so Python's own operators do all but fma.
"""

import math

from arithmetic import DOUBLE, excess, excess_form, exp, log, open_unit
from reference import RETRIES, paths

fma = DOUBLE.fma


def floor(x):
    return float(math.floor(x))  # Sums of Python's integers would not round.


class Law:
    """What the two share. A subclass gives its column of the text's first table."""

    def tries(self, source, i):
        yield source.word64(i, self.domain), source.word64(i, self.domain + 1)
        for k in RETRIES:
            yield source.philox64(i, self.domain + 256 * k)

    def draw(self, source, i):
        """The count, and the number of the try that gave it."""
        method = self.invert if self.mean < 32 else self.propose
        for retry, words in enumerate(self.tries(source, i)):
            k = method(*(open_unit(DOUBLE, word) for word in words))
            if k is not None:
                paths[f"{self.name} retry"] += retry > 0
                paths[f"{self.name} past retry 2"] += retry > 2
                return int(k), retry
        return 0, None

    def invert(self, u, _):
        k, term = 0, self.zero()
        rest = u - term
        while rest >= 0:
            if k == 96:
                return None
            term *= self.factor(k)
            k += 1
            rest = fma(rest, k, -term)
        paths[f"{self.name} inverted"] += 1
        paths[f"{self.name} inverted past 45"] += k > 45
        return k

    def propose(self, u, v):
        a = fma(0.0248, self.b, fma(0.01, self.p, -0.0873))
        r = 1 / u if u < 0.5 else 1 / (1 - u)
        offset = floor(fma(fma(2 * a, r, self.b), u - 0.5, self.fraction + 0.5))
        k = self.whole + offset
        if not 0 <= k <= self.n:
            paths[f"{self.name} {'below 0' if k < 0 else 'above the count'}"] += 1
            return None
        slope = fma(a * r, r, self.b)
        gap = (offset + 1) - fma(2, self.p, self.fraction)
        cost, spread = self.cost_and_spread(k, gap, slope)
        if log(DOUBLE, v * v * self.level / spread) <= -2 * cost:
            paths["negative fraction"] += self.fraction < 0
            return k
        paths[f"{self.name} rejected"] += 1
        return None

    def deviance(self, x, g):
        """The text's D."""
        s, j = g / fma(2, x, -g), 1 / x
        paths[f"{self.name} excess by {excess_form(DOUBLE, s)}"] += 1
        return fma(g, s, fma(x, excess(DOUBLE, s, x / (x - g)), j * DOUBLE.poly("STIRLING", j * j)))


class Poisson(Law):
    name, domain, n, p = "Poisson", 19, math.inf, 0.0

    def __init__(self, rate):
        self.mean = rate = float(rate)
        self.b = fma(2.53, math.sqrt(rate), 1.15)
        h = (2.83 + 4 / self.b) * rate
        self.level = h * h
        self.whole = floor(rate)
        self.fraction = rate - self.whole

    def zero(self):
        return exp(DOUBLE, -self.mean)

    def factor(self, _):
        return self.mean

    def cost_and_spread(self, k, gap, slope):
        x = k + 1
        return self.deviance(x, gap), slope * slope * x


class Binomial(Law):
    name, domain = "binomial", 21

    def __init__(self, count, p):
        self.n = n = float(count)
        self.p = p = float(1 - p if p > 0.5 else p)
        self.q = q = 1 - p
        self.mean = n * p
        self.b = fma(2.53, math.sqrt(self.mean * q), 1.15)
        h = (2.83 + 4 / self.b) * ((n + 1) * p * q)
        self.level = h * h * (n + 2)
        self.whole = floor(self.mean)
        self.fraction = fma(n, p, -self.whole)

    def zero(self):
        s = -self.p / (2 - self.p)
        paths[f"binomial zero by {excess_form(DOUBLE, s)}"] += 1
        return exp(DOUBLE, self.n * fma(2, s, excess(DOUBLE, s, self.q)))

    def factor(self, k):
        return self.p / self.q * (self.n - k)

    def cost_and_spread(self, k, gap, slope):
        x, y = k + 1, (self.n - k) + 1
        return self.deviance(x, gap) + self.deviance(y, -gap), slope * slope * x * y


def greatest_poisson(rate):
    return math.floor(fma(12, math.sqrt(rate), rate) + 40)


def poisson(source, i, rate):
    k, _ = Poisson(rate).draw(source, i)
    return min(k, greatest_poisson(rate))


def binomial(source, i, count, p):
    k, _ = Binomial(count, p).draw(source, i)
    return count - k if p > 0.5 else k
