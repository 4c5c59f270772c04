"""The section "Gamma" of docs/stream.md."""

import math

from arithmetic import FLOAT, excess, excess_form, exp, log, open_unit, working_type
from reference import RETRIES, paths, positive_floor, standard_exponential


def tries(source, i, work):
    """Each try's number, normal and allowance."""
    word = source.word32(i, 26) if work == FLOAT else source.word64(i, 27)
    yield 0, source.standard_normal(i, work, 23), standard_exponential(work, word, "gamma's allowance")
    for k in RETRIES:
        r, s = source.philox(i, 23 + 256 * k)[:2] if work == FLOAT else source.philox64(i, 25 + 256 * k)
        b = -log(work, open_unit(work, r))
        m = work.add(b, -1)
        e = standard_exponential(work, s, "gamma's allowance")
        yield k, -b if r & 1 else b, work.fma(work.multiply(-0.5, m), m, e)


def gamma(source, i, element, concentration, scale):
    work = working_type(element)
    concentration, scale, third = work.round(concentration), work.round(scale), work.divide(1, 3)
    d = work.add(concentration, 2 * third if concentration < 1 else -third)
    c = work.divide(third, work.round(math.sqrt(d)))
    floor = positive_floor(element)
    for k, z, a in tries(source, i, work):
        t, w = work.multiply(c, z), work.fma(c, z, 1)
        if not w > 0:
            paths["gamma out of range"] += 1
            continue
        s = work.divide(t, work.fma(c, z, 2))
        paths[f"gamma excess by {excess_form(work, s)}"] += 1
        loss = work.fma(work.multiply(t, t), work.fma(t, third, work.multiply(-0.5, s)), -excess(work, s, w))
        left = work.fma(d, work.multiply(-3, loss), a)
        if not left > 0:
            paths["gamma rejected"] += 1
            continue
        g = d
        for _ in range(3):
            g = work.fma(g, t, g)
        h = exp(work, work.multiply(left, work.divide(-0.5, concentration))) if concentration < 1 else 1.0
        product = work.multiply(work.multiply(g, h), work.multiply(scale, h))
        result = element.round(max(product, floor))
        paths[f"gamma retry in {'float' if work == FLOAT else 'double'}"] += k > 0
        paths["gamma past retry 1"] += k > 1
        paths["gamma floor"] += product < floor
        paths["gamma overflow"] += result == math.inf
        return result
    return floor
