"""What each op must return, in NumPy. A call that strew must refuse raises Refused."""

import math

import numpy as np
from arrays import COMPLEX, FLOATS, convert, dtype_name, widen


class Refused(Exception):
    pass


def require(condition, reason):
    if not condition:
        raise Refused(reason)


def wrap(position, length, what):
    require(-length <= position < length, f"{what} out of range")
    return position % length


def as_tensor(value, like):
    if isinstance(value, np.ndarray):
        return value
    name = dtype_name(like)
    if name in FLOATS + COMPLEX:
        require(np.isfinite(widen(convert(value, name))) or not math.isfinite(value), "scalar out of range")
    elif name == "bool":
        require(value in (0, 1), "scalar is inexact")
    else:
        fits = math.isfinite(value) and np.iinfo(name).min <= int(value) <= np.iinfo(name).max
        require(fits, "scalar out of range")
        require(value == int(value), "scalar is inexact")
    return convert(value, name)


def broadcasts(shape, target):
    return len(shape) <= len(target) and all(n in (1, m) for n, m in zip(shape[::-1], target[::-1], strict=False))


def broadcast_value(value, shape):
    while value.ndim > len(shape) and value.shape[0] == 1:
        value = value.reshape(value.shape[1:])
    require(broadcasts(value.shape, shape), "value shape")
    return np.broadcast_to(value, shape)


def with_mask(x, mask, in_place):
    require(all(n == m or 1 in (n, m) for n, m in zip(x.shape[::-1], mask.shape[::-1], strict=False)), "mask shape")
    require(not in_place or broadcasts(mask.shape, x.shape), "mask would grow x")
    return (array.copy() for array in np.broadcast_arrays(x, mask.astype(bool)))


def masked_scatter(x, mask, value, in_place=False):
    x, mask = with_mask(x, mask, in_place)
    require(mask.sum() <= value.size, "too few values")
    x[mask] = value.reshape(-1)[: mask.sum()]
    return x


def masked_fill(x, mask, value, in_place=False):
    x, mask = with_mask(x, mask, in_place)
    return np.where(mask, broadcast_value(as_tensor(value, x), x.shape), x)


def masked_select(x, mask):
    x, mask = with_mask(x, mask, in_place=False)
    return x[mask]


def positions(shape):
    return np.arange(math.prod(shape)).reshape(shape)


def write(x, region, value):
    """`region` holds row-major positions in x."""
    result = x.flatten()
    result[region.reshape(-1)] = broadcast_value(as_tensor(value, x), region.shape).reshape(-1)
    return result.reshape(x.shape)


def slice_region(shape, axes, starts, ends, strides):
    require(len(axes) == len(starts) == len(ends) == len(strides), "list lengths")
    require(0 not in strides, "zero step")
    ranges = {wrap(axis, len(shape), "axis"): slice(*r) for axis, *r in zip(axes, starts, ends, strides, strict=True)}
    require(len(ranges) == len(axes), "repeated axis")
    return positions(shape)[(*(ranges.get(axis, slice(None)) for axis in range(len(shape))), ...)]


def misses_axis(length, start, end, step):
    if {start, end} & {-(2**63), 2**63 - 1} or range(length)[start:end:step]:
        return False
    wrapped = (bound + length if bound < 0 else bound for bound in (start, end))
    return bool(range(start, end, step) or range(*wrapped, step))


def slice_scatter(x, value, axes, starts, ends, strides):
    region = slice_region(x.shape, axes, starts, ends, strides)
    if x.size and np.ndim(value) and np.size(value):
        ranges = zip(axes, starts, ends, strides, strict=True)
        require(not any(misses_axis(x.shape[axis], *r) for axis, *r in ranges), "value dropped")
    return write(x, region, value)


def select_region(shape, axis, index):
    axis = wrap(axis, len(shape), "axis")
    return np.moveaxis(positions(shape), axis, 0)[wrap(index, shape[axis], "index"), ...]


def select_scatter(x, value, axis, index):
    return write(x, select_region(x.shape, axis, index), value)


def diagonal_region(shape, offset, axis1, axis2):
    require(wrap(axis1, len(shape), "axis") != wrap(axis2, len(shape), "axis"), "repeated axis")
    return positions(shape).diagonal(offset, axis1, axis2)


def diagonal_scatter(x, y, offset, axis1, axis2):
    return write(x, diagonal_region(x.shape, offset, axis1, axis2), y)


def index_region(shape, index, axis, reads=False, wraps=False):
    shape = shape or (1,)
    axis = wrap(axis, len(shape), "axis")
    require(reads or index.ndim <= 1, "index rank")
    listed = np.array([wrap(i, shape[axis], "index") for i in index.flatten().tolist()], int)
    require(wraps or (index >= 0).all(), "negative index")
    return positions(shape).take(listed.reshape(index.shape or -1), axis)


def index_fill(x, index, axis, value):
    require(np.ndim(value) == 0, "value rank")
    return write(x, index_region(x.shape, index, axis, wraps=True), value)


def index_select(x, index, axis):
    return x.reshape(-1)[index_region(x.shape, index, axis, reads=True)]


def index_copy(x, index, axis, value):
    return write(x, index_region(x.shape, index, axis), value)


def index_add(x, index, axis, value):
    region = index_region(x.shape, index, axis)
    value, name = broadcast_value(value, region.shape), dtype_name(x)
    if name in ("float16", "bfloat16"):
        x, value = (widen(array).astype("float32") for array in (x, value))
    sums = x.flatten()
    np.add.at(sums, region.reshape(-1), value.reshape(-1))
    return convert(sums.reshape(x.shape), name)


def gradients(scatter, grad, x_shape, value_shape):
    """Scatters numbered elements, to see where each element of the result comes from."""
    x_size, value_size = math.prod(x_shape), math.prod(value_shape)
    origins = scatter(positions(x_shape), np.asarray(positions(value_shape) + x_size))
    require(origins.shape == grad.shape, "grad shape")
    sums = np.zeros(x_size + value_size, grad.dtype)
    np.add.at(sums, origins.reshape(-1), grad.reshape(-1))
    return [sums[:x_size].reshape(x_shape), sums[x_size:].reshape(value_shape)]
