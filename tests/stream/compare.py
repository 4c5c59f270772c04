"""Checks that strew draws what reference.py does, bit for bit. Usage: compare.py PRINT_SAMPLES"""

import itertools
import math
import subprocess
import sys
from typing import NamedTuple

from reference import BFLOAT16, DOUBLE, FLOAT, HALF, Stream

TYPES = {"half": HALF, "bfloat16": BFLOAT16, "float": FLOAT, "double": DOUBLE}
STREAMS = [Stream(0, 0), Stream(42, 1), Stream(2**32 + 42, 0), Stream(2**64 - 1, 2**32 - 1), Stream(3**40, 77)]
# One counter serves 1, 2, 4 or 16 positions, by domain, so its low word carries at four places.
POSITIONS = [0, 13, 1001, 2**32 - 37, 2**33 - 21, 2**34 - 50, 2**36 - 19, 2**63 - 5, 2**64 - 41]
COUNT = 83


class Case(NamedTuple):
    distribution: str
    type: str
    source: Stream
    position: int
    length: int
    first: float
    second: float = 0.0

    def request(self):
        fields = (self.distribution, self.type, self.source.seed, self.source.stream, *self[3:])
        return " ".join(map(str, fields)) + "\n"

    def positions(self):
        return [(self.position + n) % 2**64 for n in range(self.length)]

    def expected(self):
        if self.distribution == "bernoulli":
            return [self.source.bernoulli(i, self.first) for i in self.positions()]
        draw = getattr(self.source, self.distribution)
        return [draw(i, TYPES[self.type], self.first, self.second) for i in self.positions()]


def cases_at_each_position():
    sources = itertools.cycle(STREAMS)
    ordinary = [("bernoulli", 0.37, 0), ("normal", 0, 1), ("log_normal", -1.2, 1.2), ("uniform", -0.3, 1.7)]
    for (distribution, *parameters), name, position in itertools.product(ordinary, TYPES, POSITIONS):
        yield Case(distribution, name, next(sources), position, COUNT, *parameters)


def cases_at_the_limits():
    places = zip(itertools.cycle(STREAMS), itertools.cycle(POSITIONS))
    for name, element in TYPES.items():
        largest, normal = element.largest, 2.0 ** (1 - element.max_exponent)
        subnormal = normal * 2.0 ** (1 - element.precision)
        parameters = {
            "normal": [(0.1, 0.3), (-0.0, 0), (0, largest), (0, normal), (0, subnormal)],
            "log_normal": [(math.log(largest), 0.5), (math.log(normal), 0.5), (math.log(subnormal), 2), (0, 1e3)],
            "uniform": [
                (1.001, 1.1),
                (0.1, 0.1),
                (-0.0, -0.0),
                (-largest, largest),
                (-1e300, 1e308),
                (-3 * subnormal, 0),
                (-2 * subnormal, 3 * subnormal),
                (1, 1 + 2.0 ** (2 - element.precision)),
            ],
        }
        for distribution, pairs in parameters.items():
            for pair in pairs:
                yield Case(distribution, name, *next(places), COUNT, *pair)


def bernoulli_cases():
    probabilities = [0, 1, 0.5, 1e-9, 0.002, 0.3, 0.9, 0.998, 0.7]
    for p, source, position in zip(probabilities, itertools.cycle(STREAMS), POSITIONS):
        yield Case("bernoulli", "float", source, position, 4000, p)
    # A p just below and just above one element's word shows the word's first 53 bits.
    for source, start in zip(itertools.cycle(STREAMS), POSITIONS):
        for offset, to_integer in itertools.product((3, 70), (math.floor, math.ceil)):
            p = DOUBLE.round(source.bernoulli_word((start + offset) % 2**64), to_integer) * 2.0**-64
            yield Case("bernoulli", "double", source, start, COUNT, p)


def in_far_tail(source, i):
    return source.word32(i - i // 16 % 2 * 16, 3) < 2**20


def far_tail_cases():
    for source, start in zip(STREAMS, (64, 2**32, 2**34, 2**63, 2**64 - 2**20), strict=True):
        found = next(i for i in itertools.count(start) if in_far_tail(source, i))
        for distribution, name in (("normal", "float"), ("log_normal", "float"), ("normal", "bfloat16")):
            yield Case(distribution, name, source, found - 35, COUNT, 0, 1)


def check_rare_paths_are_hit(cases):
    ties = far_tails = 0
    for case in cases:
        if case.distribution == "bernoulli":
            ties += sum(case.source.bernoulli_word(i) >> 56 == int(case.first * 256) for i in case.positions())
        elif case.distribution == "normal" and TYPES[case.type] == FLOAT:
            far_tails += sum(in_far_tail(case.source, i) for i in case.positions())
    assert ties >= 100 and far_tails >= 10, (ties, far_tails)


def main():
    cases = [*cases_at_each_position(), *cases_at_the_limits(), *bernoulli_cases(), *far_tail_cases()]
    check_rare_paths_are_hit(cases)
    requests = "".join(case.request() for case in cases)
    lines = subprocess.check_output(sys.argv[1:], input=requests, text=True).splitlines()
    failed = 0
    for case, line in zip(cases, lines, strict=True):
        for i, text, expected in zip(case.positions(), line.split(), case.expected(), strict=True):
            if float.fromhex(text).hex() != expected.hex():
                print(f"{case}: position {i} is {text}, not {expected.hex()}")
                failed += 1
                break
    print(f"{sum(case.length for case in cases)} samples: {len(cases) - failed} cases passed, {failed} failed")
    return failed != 0


if __name__ == "__main__":
    sys.exit(main())
