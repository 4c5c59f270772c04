"""The sections "Beta" and "Dirichlet" of docs/stream.md."""

from arithmetic import FLOAT, exp, working_type
from gamma import attempt, count_retries, retry, tries
from reference import RETRIES, paths


def with_power(work, concentration, numbers, use):
    """The g and the power of a gamma try, or None if it is rejected."""
    if not (outcome := attempt(work, concentration, *numbers, use)):
        return None
    g, left = outcome
    if concentration >= 1:
        paths[f"{use} without a power in {work.name}"] += 1
        return g, 0.0
    least = 2.0**-120 if work == FLOAT else 2.0**-1000
    paths[f"{use} with a {'limited' if concentration < least else 'free'} power in {work.name}"] += 1
    return g, work.divide(-left, max(concentration, least))


def beta(source, i, element, a, b):
    work = working_type(element)
    firsts = (with_power(work, work.round(a), numbers, "beta") for numbers in tries(source, i, work, "beta", 8))
    seconds = (with_power(work, work.round(b), numbers, "beta") for numbers in tries(source, i, work, "beta", 13))
    for k, (first, second) in enumerate(zip(firsts, seconds, strict=True)):
        if not (first and second):
            paths[f"beta retry for {'b' if first else 'a' if second else 'both'}"] += 1
            continue
        (g1, power1), (g2, power2) = first, second
        gap = work.add(power1, -power2)
        lesser = work.multiply(0.5, exp(work, -abs(gap)))
        f1, f2 = (lesser, 0.5) if gap < 0 else (0.5, lesser)
        part = work.multiply(g1, f1)
        count_retries(work, k, "beta")
        paths[f"beta gap {'below' if gap < 0 else 'above' if gap > 0 else 'of'} 0"] += 1
        paths["beta factor of 0"] += lesser == 0
        paths[f"beta subnormal part in {work.name}"] += 0 < part < work.least_normal
        return element.round(work.divide(part, work.fma(g2, f2, part)))
    return 0.5


def component(source, i, work, concentration):
    """The g and the power of one element of a Dirichlet row."""
    for k in (0, *RETRIES):
        if outcome := with_power(work, concentration, retry(source, i, work, (41, 42), k, "Dirichlet"), "Dirichlet"):
            count_retries(work, k, "Dirichlet")
            return outcome
    return 1.0, 0.0


def dirichlet(source, positions, element, concentrations):
    """One row."""
    work = working_type(element)
    row = enumerate(zip(positions, map(work.round, concentrations), strict=True))
    components = {j: component(source, i, work, concentration) for j, (i, concentration) in row if concentration != 0}
    m = max(power for _, power in components.values())
    shares = {j: work.multiply(g, exp(work, work.add(power, -m))) for j, (g, power) in components.items()}
    sums, total = [0.0] * 32, 0.0
    for j, share in shares.items():
        sums[j % 32] += share * 2.0**-64
    for partial in sums:  # sum() compensates for rounding, from Python 3.12 on.
        total += partial
    paths["Dirichlet zero"] += len(positions) - len(shares)
    paths["Dirichlet with one positive entry"] += len(shares) == 1
    paths["Dirichlet row longer than 32"] += len(shares) > 32
    paths["Dirichlet share of 0"] += sum(share == 0 for share in shares.values())
    paths[f"Dirichlet S {'below' if total < 1 else 'from'} 1 in {work.name}"] += 1
    factor, divisor = (1.0, work.round(2.0**64 * total)) if total < 1 else (2.0**-64, work.round(total))
    results = [0.0] * len(positions)
    for j, share in shares.items():
        dividend = work.multiply(share, factor)
        paths[f"Dirichlet subnormal dividend in {work.name}"] += total >= 1 and 0 < dividend < work.least_normal
        results[j] = element.round(work.divide(dividend, divisor))
    return results
