"""Tensors as NumPy arrays, and their way to and from PyTorch. As in Paddle, uint16 stands for bfloat16."""

import numpy as np
import torch

FLOATS = ["float16", "bfloat16", "float32", "float64"]
COMPLEX = ["complex64", "complex128"]
REALS = ["bool", "uint8", "int8", "int16", "int32", "int64", *FLOATS]


def numpy_dtype(name):
    return np.dtype("uint16" if name == "bfloat16" else name)


def dtype_name(array):
    return "bfloat16" if array.dtype == np.uint16 else array.dtype.name


def epsilon(name):
    return torch.finfo(getattr(torch, name)).eps if name in FLOATS + COMPLEX else 0.0


def to_torch(array):
    tensor = torch.from_numpy(np.array(array, order="C"))
    return tensor.view(torch.bfloat16) if array.dtype == np.uint16 else tensor


def as_numpy_view(tensor):
    return (tensor.view(torch.uint16) if tensor.dtype == torch.bfloat16 else tensor).numpy()


def from_torch(tensor):
    return as_numpy_view(tensor.detach()).copy()


def convert(values, name):
    values = np.asarray(values)
    return from_torch(to_torch(values).bfloat16()) if name == "bfloat16" else values.astype(name)


def widen(array):
    """The same values in double precision."""
    if array.dtype == np.uint16:
        array = from_torch(to_torch(array).float())
    return array.astype(np.result_type(array, np.float64))


def same_bits(a, b):
    return a.dtype == b.dtype and a.shape == b.shape and a.tobytes() == b.tobytes()


def random_array(rng, shape, name, special_values=True):
    if name == "bool":
        return np.asarray(rng.random(shape) < 0.5)
    if name not in FLOATS + COMPLEX:
        return np.asarray(rng.integers(np.iinfo(name).min, np.iinfo(name).max, shape, dtype=name, endpoint=True))
    parts = rng.normal(0, 4, (*shape, 2))
    if special_values:
        parts = np.where(rng.random(parts.shape) < 0.1, rng.choice([np.nan, np.inf, -np.inf, -0.0], parts.shape), parts)
    return convert((parts.view(complex) if name in COMPLEX else parts)[..., 0], name)


def with_random_layout(rng, array):
    """A PyTorch tensor of these values, often a permuted view with gaps and a storage offset."""
    if rng.random() < 0.3:
        return to_torch(array)
    order = rng.permutation(array.ndim).tolist()
    strides, size = [0] * array.ndim, 1
    for axis in order:
        strides[axis] = size * int(rng.choice([1, 1, 1, 2]))
        size = strides[axis] * max(array.shape[axis], 1) + int(rng.choice([0, 0, 1]))
    offset = int(rng.integers(4))
    storage = to_torch(random_array(rng, (offset + size,), dtype_name(array)))
    tensor = storage.as_strided(array.shape, strides, offset)
    as_numpy_view(tensor)[...] = array  # PyTorch's own copy may change the bits of a NaN.
    return tensor
