"""The random stream, as docs/stream.md defines it, in exact arithmetic and with no other source.

Where the text computes in double, Python's own operators do, since each rounds once.
Gamma is in gamma.py, beta and Dirichlet in shares.py, Poisson and binomial in counts.py, and tokens in logits.py.
"""

import functools
import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from arithmetic import DOUBLE, FLOAT, HALF, down, exp, log, open_unit, up, working_type

RETRIES = range(1, 256)

# How often each rare path was taken, so that the cases can be held to reaching them all.
paths = Counter()


def standard_exponential(work, word, use):
    """The text's e. `use` names the caller in `paths`."""
    if work == FLOAT:
        top, rest = divmod(word, 2**31)
        d = work.fma(work.round(rest), 2.0**-32, 2.0**-33)
    else:
        top, rest = divmod(word, 2**63)
        d = work.fma(rest >> 11, 2.0**-53, 2.0**-54)
    paths[f"{use} near {'infinity' if top else '0'}"] += d < 2.0**-12
    if top:
        return -log(work, d)
    r = work.add(1, -d)
    return work.add(work.add(work.add(r, -1), d), -log(work, r))


def positive_floor(element):
    return 2.0**-24 if element == HALF else 2.0**-1022 if element == DOUBLE else 2.0**-126


@functools.cache
class Truncation:
    """The numbers of a truncated normal that all positions share."""

    def __init__(self, element, mean, std, low, high):
        work = working_type(element)
        mean, std = work.round(mean), work.round(std)
        a = element.round(element.clamp(low), up) + 0.0
        b = element.round(element.clamp(high), down) + 0.0
        if element != work and a > -element.largest:
            a = work.above((a + element.below(a)) / 2)
        if element != work and b < element.largest:
            b = work.below((b + element.above(b)) / 2)
        c = a if mean < a else b if mean > b else mean
        reach = max(c - a, b - c)
        width = reach / std
        gap = 2 * abs(DOUBLE.fma(c, 0.5, -0.5 * mean) / std)
        flat = reach <= work.largest and math.isfinite(gap) and width * DOUBLE.fma(width, 0.5, gap) <= 1
        peak = 1 / (1 + gap)
        length = width if flat else 1 / (gap + peak)
        scale = reach if flat else std * length
        self.a, self.b, self.c, self.flat = a, b, c, flat
        self.scale = work.round(-scale if c == b else scale)
        self.q2 = work.round(0.5 * length * length)
        self.q1 = work.round(length * gap if flat else -peak * length)
        self.q0 = work.round(0.0 if flat else 0.5 * peak * peak)
        side = "on both sides" if a < c < b else "below" if c == b else "above"
        self.proposal = f"{'flat' if flat else 'exponential'} proposal {side}"


class Entry(NamedTuple):
    value: float
    lifted: bool = False

    def factor(self, parent_is_lifted):
        return 2.0 ** (-4 + 900 * (parent_is_lifted - self.lifted))

    def share(self, parent_is_lifted):
        return self.value * self.factor(parent_is_lifted)


def total(children):
    for lifted in (False, True):
        result = 0.0
        for child in children:  # sum() compensates for rounding, from Python 3.12 on.
            result += child.share(lifted)
        if lifted or result >= 2.0**-800:
            return Entry(result, lifted)


