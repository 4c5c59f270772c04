"""The section "Gamma" of docs/stream.md."""

import math

from arithmetic import FLOAT, excess, excess_form, exp, log, open_unit, working_type
from reference import RETRIES, paths, positive_floor, standard_exponential


def retry(source, i, work, domains, k, use):
    """The normal and the allowance of retry k. `domains` has one for float and one for double."""
    r, s = source.philox(i, domains[0] + 256 * k)[:2] if work == FLOAT else source.philox64(i, domains[1] + 256 * k)
    b = -log(work, open_unit(work, r))
    m = work.add(b, -1)
    e = standard_exponential(work, s, f"{use}'s allowance")
    return -b if r & 1 else b, work.fma(work.multiply(-0.5, m), m, e)


def tries(source, i, work, use, shift=0):
    """Each try's normal and allowance, with `shift` added to each domain."""
    word = source.word32(i, 26 + shift) if work == FLOAT else source.word64(i, 27 + shift)
    yield source.standard_normal(i, work, 23 + shift), standard_exponential(work, word, f"{use}'s allowance")
    for k in RETRIES:
        yield retry(source, i, work, (23 + shift, 25 + shift), k, use)


def attempt(work, concentration, z, a, use):
    """The text's g and left, or None if the try is rejected. `use` names the caller in `paths`."""
    third = work.divide(1, 3)
    d = work.add(concentration, 2 * third if concentration < 1 else -third)
    c = work.divide(third, work.round(math.sqrt(d)))
    t, w = work.multiply(c, z), work.fma(c, z, 1)
    if not w > 0:
        paths[f"{use} out of range"] += 1
        return None
    s = work.divide(t, work.fma(c, z, 2))
    paths[f"{use} excess by {excess_form(work, s)}"] += 1
    loss = work.fma(work.multiply(t, t), work.fma(t, third, work.multiply(-0.5, s)), -excess(work, s, w))
    left = work.fma(d, work.multiply(-3, loss), a)
    if not left > 0:
        paths[f"{use} rejected"] += 1
        return None
    g = d
    for _ in range(3):
        g = work.fma(g, t, g)
    return g, left


def count_retries(work, k, use):
    paths[f"{use} retry in {work.name}"] += k > 0
    paths[f"{use} past retry 1"] += k > 1


def gamma(source, i, element, concentration, scale):
    work = working_type(element)
    concentration, scale = work.round(concentration), work.round(scale)
    floor = positive_floor(element)
    for k, numbers in enumerate(tries(source, i, work, "gamma")):
        if not (outcome := attempt(work, concentration, *numbers, "gamma")):
            continue
        g, left = outcome
        h = exp(work, work.multiply(left, work.divide(-0.5, concentration))) if concentration < 1 else 1.0
        product = work.multiply(work.multiply(g, h), work.multiply(scale, h))
        result = element.round(max(product, floor))
        count_retries(work, k, "gamma")
        paths["gamma floor"] += product < floor
        paths["gamma overflow"] += result == math.inf
        return result
    return floor
