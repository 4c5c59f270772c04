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


def last_place(samples, dtype):
    return epsilon(dtype) * np.maximum(abs(samples), torch.finfo(getattr(torch, dtype)).smallest_normal)


def check_sequence(number, rng, strew, tally):
    seed = int(rng.integers(2 ** pick(rng, [8, 32, 63])))
    torch.manual_seed(seed)
    strew.seed(seed, like_torch=True)
    for step in range(8):
        op, shape = pick(rng, [bernoulli, uniform, normal, normal, log_normal]), pick(rng, SHAPES)
        dtype = pick(rng, REALS if op is bernoulli else FLOATS)
        x = torch.zeros(shape, dtype=getattr(torch, dtype))
        parameters, theirs, allowed = op(rng, x.clone(), dtype)
        in_place = op is bernoulli or rng.random() < 0.5
        ours = widen(strew.call(op.__name__, in_place, dtype, [x if in_place else shape, *parameters])[0])
        wrong = np.flatnonzero(~(abs(ours - theirs) <= allowed))
        if wrong.size:
            call = f"call {step}, {op.__name__} of {dtype}{list(shape)} with {describe([*map(as_double, parameters)])}"
            found = f"{wrong.size} differ; element {wrong[0]} is {ours.flat[wrong[0]]}, not {theirs.flat[wrong[0]]}"
            tally.fail(NAME, "PyTorch", number, f"{call}: {found}")
            return
        tally.add(NAME, "PyTorch", "agreed")
