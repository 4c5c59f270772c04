"""Checks that torch_generator draws what PyTorch does, over several mixed calls in a row."""

import numpy as np
import torch
from arrays import FLOATS, REALS, convert, epsilon, from_torch, to_torch, widen
from outcome import describe

NAME = "torch_generator"
# normal_ changes its method at 16 elements, and strew works in batches of some thousands.
SHAPES = [(), (0,), (1,), (3,), (2, 2), (15,), (16,), (17,), (31,), (4, 8), (33,), (5, 7, 3), (1024,), (9001,)]
UNIFORM_BOUNDS = [(0.0, 1.0), (-1.0, 1.0), (1.0, 2.0), (0.1, 0.7), (-3.3, 12.9), (96.0, 97.0), (0.5, 0.5)]


def pick(rng, options):
    return options[rng.integers(len(options))]


def parameter(rng, shape, least, greatest, dtype, tensor_chance):
    if rng.random() >= tensor_chance:
        return float(rng.uniform(least, greatest))
    return to_torch(convert(rng.uniform(least, greatest, shape), dtype))


def as_double(value):
    return widen(from_torch(value)) if isinstance(value, torch.Tensor) else value


# Each returns the parameters, PyTorch's samples and the error allowed in each.


def bernoulli(rng, x, dtype):
    p = parameter(rng, x.shape[rng.integers(2) :], 0, 1, pick(rng, FLOATS), tensor_chance=0.6)
    return [p], as_double(x.bernoulli_(p)), 0


def uniform(rng, x, dtype):
    low, high = pick(rng, UNIFORM_BOUNDS)
    allowed = 0 if (low, high) == (0, 1) else 2 * epsilon(dtype) * max(abs(low), abs(high))
    return [low, high], as_double(x.uniform_(low, high)), allowed


def gaussian_error(mean, std, dtype):
    """Most of it is the rounding of Box-Muller's angle, times the largest radius."""
    return 32 * min(epsilon(dtype), epsilon("float32")) * (abs(mean) + std)


def normal(rng, x, dtype):
    mean, std = (parameter(rng, x.shape, *bounds, dtype, tensor_chance=0.25) for bounds in ((-2, 2), (0.25, 1.5)))
    scalars = isinstance(mean, float) and isinstance(std, float)
    samples = as_double(x.normal_(mean, std) if scalars else torch.normal(mean, std))
    allowed = gaussian_error(as_double(mean), as_double(std), dtype) + last_place(samples, dtype)
    if not scalars:  # PyTorch rounds z, and then std * z, to the element type.
        allowed = allowed + 2 * last_place(abs(samples) + abs(as_double(mean)), dtype)
    return [mean, std], samples, allowed


def log_normal(rng, x, dtype):
    mean, std = float(rng.uniform(-2, 2)), float(rng.uniform(0.25, 1.2))
    samples = as_double(x.log_normal_(mean, std))
    return [mean, std], samples, samples * gaussian_error(mean, std, dtype) + last_place(samples, dtype)


def exponential(rng, x, dtype):
    rate = float(rng.uniform(0.25, 4))
    samples = as_double(x.exponential_(rate))
    return [rate], samples, 2 * last_place(samples, dtype)


def randint(rng, x, dtype):
    low = int(rng.integers(-100, 100))
    counts = [1, 10, 50257, 2**28 - 1, 2**28, 2**30, *([2**32 - 1, 2**32, 2**50] if dtype == "int64" else [])]
    high = low + pick(rng, counts)
    return [low, high], as_double(torch.randint(low, high, x.shape, dtype=x.dtype)), 0


def randperm(rng, x, dtype):
    return [], as_double(torch.randperm(len(x), dtype=x.dtype)), 0


def multinomial(rng, x, dtype):
    count, replacement = pick(rng, [1, 1, 3]), int(rng.integers(2))
    return [count, replacement], as_double(x.multinomial(count, bool(replacement))), 0


def last_place(samples, dtype):
    return epsilon(dtype) * np.maximum(abs(samples), torch.finfo(getattr(torch, dtype)).smallest_normal)


def draw_call(rng):
    """An op, its element type, and a destination or the weights."""
    op = pick(rng, [bernoulli, uniform, normal, normal, log_normal, exponential, randint, randperm, multinomial])
    shape = pick(rng, SHAPES)
    if op is multinomial:
        dtype = pick(rng, ["float32", "float64"])
        return op, dtype, to_torch(convert(rng.random(pick(rng, [(5,), (4, 9), (3, 1000)])), dtype))
    dtype = pick(rng, REALS if op is bernoulli else ["int32", "int64"] if op in (randint, randperm) else FLOATS)
    x = torch.zeros(shape, dtype=getattr(torch, dtype))
    return op, dtype, x.flatten() if op is randperm else x


def check_sequence(number, rng, strew, tally):
    seed = int(rng.integers(2 ** pick(rng, [8, 32, 63])))
    torch.manual_seed(seed)
    strew.seed(seed, like_torch=True)
    for step in range(8):
        op, dtype, x = draw_call(rng)
        shape = tuple(x.shape)
        parameters, theirs, allowed = op(rng, x.clone(), dtype)
        is_fresh = op in (uniform, normal, log_normal) and rng.random() < 0.5
        values = [shape if is_fresh else x, *parameters]
        if op is multinomial:
            ours = widen(strew.call(op.__name__, False, dtype, values, "int64")[0])
        else:
            ours = widen(strew.call(op.__name__, not is_fresh, dtype, values)[0])
        wrong = np.flatnonzero(~(abs(ours - theirs) <= allowed))
        if wrong.size:
            call = f"call {step}, {op.__name__} of {dtype}{list(shape)} with {describe([*map(as_double, parameters)])}"
            found = f"{wrong.size} differ; element {wrong[0]} is {ours.flat[wrong[0]]}, not {theirs.flat[wrong[0]]}"
            tally.fail(NAME, "PyTorch", number, f"{call}: {found}")
            return
        tally.add(NAME, "PyTorch", "agreed")
