"""The cases for beta and Dirichlet."""

import itertools

from arithmetic import CONSTANTS, FLOAT, working_type
from cases import FEWER_REALS, POSITIONS, STREAMS, Case, around_word, each_place, noise, per_element, split
from gamma import attempt, tries


def concentrations(work):
    """From the least to the greatest, with both sides of the power's limit and of 1."""
    limit = 2.0**-120 if work == FLOAT else 2.0**-1000
    small = [work.least_subnormal, work.least_normal, work.below(limit), limit, 3 * limit, 1e-9, 0.002, 0.3]
    # A float rounds 1 - 2^-30 to 1.
    return [*small, work.below(1), 1 - 2.0**-30, 1, work.above(1), 2.5, 1000, 1e15, work.largest]


def underflowing(source, i, work):
    """An `a` whose first try at this position has a power just above `EXP_MIN`, so that the part is subnormal."""
    numbers, a = next(tries(source, i, work, "beta", 8)), 0.001
    for _ in range(3):  # `left` hardly depends on a.
        _, left = attempt(work, work.round(a), *numbers, "beta") or (None, 1)
        a = left / (-CONSTANTS[work]["EXP_RANGE"][0] - 0.2)
    return a


def beta_cases():
    places = each_place()
    for name, element in FEWER_REALS.items():
        work = working_type(element)
        values = concentrations(work)
        for a, b in [*zip(values, values, strict=True), *zip(values, reversed(values), strict=True)]:
            yield Case("beta", name, *next(places), 9, (a, b))
        yield per_element("beta", name, next(places), itertools.product(values, values), len(values) ** 2)
    for name in ("float", "double"):
        work = FEWER_REALS[name]
        for position in POSITIONS:
            yield Case("beta", name, next(places)[0], position, 43, (0.4, 2))
        # Rejections are most common at 1.
        yield Case("beta", name, *next(places), 400, (1, 1))
        source, start = next(places)
        pairs = [(underflowing(source, (start + n) % 2**64, work), (1, 1.5, 1000)[n % 3]) for n in range(60)]
        yield per_element("beta", name, (source, start), pairs, len(pairs))
    for search, shift in itertools.product(zip(STREAMS, (64, 2**34, 2**64 - 2**20), strict=False), (8, 13)):
        yield Case("beta", "float", *around_word(*search, 32, 23 + shift), 53, (7, 5))
        for name, bits, domain, top in (("float", 32, 26, 0), ("float", 32, 26, 1), ("double", 64, 27, shift % 2)):
            yield Case("beta", name, *around_word(*search, bits, domain + shift, top), 36, (0.9, 0.8))


def concentration_patterns(work):
    """Each maps a number u in (0, 1) to a concentration."""
    values = concentrations(work)
    return [
        lambda u: 3 * u,
        lambda u: [0.0, -0.0, 1e-60, 0.03, 2][int(5 * u)],  # A float rounds 1e-60 to 0.
        lambda u: values[int(u * len(values))],
        lambda u: values[int(u * 5)],
        lambda u: work.largest * u,
        # S is 1 or more, and the small shares are subnormal once they are scaled.
        lambda u: 2.0**65 if u > 0.8 else 1 / work.max_exponent,
    ]


def dirichlet_cases():
    places = each_place()
    numbers = noise(70)
    for name, element in FEWER_REALS.items():
        work = working_type(element)
        shapes = [(3, 1), (9, 2), (5, 5), (1, 16), (1, 32), (2, 33), (1, 70)]
        for (rows, columns), pattern in itertools.product(shapes, concentration_patterns(work)):
            table = [[*map(pattern, row)] for row in split(numbers[: rows * columns], rows)]
            values = itertools.chain(*(row if work.round(max(row)) else [*row[:-1], 0.5] for row in table))
            yield Case("dirichlet_each", name, *next(places), rows * columns, (rows, *values))
        for value in concentrations(work):
            yield Case("dirichlet", name, *next(places), 21, (3, value))
            lone = (value if j == column else 0.0 for column in (0, 17, 36) for j in range(37))
            yield Case("dirichlet_each", name, *next(places), 3 * 37, (3, *lone))
        # Four shares of 2^62 are so close to their mean that S is 1, or its neighbour on either side.
        for value in (work.below(2.0**62), 2.0**62, work.above(2.0**62)):
            yield Case("dirichlet", name, *next(places), 32, (8, value))
    for name in ("float", "double"):
        for position in POSITIONS:
            yield Case("dirichlet", name, next(places)[0], position, 46, (2, 0.4))
        yield Case("dirichlet", name, *next(places), 530, (1, 1))
        # With S just above 1, the rounding of a subnormal dividend shows in the quotient.
        row = [1.3 * 2.0**64, *[1 / FEWER_REALS[name].max_exponent] * 299]
        yield Case("dirichlet_each", name, *next(places), 600, (2, *row, *row))


def share_cases():
    return [*beta_cases(), *dirichlet_cases()]
