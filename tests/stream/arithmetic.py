"""The section "Arithmetic" of docs/stream.md: rounding, done exactly, and the functions built on it.

Values travel as Python floats, which hold every value of every format.
"""

import functools
import math
from dataclasses import dataclass
from fractions import Fraction


def nearest(n, d):
    quotient, remainder = divmod(n, d)
    return quotient + (2 * remainder + quotient % 2 > d)


def down(n, d):
    return n // d


def up(n, d):
    return -(-n // d)


@dataclass(frozen=True, eq=False)
class Format:
    """An IEEE 754 binary format."""

    name: str
    precision: int
    max_exponent: int

    @functools.cached_property
    def largest(self):
        return math.ldexp(2 - 2.0 ** (1 - self.precision), self.max_exponent)

    @functools.cached_property
    def least_normal(self):
        return 2.0 ** (1 - self.max_exponent)

    @functools.cached_property
    def least_subnormal(self):
        return self.least_normal * 2.0 ** (1 - self.precision)

    def clamp(self, x):
        return min(max(x, -self.largest), self.largest)

    def above(self, x):
        return self.round(math.nextafter(x, math.inf), up)

    def below(self, x):
        return self.round(math.nextafter(x, -math.inf), down)

    def round(self, x, to_integer=nearest):
        if x == 0 or isinstance(x, float) and not math.isfinite(x):
            return float(x)
        return self.round_ratio(*x.as_integer_ratio(), to_integer)

    def round_ratio(self, n, d, to_integer=nearest):
        exponent = n.bit_length() - d.bit_length()
        exponent -= abs(n) < d << exponent if exponent > 0 else abs(n) << -exponent < d
        last_place = max(exponent, 1 - self.max_exponent) + 1 - self.precision
        units = abs(to_integer(n, d << last_place) if last_place > 0 else to_integer(n << -last_place, d))
        overflows = units.bit_length() + last_place > self.max_exponent + 1
        return (-1.0 if n < 0 else 1.0) * (math.inf if overflows else math.ldexp(units, last_place))

    def fma(self, a, b, c):
        if not (math.isfinite(a) and math.isfinite(b)):
            return a * b + c
        if not math.isfinite(c):
            return c
        (an, ad), (bn, bd), (cn, cd) = a.as_integer_ratio(), b.as_integer_ratio(), c.as_integer_ratio()
        n = an * bn * cd + cn * ad * bd
        return self.round_ratio(n, ad * bd * cd) if n else a * b + c  # Only floats know the sign of a zero.

    def multiply(self, a, b):
        return self.fma(a, b, -0.0)

    def add(self, a, b):
        return self.fma(a, 1, b)

    def divide(self, a, b):
        """For b > 0."""
        (an, ad), (bn, bd) = a.as_integer_ratio(), b.as_integer_ratio()
        return self.round_ratio(an * bd, ad * bn) if a else a

    def poly(self, name, x):
        s, *rest = CONSTANTS[self][name]
        for c in rest:
            s = self.fma(s, x, c)
        return s


HALF, BFLOAT16 = Format("half", 11, 15), Format("bfloat16", 8, 127)
FLOAT, DOUBLE = Format("float", 24, 127), Format("double", 53, 1023)


def constants(**table):
    return {name: [float.fromhex(c) for c in text.split()] for name, text in table.items()}


CONSTANTS = {
    FLOAT: constants(
        SQRT_HALF="0x1.6a09e6p-1",
        LOG2_E="0x1.715476p+0",
        LN2="0x1.62e43p-1 -0x1.05c61p-29",
        EXP_RANGE="-0x1.5d589ep+6 0x1.62e42ep+6",
        LOG="0x1.2ee8c8p-2 0x1.997c22p-2 0x1.55555cp-1",
        EXP="0x1.6d112cp-10 0x1.120b9p-7 0x1.55551ap-5 0x1.5554dcp-3 0x1p-1",
        SIN="-0x1.2d9b4p-15 0x1.465ec4p-9 -0x1.4abbbap-4 0x1.921fb6p-1",
        COS="0x1.db6492p-19 -0x1.55cb98p-12 0x1.03c1eap-6 -0x1.3bd3ccp-2",
    ),
    DOUBLE: constants(
        SQRT_HALF="0x1.6a09e667f3bcdp-1",
        LOG2_E="0x1.71547652b82fep+0",
        LN2="0x1.62e42fefa39efp-1 0x1.abc9e3b39803fp-56",
        EXP_RANGE="-0x1.6232bdd7abcd2p+9 0x1.62e42fefa39efp+9",
        LOG="""0x1.2b5f68a50d903p-3 0x1.39fdcceb4bb45p-3 0x1.7462b91b8df65p-3 0x1.c71c62d5e53ep-3
            0x1.2492492dfd86cp-2 0x1.9999999995273p-2 0x1.5555555555558p-1""",
        EXP="""0x1.af38c67fbb53ep-26 0x1.28919ccaf9211p-22 0x1.71de0da24602dp-19 0x1.a019b8f9792eep-16
            0x1.a01a01a7c73cp-13 0x1.6c16c17890eb4p-10 0x1.11111111109afp-7 0x1.5555555553d56p-5
            0x1.5555555555556p-3 0x1.0000000000001p-1""",
        SIN="""0x1.e3f38399551bfp-38 -0x1.e30071afc3e59p-30 0x1.50782fda12d96p-22 -0x1.32d2cce2e5b19p-15
            0x1.466bc677587f8p-9 -0x1.4abbce625be41p-4 0x1.921fb54442d18p-1""",
        COS="""-0x1.b2f3eb054afcdp-42 0x1.f9ce245cada0bp-34 -0x1.a6d1eef479be1p-26 0x1.e1f5068688d5bp-19
            -0x1.55d3c7e3cb241p-12 0x1.03c1f081b5acp-6 -0x1.3bd3cc9be45dep-2""",
    ),
}
CONSTANTS[FLOAT] |= constants(
    WEIGHT="0x1.45fe76p+10 0x1.291bdep+13 0x1.aa4bdep+15 0x1.cd3a2p+17 0x1.4cb5e6p+19 0x1.ep+19"
)
CONSTANTS[DOUBLE]["STIRLING"] = [-1 / 1680, 1 / 1260, -1 / 360, 1 / 12]


def working_type(element):
    return DOUBLE if element == DOUBLE else FLOAT


def log(work, x):
    m, e = math.frexp(x)
    if m < CONSTANTS[work]["SQRT_HALF"][0]:
        m, e = 2 * m, e - 1
    f = work.add(m, -1)
    s = work.divide(f, work.add(m, 1))
    z = work.multiply(s, s)
    t = work.fma(-s, work.fma(-z, work.poly("LOG", z), f), f)
    high, low = CONSTANTS[work]["LN2"]
    return work.fma(e, high, work.fma(e, low, t))


def exp(work, x):
    least, greatest = CONSTANTS[work]["EXP_RANGE"]
    if not least <= x <= greatest:
        return math.inf if x > greatest else 0.0
    high, low = CONSTANTS[work]["LN2"]
    k = math.floor(work.fma(x, CONSTANTS[work]["LOG2_E"][0], 0.5))
    r = work.fma(k, -low, work.fma(k, -high, x))
    return work.round(Fraction(2) ** k * Fraction(work.fma(work.fma(work.poly("EXP", r), r, 1), r, 1)))


def excess_form(work, s):
    return "logarithm" if work.multiply(s, s) > float.fromhex("0x1.dp-6") else "series"


def excess(work, s, r):
    if excess_form(work, s) == "logarithm":
        return work.fma(s, -2, log(work, r))
    z = work.multiply(s, s)
    return work.multiply(work.multiply(s, z), work.poly("LOG", z))


def open_unit(work, word):
    return ((word >> 9) + 0.5) * 2.0**-23 if work == FLOAT else ((word >> 12) + 0.5) * 2.0**-52
