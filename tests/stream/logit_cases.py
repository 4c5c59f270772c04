"""The cases for categorical and softmax."""

import itertools
import math

from arithmetic import DOUBLE, working_type
from cases import FEWER_REALS, INF, POSITIONS, Case, each_place, neighbours, noise
from logits import LIMITS, Options, Row, least

below, above = DOUBLE.below, DOUBLE.above
NUMBERS = noise(997)
CUTS = [
    {},
    {"top_k": 5},
    {"top_p": 0.9},
    {"top_p": 0.3},
    {"min_p": 0.05},
    {"top_k": 12, "top_p": 0.5},
    {"top_k": 12, "min_p": 0.4},
    {"top_p": 0.6, "min_p": 0.02},
    {"top_k": 14, "top_p": 0.95, "min_p": 0.3},
]


def both(element, place, table, options, draws=6):
    """softmax shows each weight and cut, and categorical the draw, `draws` times for each row."""
    rows, columns = len(table), len(table[0])
    parameters = (rows, columns, *options, *itertools.chain(*table))
    yield Case("softmax", element.name, *place, rows * columns, parameters)
    yield Case("categorical", element.name, *place, rows * draws, parameters)


def logits(element, pattern, length, start=0):
    """A long row repeats the values of NUMBERS, in another order each time, so that few are weighed."""
    values = [element.round(pattern(u)) for u in NUMBERS[: start + length]]
    row = [values[j * (1 + j // len(NUMBERS)) % len(NUMBERS)] for j in range(start, start + length)]
    return row if max(row) > -INF else [*row[:-1], 1.0]


def bell(u):
    return 1.5 * math.log(u / (1 - u))


# Each maps a number u in (0, 1) to a logit.
PATTERNS = [
    bell,
    lambda u: bell(u) if int(1000 * u) % 3 == 0 else -INF,
    lambda u: [-INF, -2, -1, -0.0, 0.0, -0.0, 0.0, 0.25][int(8 * u)],
    lambda u: -900 * u**3 - 7,
    lambda u: 100 + u / 64,
]


def ordinary_cases():
    places = each_place()
    temperatures = itertools.cycle((1, 0.7, 1.9))
    shapes = [(3, 1), (5, 2), (3, 7), (2, 16), (2, 17), (1, 33), (2, 65), (1, 130)]
    for element, pattern, (rows, columns) in itertools.product(FEWER_REALS.values(), PATTERNS, shapes):
        table = [logits(element, pattern, columns, row * columns) for row in range(rows)]
        temperature = next(temperatures)
        for options in [Options(0, 3, 0.7, 0.1), *(Options(temperature, **cuts) for cuts in CUTS)]:
            yield from both(element, next(places), table, options, 3)
    for element, position in itertools.product(FEWER_REALS.values(), POSITIONS):
        # Half of the tries are rejected at a top_p of 0.5.
        table = [logits(element, lambda u: u, 23, row) for row in range(21)]
        yield from both(element, (next(places)[0], position), table, Options(top_p=0.5), 4)


def option_limit_cases():
    places = each_place()
    for element, pattern, columns in itertools.product(FEWER_REALS.values(), PATTERNS[:4], (9, 70)):
        rarest = LIMITS[working_type(element)].rarest
        choices = {
            "top_k": [-(2**63), -1, 1, 2, columns - 1, columns, columns + 1, 2**32 + 1, 2**63 - 1],
            "top_p": [0, 5e-324, 2.0**-63, 1e-4, below(0.5), 0.5, above(0.5), 1 - 1e-9, below(1)],
            "min_p": [5e-324, below(rarest), rarest, above(rarest), 1e-9, below(1), 1],
        }
        table = [logits(element, pattern, columns)]
        for name, values in choices.items():
            for value in values:
                yield from both(element, next(places), table, Options(**{name: value}))


def scale_cases():
    """Temperatures and logits at each end of the range, and on both sides of each change of factor and rate."""
    places, cuts = each_place(), itertools.cycle([*CUTS[1:], {"min_p": 1}])
    for element in FEWER_REALS.values():
        limits = LIMITS[working_type(element)]
        largest, normal, subnormal = element.largest, element.least_normal, element.least_subnormal
        no_rate = 1 / limits.least_rate / limits.small_factor if limits.least_rate else DOUBLE.largest / 2
        full_rate = 1 / limits.greatest_rate
        temperatures = [5e-324, 1e-310, subnormal, 3 * subnormal, normal, full_rate / 2, 2 * full_rate]
        temperatures += [below(1 / limits.far), 1 / limits.far, 1e-7, 3, limits.far, above(limits.far), 5 * limits.far]
        temperatures += [largest / 100, largest / 50, largest, no_rate, 2 * no_rate, DOUBLE.largest]
        tops = [0.0, -0.0, 5 * subnormal, -normal, normal / limits.small_factor / 3, element.below(limits.near)]
        tops += [-limits.near, 1, largest, -largest / 2, -largest]
        for temperature, top in itertools.product(temperatures, map(element.round, tops)):
            # Some logits are spread by the temperature, and the others are as close and as far as can be.
            spread = [element.round(element.clamp(top - temperature * depth)) for depth in (0.3, 1, 2.7, 30, 68, 685)]
            row = [*spread, top, element.clamp(element.below(top)), -INF, -largest, min(top, -subnormal), top]
            for choice in ({}, next(cuts)):
                yield from both(element, next(places), [row], Options(temperature, **choice), 3)


def long_row_cases():
    places = each_place()
    wide_cuts = [{"top_k": 300}, {"top_k": 550, "top_p": 0.99}, {"top_p": below(1)}, {"top_k": 1}, {"top_p": 0}]
    cuts = itertools.cycle([*CUTS, *wide_cuts])
    for element in FEWER_REALS.values():
        # Each row takes the next few cuts in turn.
        for columns, patterns, count in ((601, PATTERNS, 9), (5003, PATTERNS, 3), (40009, PATTERNS[:2], 2)):
            for pattern in patterns:
                table = [logits(element, pattern, columns)]
                for number, choice in enumerate(itertools.islice(cuts, count)):
                    shown, drawn = both(element, next(places), table, Options(0.8, **choice), 8)
                    # Printing and comparing so many weights is slow.
                    yield from (shown, drawn) if columns < 1000 or number == 0 else (drawn,)
        # In a sorted row, every logit or none is the greatest so far.
        rising = sorted(logits(element, bell, 601))
        for options in (Options(0), Options(0.8, 40, 0.95), Options(0.8, top_p=0.4)):
            yield from both(element, next(places), [rising, rising[::-1]], options, 8)


def edge_cases():
    """A cut or a token hides rounding errors, except where an input's last bit changes it."""
    places = each_place()
    for element in FEWER_REALS.values():
        work = working_type(element)
        limits = LIMITS[work]
        depths = [(0, limits.deepest), *((p, math.log(p)) for p in (0.3, 1e-9, limits.rarest, above(limits.rarest)))]
        for (min_p, y), top, temperature in itertools.product(depths, (0.0, 2.75, -1000.0), (1, 0.7, 1e-3)):
            cut = element.round(least(work, top, temperature, y))
            row = [element.below(element.below(cut)), element.below(cut), cut, top, min(element.above(cut), top)]
            yield from both(element, next(places), [row], Options(temperature, min_p=min_p), 1)
        for columns, (low, high) in itertools.product((19, 130), ((0.05, 0.49), (0.5, 0.99))):
            row = logits(element, lambda u: 3 * u, columns)
            for top_p in neighbours(lambda p: Row(element, row, Options(top_p=p)).n, low, high):  # noqa: B023
                yield from both(element, next(places), [row], Options(top_p=top_p))
    # The greatest logit has exactly half of the units.
    for top in range(12):
        yield from both(DOUBLE, next(places), [[top - math.log(2), top, top - math.log(2)]], Options(top_p=0.5))
    # A double moves the units one at a time, so that a sum meets the target exactly.
    for columns, (source, i) in zip((2, 5, 19, 40) * 3, places, strict=False):
        rest = logits(DOUBLE, lambda u: -u, columns - 1)
        for x in neighbours(lambda x: Row(DOUBLE, [x, *rest], Options()).categorical(source, i) == 0, -20, 20):  # noqa: B023
            yield from both(DOUBLE, (source, i), [[x, *rest]], Options(), 1)


def logit_cases():
    return [*ordinary_cases(), *option_limit_cases(), *scale_cases(), *long_row_cases(), *edge_cases()]