class Tree:
    """One row of weights and the levels above it, up to the children of the root."""

    def __init__(self, weights):
        self.levels = [[*map(Entry, weights)]]
        while len(self.levels) == 1 or len(self.levels[-1]) > 16:
            level = len(self.levels)
            size = max(map(self.parent, range(len(self.levels[-1])))) + 1
            self.levels.append([total(self.children(level, j).values()) for j in range(size)])

    @staticmethod
    def parent(j):
        return 16 * (j // 256) + j % 16

    def children(self, level, j):
        below = self.levels[level - 1]
        start = 256 * (j // 16)
        return {n: below[n] for n in range(start + j % 16, min(start + 256, len(below)), 16)}

    @staticmethod
    def choose(children, lifted, r):
        for j, child in children.items():
            if r < child.share(lifted):
                return j, r
            r -= child.share(lifted)
        return max(j for j, child in children.items() if child.share(lifted) > 0), r

    def draw(self, fraction):
        top = self.levels[-1]
        value, lifted = total(top)
        j, r = self.choose(dict(enumerate(top)), lifted, fraction * value)
        for level in range(len(self.levels) - 1, 0, -1):
            entry = self.levels[level][j]
            paths["lifted entry"] += entry.lifted
            j, r = self.choose(self.children(level, j), entry.lifted, r / entry.factor(lifted))
            lifted = entry.lifted
        return j

    def remove(self, j):
        self.levels[0][j] = Entry(0.0)
        for level in range(1, len(self.levels)):
            j = self.parent(j)
            self.levels[level][j] = total(self.children(level, j).values())


@functools.lru_cache(maxsize=256)  # Neighbouring positions share counters.
def philox(k0, k1, c0, c1, c2, c3):
    for _ in range(10):
        a, b = 0xD2511F53 * c0, 0xCD9E8D57 * c2
        c0, c1, c2, c3 = (b >> 32) ^ c1 ^ k0, b % 2**32, (a >> 32) ^ c3 ^ k1, a % 2**32
        k0, k1 = (k0 + 0x9E3779B9) % 2**32, (k1 + 0xBB67AE85) % 2**32
    return c0, c1, c2, c3


@dataclass(frozen=True)
class Stream:
    """A method that takes i gives the element at that position, for 0 <= i < 2^64."""

    seed: int
    stream: int

    def philox(self, n, domain):
        return philox(self.seed % 2**32, self.seed >> 32, n % 2**32, n >> 32, self.stream, domain)

    def philox64(self, n, domain):
        w = self.philox(n, domain)
        return w[0] + (w[1] << 32), w[2] + (w[3] << 32)

    def word32(self, j, domain):
        return self.philox(16 * (j // 64) + j % 16, domain)[j // 16 % 4]

    def word64(self, j, domain):
        return self.philox64(16 * (j // 32) + j % 16, domain)[j // 16 % 2]

    def element_word(self, j, domain):
        return self.philox64(j, domain)[0]

    def bernoulli_word(self, i):
        b = self.word32(i // 4, 1) >> 8 * (i % 4) & 0xFF
        return (b << 56) + (self.element_word(i, 2) >> 8)

    def bernoulli(self, i, p):
        k, threshold = self.bernoulli_word(i), math.ceil(p * 2.0**64)
        paths["Bernoulli tie"] += k >> 56 == threshold >> 56
        return float(k < threshold)

    def standard_normal(self, i, work, domain):
        """`domain` is the first of three: for float, its far tail and double."""
        second = i // 16 % 2
        j = i - 16 * second
        if work == FLOAT:
            radius, angle = self.word32(j, domain), self.word32(j + 16, domain)
            if radius < 2**20:
                paths[f"far tail in domain {domain + 1}"] += 1
                u = work.round((radius << 32) + self.philox(j, domain + 1)[0] | 1) * 2.0**-64
            else:
                u = work.round(radius >> 1) * 2.0**-31
        else:
            radius, angle = self.word64(j, domain + 2), self.word64(j + 16, domain + 2)
            u = open_unit(work, radius)
        r = work.round(math.sqrt(-2 * log(work, u)))  # A square root survives rounding twice, to 53 and 24 bits.
        t = open_unit(work, angle)
        z = work.multiply(t, t)
        if second == angle >> 2 & 1:
            value = work.multiply(r, work.fma(work.poly("COS", z), z, 1))
        else:
            value = work.multiply(r, work.multiply(t, work.poly("SIN", z)))
        return -value if angle >> second & 1 else value

    def normal(self, i, element, mean, std, domain=3):
        work = working_type(element)
        return element.round(work.fma(work.round(std), self.standard_normal(i, work, domain), work.round(mean)))

    def log_normal(self, i, element, mean, std):
        work = working_type(element)
        return element.round(exp(work, self.normal(i, work, mean, std)))

    def uniform(self, i, element, low, high):
        work = working_type(element)
        s = (self.word32(i, 6) >> 8) * 2.0**-23 - 1 if work == FLOAT else (self.word64(i, 7) >> 12) * 2.0**-51 - 1
        a, b = element.clamp(low), element.clamp(high)
        middle, half_width = (work.round(DOUBLE.fma(b, 0.5, sign * 0.5 * a)) for sign in (1, -1))
        v = work.fma(half_width, s, middle)
        if low == high:
            least = greatest = element.round(low)
        else:
            least = element.round(a, up) + 0.0
            greatest = min(element.below(high), element.largest) + 0.0
        v = v if v > least else least
        return element.round(v if v < greatest else greatest)

    def exponential(self, i, element, rate):
        work = working_type(element)
        e = standard_exponential(work, self.word32(i, 8) if work == FLOAT else self.word64(i, 9), "exponential")
        floor = positive_floor(element)
        quotient = work.divide(e, work.round(rate))
        paths["exponential floor"] += quotient < floor
        return element.round(max(quotient, floor))

    def truncated_normal(self, i, element, mean, std, low, high):
        work = working_type(element)
        law = Truncation(element, mean, std, low, high)
        v = self.normal(i, work, mean, std, domain=10)
        if law.a <= v <= law.b:
            return element.round(v)
        for k in RETRIES:
            r, s = self.philox(i, 10 + 256 * k)[:2] if work == FLOAT else self.philox64(i, 12 + 256 * k)
            t = open_unit(work, r) if law.flat else -log(work, open_unit(work, r))
            v = work.fma(law.scale, -t if law.a < law.c < law.b and r & 1 else t, law.c)
            if not law.a <= v <= law.b:
                paths["proposal out of bounds"] += 1
            elif work.fma(work.fma(law.q2, t, law.q1), t, law.q0) > -log(work, open_unit(work, s)):
                paths["proposal rejected"] += 1
            else:
                paths[law.proposal] += 1
                paths["truncated normal past retry 4"] += k > 4
                return element.round(v)
        return element.round(law.c)

    def dropout(self, i, element, p, x):
        work = working_type(element)
        return 0.0 if self.bernoulli(i, p) else element.round(work.multiply(x, work.round(1 / (1 - p))))

    def below(self, i, n, bits, domain):
        h, low = divmod(n * (self.word32 if bits == 32 else self.word64)(i, domain), 2**bits)
        for k in RETRIES:
            if low >= 2**bits % n:
                break
            paths[f"{bits}-bit retry"] += 1
            paths[f"{bits}-bit past retry 4"] += k > 4
            h, low = divmod(n * (self.element_word(i, domain + 256 * k) % 2**bits), 2**bits)
        return h

    def randint(self, i, low, high):
        n = high - low
        return low + (self.below(i, n, 32, 13) if n < 2**32 else self.below(i, n, 64, 14))

    def randperm(self, positions):
        x = [None] * len(positions)
        for m, i in enumerate(positions):
            h = self.below(i, m + 1, 64, 16)
            x[m] = x[h]
            x[h] = m
        return x

    def multinomial(self, positions, weights, replacement):
        """The draws from one row."""
        tree, drawn = Tree(weights), []
        for i in positions:
            drawn.append(tree.draw((self.element_word(i, 15) >> 11) * 2.0**-53))
            if not replacement:
                tree.remove(drawn[-1])
        return drawn

    def bit_generator(self, i):
        return self.word64(i, 17)

    def derive(self, key):
        """The new seed, stream and position."""
        w = self.philox(key % 2**64, 18)
        return w[0] + (w[1] << 32), w[2], 0

    def offspring(self, position, domain, number):
        """The state of a generator without a seed, or of a forked child's default one."""
        w = self.philox(position, domain)
        return type(self)(w[0] + (w[1] << 32), w[2]).derive(number)

    def text(self, position):
        return f"philox1:{self.seed}:{self.stream}:{position}"
