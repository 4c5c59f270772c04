"""The ops that move data: how to make a call, and the same call in each peer.

To add one: a class here, a function in model.py and a branch in moves.cpp. indexed.py has more.
"""

import contextlib

import model
import numpy as np
import paddle
import torch
from arrays import COMPLEX, REALS, dtype_name, epsilon, same_bits, widen

OPS = {}


class Op:
    """`generate` returns the arguments by name, in strew's order. The peers take `in_place` and those."""

    dtypes = REALS + COMPLEX
    has_in_place_form = True
    sums = False
    peers = ("PyTorch", "Paddle")

    def __init_subclass__(cls, name=None):
        if name:
            cls.name = name
            OPS[name] = cls()

    def strew(self, library, in_place, dtype, **arguments):
        return library.call(self.name, in_place, dtype, list(arguments.values()))

    def model(self, in_place, **arguments):
        return [getattr(model, self.name)(**arguments)]

    def tolerances(self, who, **arguments):
        """For each result, the error allowed in each element, or None if the bits must match."""
        return [None]

    def is_for(self, who, **arguments):
        """Whether the peer has a call for these arguments."""
        return True

    def agree(self, who, ours, theirs, arguments):
        return all(map(close, ours, theirs, self.tolerances(who, **arguments)))

    def method(self, in_place, x):
        return getattr(x, self.name + "_" * in_place)

    def paddle(self, in_place, x, **arguments):
        return self.method(in_place, x)(*arguments.values())


def close(a, b, tolerance):
    if tolerance is None:
        return same_bits(a, b)
    return a.shape == b.shape and bool(np.all(abs(widen(a) - widen(b)) <= tolerance))


def region_shape(find_region, *arguments):
    with contextlib.suppress(model.Refused):
        return find_region(*arguments).shape
    return (1,)


def common_shape(a, b):
    with contextlib.suppress(ValueError):
        return np.broadcast_shapes(a, b)
    return b


def has_scatter_op(in_place, value):
    """PyTorch's scatters to a view have no in-place form, and take no Python number."""
    return not in_place and isinstance(value, torch.Tensor)


def assign_to_view(in_place, x, view, value):
    x = x if in_place else x.clone()
    view(x)[...] = value
    return x


def paddle_tensor(value, x, shape):
    return value if isinstance(value, paddle.Tensor) else paddle.full(shape, value, x.dtype)


