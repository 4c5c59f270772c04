"""What compare.py asks of the library, and what the reference answers.

More cases are in share_cases.py and logit_cases.py.
"""

import itertools
import math
from typing import NamedTuple

from arithmetic import BFLOAT16, DOUBLE, FLOAT, HALF, down, excess_form, up, working_type
from counts import Binomial, Poisson, binomial, greatest_poisson, poisson
from gamma import gamma
from logits import Options, Row
from reference import Stream
from shares import beta, dirichlet

REALS = {"half": HALF, "bfloat16": BFLOAT16, "float": FLOAT, "double": DOUBLE}
# print_samples.cpp has only these for beta, Dirichlet and the ops on logits.
FEWER_REALS = {name: element for name, element in REALS.items() if element != HALF}
INTEGERS = {
    **{f"int{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (0, 2**bits - 1) for bits in (8, 16, 32, 64)},
}
STREAMS = [Stream(0, 0), Stream(42, 1), Stream(2**32 + 42, 0), Stream(2**64 - 1, 2**32 - 1), Stream(3**40, 77)]
# One counter serves 1, 2, 4 or 16 positions, by domain, so its low word carries at four places.
POSITIONS = [0, 13, 1001, 2**32 - 37, 2**33 - 21, 2**34 - 50, 2**36 - 19, 2**63 - 5, 2**64 - 41]
COUNT = 83
INF = math.inf


class Case(NamedTuple):
    """The fields are those of a line that print_samples.cpp reads."""

    op: str
    type: str
    source: Stream
    position: int
    length: int
    parameters: tuple = ()

    def request(self):
        source = self.source
        fields = (self.op, self.type, source.seed, source.stream, self.position, self.length, *self.parameters)
        return " ".join(map(str, fields))

    def expected(self):
        source, element = self.source, REALS.get(self.type)
        positions = [(self.position + n) % 2**64 for n in range(self.length)]
        match self.op, self.parameters:
            case "bernoulli" | "randint" | "bit_generator", parameters:
                return [getattr(source, self.op)(i, *parameters) for i in positions]
            case "randint_each" | "gamma_each" | "beta_each" | "poisson_each" | "binomial_each", values:
                op, length = self.op.removesuffix("_each"), self.length
                singles = (Case(op, self.type, source, i, 1, values[n::length]) for n, i in enumerate(positions))
                return [single.expected()[0] for single in singles]
            case "gamma", parameters:
                return [gamma(source, i, element, *parameters) for i in positions]
            case "beta", parameters:
                return [beta(source, i, element, *parameters) for i in positions]
            case "dirichlet" | "dirichlet_each", (rows, *values):
                values = values * self.length if self.op == "dirichlet" else values
                pairs = zip(split(positions, rows), split(values, rows), strict=True)
                return [x for row, concentrations in pairs for x in dirichlet(source, row, element, concentrations)]
            case "categorical" | "softmax", (rows, _, *rest):
                table = [Row(element, logits, Options(*rest[:4])) for logits in split(rest[4:], rows)]
                if self.op == "softmax":
                    return [x for row in table for x in row.softmax()]
                return [row.categorical(source, i) for i, row in zip(positions, itertools.cycle(table))]
            case "poisson" | "binomial", parameters:
                law, shown = poisson if self.op == "poisson" else binomial, float if element else int
                return [shown(law(source, i, *parameters)) for i in positions]
            case "dropout", (p, *values):
                return [source.dropout(i, element, p, x) for i, x in zip(positions, values, strict=True)]
            case "normal_tile", (rows, columns, _, global_columns, first_row, first_column):
                places = itertools.product(range(rows), range(columns))
                indices = ((first_row + r) * global_columns + first_column + c for r, c in places)
                return [source.normal((self.position + n) % 2**64, element, 0, 1) for n in indices]
            case "randperm", ():
                return source.randperm(positions)
            case "multinomial", (rows, _, replacement, *weights):
                pairs = zip(split(positions, rows), split(weights, rows), strict=True)
                return [j for pair in pairs for j in source.multinomial(*pair, replacement)]
            case "derive" | "derive_signed", (key,):
                return source.derive(key)
            case "unseeded" | "forked", (number,):
                return source.offspring(self.position, 28 if self.op == "unseeded" else 29, number)
            case "text", ():
                return [source.text(self.position)]
            case _, parameters:
                return [getattr(source, self.op)(i, element, *parameters) for i in positions]


def split(values, rows):
    columns = len(values) // rows
    return [values[row * columns : (row + 1) * columns] for row in range(rows)]


def noise(length):
    """Fixed numbers in (0, 1)."""
    return [(Stream(1, 0).word32(j, 1) + 0.5) * 2.0**-32 for j in range(length)]


def per_element(op, name, place, choices, length=COUNT):
    """A case whose elements take these tuples of parameters in turn."""
    tensors = zip(*itertools.islice(itertools.cycle(choices), length), strict=True)
    return Case(f"{op}_each", name, *place, length, tuple(itertools.chain(*tensors)))


def each_place():
    return zip(itertools.cycle(STREAMS), itertools.cycle(POSITIONS))


def cases_at_each_position():
    sources = itertools.cycle(STREAMS)
    ordinary = [
        (REALS, "bernoulli", 0.37),
        (REALS, "normal", 0, 1),
        (REALS, "log_normal", -1.2, 1.2),
        (REALS, "uniform", -0.3, 1.7),
        (REALS, "exponential", 0.7),
        (REALS, "truncated_normal", 0.1, 1.3, -0.7, 1.9),
        (REALS, "dropout", 0.37, *(n / 8 - 5 for n in range(COUNT))),
        (REALS, "multinomial", 1, 37, 1, *range(37)),
        (["uint32", "int64"], "randint", 7, 3 * 10**9),
        (["int64", "uint64"], "randint", 7, 2**64 // 3 + 9),
        (["int32", "int64"], "randperm"),
        (["generator"], "bit_generator"),
    ]
    for names, op, *parameters in ordinary:
        for name, position in itertools.product(names, POSITIONS):
            yield Case(op, name, next(sources), position, COUNT, tuple(parameters))


def truncations_at_the_limits(element):
    largest, normal, subnormal = element.largest, element.least_normal, element.least_subnormal
    work, step = working_type(element), 2.0 ** (1 - element.precision)
    single = [
        (0, 1, -INF, INF),
        (0, 1, -2, 2),
        # Either side of the switch between the proposals, at a width of sqrt(2).
        (0, 1, -1.4, 1.4),
        (0, 1, -1.42, 1.42),
        (0, 1, -0.0, 0.0),
        (-1, 1, -0.0, -0.0),
        (largest, work.least_subnormal, -1, -0.0),
        (0, 1, -2 * subnormal, 2 * subnormal),
        (0, 3 * normal, -normal, normal),
        (0, largest, -largest, largest),
        (0, largest, -INF, INF),
        (0, work.largest, -1e308, 1e308),
    ]
    mirrored = [
        (0, 1, 0, INF),
        (0, 1, -0.1, INF),
        (0, 1, 0.5, INF),
        (0, 1, 30, INF),
        (0, 1, -0.05, 1.5),
        (0, 1, 0.5, 1.4),
        (0, 1, 0.5, 1.6),
        (0, 1, 4, 4.2),
        (0.3, 0.7, 5, 6),
        (0, 1, 1, 1),
        (0, 1, 1, 1 + step),
        (1, step, 1 - step, 1 + 3 * step),
        (-1, 1, 0, 3 * subnormal),
        (-1000, 0.01, 0, 1),
        (0, subnormal, subnormal, INF),
        (0, 1, largest, INF),
        (largest, largest / 4, 0, largest),
        # The reach (twice), the distance to the mean and the gap overflow in turn.
        (-largest / 8, largest, -largest, largest),
        (-largest, work.largest, -largest / 2, INF),
        (-largest, largest, largest / 2, largest),
        (-largest, work.least_normal, 1, 2),
    ]
    return [*single, *mirrored, *((-mean, std, -high, -low) for mean, std, low, high in mirrored)]


def cases_at_the_limits():
    places = each_place()
    for name, element in REALS.items():
        largest, normal, subnormal = element.largest, element.least_normal, element.least_subnormal
        work = working_type(element)
        inputs = [0.0, -0.0, 1, element.round(-0.1), largest, -largest / 2, normal, -3 * subnormal, INF, -INF, math.nan]
        inputs = list(itertools.islice(itertools.cycle(inputs), COUNT))
        rates = [1, 3, 1e-5, 2.0**23, 1 / largest, 1 / normal, work.largest, work.least_normal, work.least_subnormal]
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
            "exponential": [(rate,) for rate in rates],
            "truncated_normal": truncations_at_the_limits(element),
            "dropout": [(p, *inputs) for p in (0, 1e-9, 0.1, 0.5, 0.9, 1 - 2.0**-53, 1)],
        }
        for op, choices in parameters.items():
            for choice in choices:
                # Each retry costs the reference two logarithms.
                yield Case(op, name, *next(places), 53 if op == "truncated_normal" else COUNT, choice)


def bernoulli_cases():
    probabilities = [0, 1, 0.5, 1e-9, 0.002, 0.3, 0.9, 0.998, 0.7]
    for p, place in zip(probabilities, each_place(), strict=False):
        yield Case("bernoulli", "float", *place, 4000, (p,))
    # A p just below and just above one element's word shows the word's first 53 bits.
    for source, start in zip(itertools.cycle(STREAMS), POSITIONS):
        for offset, to_integer in itertools.product((3, 70), (down, up)):
            p = DOUBLE.round(source.bernoulli_word((start + offset) % 2**64), to_integer) * 2.0**-64
            yield Case("bernoulli", "double", source, start, COUNT, (p,))
            yield Case("dropout", "float", source, start, COUNT, (p, *[3] * COUNT))


def around_word(source, start, bits, domain, top=0):
    """A place that covers a word with this top bit and then 11 zeros, in the first half of a Box-Muller pair."""
    word = source.word32 if bits == 32 else source.word64
    firsts = (i for i in itertools.count(start) if i // 16 % 2 == 0)
    return source, next(i for i in firsts if word(i, domain) >> bits - 12 == top << 11) - 35


def far_tail_cases():
    for search in zip(STREAMS, (64, 2**32, 2**34, 2**63, 2**64 - 2**20), strict=True):
        place = around_word(*search, 32, 3)
        for op, name in (("normal", "float"), ("log_normal", "float"), ("normal", "bfloat16")):
            yield Case(op, name, *place, COUNT, (0, 1))
        place = around_word(*search, 32, 10)
        for name, bound in (("float", INF), ("float", 2), ("half", 8)):
            yield Case("truncated_normal", name, *place, COUNT, (0, 1, -bound, bound))
        yield Case("gamma", "float", *around_word(*search, 32, 23), 53, (7, 1))
        for top in (0, 1):
            # Below a concentration of 1, the allowance shows in the result.
            yield Case("gamma", "float", *around_word(*search, 32, 26, top), 36, (0.9, 1))
            yield Case("gamma", "double", *around_word(*search, 64, 27, top), 36, (0.9, 1))
            yield Case("exponential", "float", *around_word(*search, 32, 8, top), COUNT, (1,))
            yield Case("exponential", "double", *around_word(*search, 64, 9, top), COUNT, (1,))


def integer_cases():
    places = each_place()
    # A quarter to a half of the words are rejected for 2^31 + 1, 3e9, 2^63 + 1 and 2^63 4 / 3.
    sizes = [1, 2, 6, 255, 1000, 2**31, 2**31 + 1, 3 * 10**9, 2**32 - 1, 2**32, 2**32 + 1]
    sizes += [2**63, 2**63 + 1, 2**63 * 4 // 3]
    for name, (least, greatest) in INTEGERS.items():
        # `high` is passed in 64 bits, so there it cannot be past the greatest value.
        end = greatest if name.endswith("64") else greatest + 1
        yield Case("randint", name, *next(places), COUNT, (least, end))
        for n in sizes:
            if n < end - least:
                yield Case("randint", name, *next(places), COUNT, (least, least + n))
                yield Case("randint", name, *next(places), 200, (end - n, end))
        for length in (0, 1, 2, 17, min(greatest + 1, 1100)):
            yield Case("randperm", name, *next(places), length)


def tensor_bound_cases():
    places = each_place()
    narrow = [1, 6, 2**31 + 1, 3 * 10**9, 2**32 - 1]
    wide = [2**32, 2**32 + 1, 2**63 + 1, 2**63 * 4 // 3]
    # The last has whole vectors of one width between elements of the other.
    mixes = [narrow, wide, narrow + wide, narrow * 7 + wide * 9]
    for name, sizes in [*itertools.product(("int64", "uint64"), mixes), ("int32", narrow)]:
        least, greatest = INTEGERS[name]
        bounds = [(least, least + n) for n in sizes] + [(greatest - n, greatest) for n in sizes]
        for _ in range(3):
            yield per_element("randint", name, next(places), bounds, 150)


def gamma_cases():
    places = each_place()
    for name, element in REALS.items():
        work = working_type(element)
        tiny, huge = work.least_subnormal, work.largest
        ordinary = [(0.3, 1.7), (work.below(1), 1), (1, 1), (work.above(1), 0.1), (2.5, 3), (1000, 0.01)]
        extreme = [
            (1 - 2.0**-30, 1),  # A float rounds it to 1.
            (tiny, huge),
            (work.least_normal, 1),
            (0.01, 1),
            (0.002, huge),  # h h underflows where the result does not.
            (0.9, huge),
            (1, element.least_normal),
            (2, tiny),
            (2, element.largest / 2),
            (1e15, 1e-12),
            (huge, tiny),
            (huge, 1),
            (huge, huge),
        ]
        for choice in ordinary + extreme:
            yield Case("gamma", name, *next(places), 37, choice)
        yield per_element("gamma", name, next(places), ordinary + extreme)
    for name, (source, position) in itertools.product(("float", "double"), itertools.islice(places, len(POSITIONS))):
        yield Case("gamma", name, source, position, COUNT, (0.4, 2))
    # Rejections are most common at 1.
    for name in ("float", "double"):
        yield Case("gamma", name, *next(places), 400, (1, 1))


def neighbours(outcome, low, high):
    """Two adjacent doubles between these, which differ in outcome."""
    first = outcome(low)
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if outcome(middle) == first else (low, middle)
    return low, high


def count_cases():
    places = each_place()
    below, above = DOUBLE.below, DOUBLE.above
    rates = [0, -0.0, 5e-324, 1e-9, 0.7, 9, 31.5, below(32), 32, above(32), 33.7, 1000.25, 1e7, 2**50 - 0.125, 2**50]
    series, logarithm = neighbours(lambda p: excess_form(DOUBLE, p / (2 - p)), 0.1, 0.5)
    trials = [
        *itertools.product((0, 1, 2**50), (0, 0.5, 1)),
        *itertools.product((20, 100), (0.5, above(0.5), series, logarithm)),
        *itertools.product((1, 2**50), (5e-324, 1e-15, below(1))),
        (7, -0.0),
        (63, 0.5),
        (64, below(0.5)),
        (64, 0.5),
        (64, above(0.5)),
        (65, 0.5),
        (127, 0.74),
        # n p rounds up to a whole number, which is 32 in the first.
        (96, 1 / 3),
        (1000, 0.3),
        (2**24, 0.999),
        (2**50, below(2.0**-45)),
        (2**50, 2.0**-45),
        (2**50 - 1, 0.7),
    ]
    # Each type, and the greatest count that it can take.
    limits = {"double": 2**53, "float": 2**24, "int64": 2**63 - 1, "uint8": 255, "int32": 2**31 - 1}
    names = itertools.cycle(limits)
    laws = [
        ("poisson", {(rate,): greatest_poisson(rate) for rate in rates}, [(4.2,), (40.3,)]),
        ("binomial", {trial: trial[0] for trial in trials}, [(30, 0.2), (70, 0.52)]),
    ]
    for op, greatest, ordinary in laws:
        for choice, k in greatest.items():
            yield Case(op, next(name for name in names if k <= limits[name]), *next(places), 53, choice)
        for name, limit in limits.items():
            yield per_element(op, name, next(places), [choice for choice, k in greatest.items() if k <= limit])
        for choice, position in itertools.product(ordinary, POSITIONS):
            yield Case(op, next(names), next(places)[0], position, 53, choice)
    # Just below a mean of 32 the walk is longest, and at 32 the hat is loosest.
    for op, *choice in (("poisson", 31.9), ("poisson", 32), ("binomial", 10**6, 31.9e-6), ("binomial", 64, 0.5)):
        yield Case(op, "double", *next(places), 700, tuple(choice))


def count_edge_cases():
    """A count hides rounding errors, except where the parameter's last bit changes it."""
    searches = [
        ("poisson", Poisson, (), 0.5, 31),
        ("poisson", Poisson, (), 32, 200),
        ("binomial", Binomial, (60,), 0.01, 0.28),
        ("binomial", Binomial, (60,), 0.29, 0.5),
        ("binomial", Binomial, (300,), 0.11, 0.5),
    ]
    for (op, law, fixed, low, high), (source, i) in zip(searches * 4, each_place(), strict=False):
        for x in neighbours(lambda x: law(*fixed, x).draw(source, i), low, high):  # noqa: B023
            yield Case(op, "double", source, i, 1, (*fixed, x))


def weight_patterns(element):
    """Each maps a number u in (0, 1) to a weight."""
    largest, normal, subnormal = element.largest, element.least_normal, element.least_subnormal
    return [
        lambda u: u,
        lambda u: u if u > 0.8 else 0.0,
        lambda u: 2.0 ** ((2 * u - 1) * element.max_exponent),
        lambda u: largest,
        lambda u: subnormal * int(4 * u),
        lambda u: 100 * normal * u,
        lambda u: 2.0 ** (-790 - 20 * u) if element == DOUBLE else 1.0,
        lambda u: [-0.0, subnormal, normal, 1, largest][int(5 * u)],
    ]


def multinomial_cases():
    places = each_place()
    numbers = noise(4999)
    for name, element in REALS.items():
        patterns = [[element.round(pattern(u)) for u in numbers] for pattern in weight_patterns(element)]
        lengths = [1, 2, 15, 16, 17, 33, 255, 256, 257, 273, 4096, 4097, 4500]
        shapes = list(itertools.product(lengths, patterns))
        # Only doubles reach the ends of the tree's own range, so the other types take a sample.
        for columns, pattern in shapes if element == DOUBLE else shapes[::3]:
            rows = 3 if columns < 1000 else 1
            table = split(pattern[: rows * columns], rows)
            table = [row if any(row) else [*row[:-1], 1] for row in table]
            available = min(sum(weight > 0 for weight in row) for row in table)
            weights = list(itertools.chain(*table))
            # A short row is drawn until nothing is left.
            for replacement, count in ((1, 20), (0, available if columns < 255 else min(available, 30))):
                yield Case("multinomial", name, *next(places), rows * count, (rows, columns, replacement, *weights))
    # More than 65,536 weights have a fourth level above them.
    weights = itertools.islice(itertools.cycle(numbers), 66000)
    yield Case("multinomial", "double", *next(places), 200, (1, 66000, 0, *weights))


def shard_cases():
    places = each_place()
    # The tile's shape, the global shape, and the tile's corner.
    tiles = [
        (3, 37, 10, 101, 4, 50),
        (4, 21, 9, 21, 5, 0),
        (40, 1, 50, 7, 10, 6),
        (2, 70, 2, 70, 0, 0),
        (3, 35, 2**31, 2**31 + 3, 2**31 - 3, 2**31 - 32),
    ]
    for tile, name in itertools.product(tiles, REALS):
        yield Case("normal_tile", name, *next(places), tile[0] * tile[1], tile)


def generator_cases():
    for source, position in itertools.product(STREAMS, (0, 1001, 2**64 - 1)):
        yield Case("text", "generator", source, position, 1)
        for key in (0, 1, 2**32 - 1, 2**32, 2**63, 2**64 - 1):
            yield Case("derive", "generator", source, position, 3, (key,))
        for op, number in itertools.product(("unseeded", "forked"), (0, 2)):
            yield Case(op, "generator", source, position, 3, (number,))
        for key in (7, -1, -(2**31)):
            yield Case("derive_signed", "generator", source, position, 3, (key,))


def all_cases():
    return [
        *cases_at_each_position(),
        *cases_at_the_limits(),
        *bernoulli_cases(),
        *far_tail_cases(),
        *integer_cases(),
        *tensor_bound_cases(),
        *gamma_cases(),
        *count_cases(),
        *count_edge_cases(),
        *multinomial_cases(),
        *shard_cases(),
        *generator_cases(),
    ]