class MaskedScatter(Op, name="masked_scatter"):
    def generate(self, g):
        x = g.tensor(g.shape())
        mask = g.mask(x.shape)
        shape = common_shape(x.shape, mask.shape)
        needed = int(np.count_nonzero(np.broadcast_to(mask, shape)))
        short = (g.pick([max(needed - 1, 0), needed // 2]),)
        value_shape = short if g.chance(0.08) else g.pick([(needed,), (needed,), (needed + 3,), (2, needed), shape])
        return dict(x=x, mask=mask, value=g.tensor(value_shape))

    def model(self, in_place, **arguments):
        return [model.masked_scatter(**arguments, in_place=in_place)]

    def torch(self, in_place, x, mask, value):
        return self.method(in_place, x)(mask, value)


class MaskedFill(Op, name="masked_fill"):
    def generate(self, g):
        x = g.tensor(g.shape())
        return dict(x=x, mask=g.mask(x.shape), value=g.scalar() if g.chance(0.5) else g.value(x.shape))

    def model(self, in_place, **arguments):
        return [model.masked_fill(**arguments, in_place=in_place)]

    def torch(self, in_place, x, mask, value):
        if np.ndim(value) == 0:
            return self.method(in_place, x)(mask, value)
        result = torch.where(mask, value, x)
        return assign_to_view(True, x, lambda whole: whole, result) if in_place else result


class MaskedSelect(Op, name="masked_select"):
    has_in_place_form = False

    def generate(self, g):
        x = g.tensor(g.shape())
        return dict(x=x, mask=g.mask(x.shape))

    def torch(self, in_place, x, mask):
        return torch.masked_select(x, mask)


class SliceScatter(Op, name="slice_scatter"):
    def generate(self, g):
        x = g.tensor(g.shape())
        axes = g.distinct_axes(x.ndim, 0 if g.chance(0.05) else min(x.ndim, g.pick([1, 1, 2, 3])))
        ranges = [g.range(x.shape[axis] if -x.ndim <= axis < x.ndim else 1) for axis in axes]
        lists = dict(
            axes=axes, starts=[r[0] for r in ranges], ends=[r[1] for r in ranges], strides=[r[2] for r in ranges]
        )
        if g.chance(0.015):
            lists[g.pick(["starts", "ends", "strides"])].append(1)
        shape = region_shape(model.slice_region, x.shape, *lists.values())
        if 0 in shape and g.chance(0.5):
            shape = tuple(max(n, 1) for n in shape)
        return dict(x=x, value=g.value(shape), **lists)

    def torch(self, in_place, x, value, axes, starts, ends, strides):
        ranges = list(zip(axes, starts, ends, strides, strict=True))

        def view(tensor):
            for r in ranges:
                tensor = torch.ops.aten.slice(tensor, *r)
            return tensor

        if has_scatter_op(in_place, value) and len(ranges) == 1:
            return torch.slice_scatter(x, value, *ranges[0])
        return assign_to_view(in_place, x, view, value)

    def paddle(self, in_place, x, value, **lists):
        return paddle.slice_scatter(x, paddle_tensor(value, x, []), **lists)


class SelectScatter(Op, name="select_scatter"):
    def generate(self, g):
        x = g.tensor(g.shape())
        axis = g.position(x.ndim)
        index = g.position(x.shape[axis] if -x.ndim <= axis < x.ndim else 1)
        return dict(x=x, value=g.value(region_shape(model.select_region, x.shape, axis, index)), axis=axis, index=index)

    def torch(self, in_place, x, value, axis, index):
        if has_scatter_op(in_place, value):
            return torch.select_scatter(x, value, axis, index)
        return assign_to_view(in_place, x, lambda tensor: tensor.select(axis, index), value)

    def paddle(self, in_place, x, value, axis, index):
        shape = region_shape(model.select_region, x.shape, axis, index)
        return paddle.select_scatter(x, paddle_tensor(value, x, shape), axis, index)


class DiagonalScatter(Op, name="diagonal_scatter"):
    def generate(self, g):
        x = g.tensor(g.shape(2))
        axis1, axis2 = g.distinct_axes(x.ndim, 2)
        where = dict(offset=g.pick([0, 0, 1, -1, g.between(-8, 8)]), axis1=axis1, axis2=axis2)
        return dict(x=x, y=g.value(region_shape(model.diagonal_region, x.shape, *where.values())), **where)

    def torch(self, in_place, x, y, **where):
        if has_scatter_op(in_place, y):
            return torch.diagonal_scatter(x, y, *where.values())
        return assign_to_view(in_place, x, lambda tensor: tensor.diagonal(*where.values()), y)

    def paddle(self, in_place, x, y, **where):
        y = paddle_tensor(y, x, region_shape(model.diagonal_region, x.shape, *where.values()))
        return x.fill_diagonal_tensor_(y, *where.values()) if in_place else paddle.diagonal_scatter(x, y, **where)


class IndexOp(Op):
    def generate(self, g):
        x = g.tensor(g.shape())
        shape = x.shape or (1,)
        axis = g.position(len(shape))
        length = shape[axis] if -len(shape) <= axis < len(shape) else 1
        # With no element to touch, a bad index is easy to miss.
        return dict(x=x, index=g.index(length, often_wrong=x.size == 0), axis=axis)

    def generate_with_slices(self, g):
        call = IndexOp.generate(self, g)
        shape = region_shape(model.index_region, call["x"].shape, call["index"], call["axis"])
        return dict(**call, value=g.value(shape, scalars=False))

    def torch(self, in_place, x, index, axis, **value):
        return self.method(in_place, x)(axis, index, *value.values())


class IndexFill(IndexOp, name="index_fill"):
    def generate(self, g):
        return dict(**super().generate(g), value=g.scalar() if g.chance(0.7) else g.tensor((2,) if g.wrong() else ()))


class IndexSelect(IndexOp, name="index_select"):
    has_in_place_form = False


class IndexCopy(IndexOp, name="index_copy"):
    peers = ("PyTorch",)  # Paddle has no such op.
    generate = IndexOp.generate_with_slices


class IndexAdd(IndexOp, name="index_add"):
    sums = True
    generate = IndexOp.generate_with_slices

    def tolerances(self, who, x, index, axis, value):
        step = epsilon(dtype_name(x))
        if who == "NumPy" or step == 0:
            return [None]
        additions = model.index_add(np.zeros(x.shape), index, axis, np.ones(value.shape))
        return [
            additions * step * model.index_add(np.asarray(abs(widen(x))), index, axis, np.asarray(abs(widen(value))))
        ]
