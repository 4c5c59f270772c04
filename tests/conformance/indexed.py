"""The ops with an index for each element, and the reductions: calls, their model, and the same calls in each peer."""

import model
import numpy as np
import paddle
import torch
from arrays import COMPLEX, FLOATS, REALS, convert, dtype_name, epsilon, widen
from model import require
from onnx import helper
from onnx.reference import ReferenceEvaluator
from ops import IndexOp, Op, region_shape

REDUCTIONS = ["assign", "add", "mul", "min", "max", "mean"]  # as strew::reduction numbers them
TORCH_REDUCTIONS = [None, "sum", "prod", "amin", "amax", "mean"]


def checked(index, length):
    require(((-length <= index) & (index < length)).all(), "index out of range")
    return index.astype(int) % max(length, 1)


def along_region(shape, index, axis, reads=False):
    axis = model.wrap(axis, len(shape), "axis")
    require(index.ndim == len(shape), "index rank")
    pairs = [(n, m) for a, (n, m) in enumerate(zip(shape, index.shape, strict=True)) if a != axis]
    require(all(m in (1, n) or (reads and n == 1) for n, m in pairs), "index shape")
    listed = checked(index, shape[axis])
    require((index >= 0).all(), "negative index")
    return np.take_along_axis(model.positions(shape), listed, axis)


def pair_region(shape, rows, columns):
    require(len(shape) >= 2, "index rank")
    require(
        all(n == m or 1 in (n, m) for n, m in zip(rows.shape[::-1], columns.shape[::-1], strict=False)), "index shape"
    )
    return model.positions(shape)[checked(rows, shape[0]), checked(columns, shape[1]), ...]


def window_region(shape, value_shape, starts, axis, circular):
    axis = model.wrap(axis, len(shape), "axis")
    length = value_shape[axis - len(shape)] if len(shape) - axis <= len(value_shape) else 1
    require(axis != 0 and length <= shape[axis] and model.broadcasts(starts.shape, shape[:1]), "value shape")
    require((starts >= 0).all() and (circular or (starts + length <= shape[axis]).all()), "index out of range")
    index = (starts.reshape(-1, 1) + np.arange(length)) % max(shape[axis], 1)
    return np.take_along_axis(
        model.positions(shape), np.expand_dims(index, [a for a in range(1, len(shape)) if a != axis]), axis
    )


def reduced(x, region, value, reduce, include_self):
    name, how = dtype_name(x), REDUCTIONS[reduce]
    if how == "assign":
        return model.write(x, region, value)
    require((name, how) != ("bool", "mean") and not (name in COMPLEX and how in ("min", "max")), "no such reduction")
    old, terms = widen(x).reshape(-1), widen(model.broadcast_value(value, region.shape)).reshape(-1)
    combine = {"add": np.sum, "mul": np.prod, "min": np.min, "max": np.max, "mean": np.mean}[how]
    result = old.copy()
    for place in np.unique(region):
        result[place] = combine([*old[place : place + include_self], *terms[region.reshape(-1) == place]])
    if name not in FLOATS + COMPLEX:
        result = np.floor(result).astype("int64")
    return convert(result.reshape(x.shape), name)


def run_onnx(name, inputs, **attributes):
    node = helper.make_node(name, names := [f"input{k}" for k in range(len(inputs))], ["output"], **attributes)
    return ReferenceEvaluator(node).run(None, dict(zip(names, inputs, strict=True)))[0]


def random_index(g, shape, length):
    index = np.asarray(g.rng.integers(-length if g.chance(0.2) else 0, max(length, 1), shape))
    if index.size and g.wrong():
        index.flat[-1] = g.pick([length, -length - 1])
    return index


def along_arguments(g, x):
    axis = g.position(x.ndim)
    shape, length = [1 if g.chance(0.15) else n for n in x.shape], 1
    if -x.ndim <= axis < x.ndim:
        shape[axis], length = g.between(0 if g.chance(0.1) else 1, 6), x.shape[axis]
    return random_index(g, g.mismatched(shape) if g.wrong() else shape, length), axis


def pair_arguments(g, x):
    shape = g.pick([(g.between(1, 8),), (2, 3)])
    lengths = (*x.shape, 1, 1)
    return {
        name: random_index(g, g.narrower(shape) if g.chance(0.3) else shape, length)
        for name, length in zip(("rows", "columns"), lengths, strict=False)
    }


def spread(index, shape, axis):
    """PyTorch and ONNX do not broadcast an index."""
    shape = [index.shape[a] if a == axis % len(shape) or n == 1 else n for a, n in enumerate(shape)]
    return index.expand(shape) if isinstance(index, torch.Tensor) else np.broadcast_to(index, shape)


def coordinates(rows, columns):
    return np.stack(np.broadcast_arrays(rows, columns), -1)


class Reducing:
    """Its terms are small whole numbers, so that only a mean rounds, in whatever order a peer adds."""

    def terms(self, g, shape):
        numbers = g.rng.integers(0 if g.dtype in ("bool", "uint8") else -2, 3, shape)
        return convert(numbers.astype(float if g.dtype in FLOATS else int), g.dtype)

    def operands(self, g, find_shape):
        shape = g.mismatched(find_shape) if g.wrong() else g.narrower(find_shape) if g.chance(0.2) else find_shape
        return self.terms(g, shape), dict(reduce=g.between(0, 5), include_self=g.between(0, 1))

    def tolerances(self, who, x, reduce, **arguments):
        return [2 * epsilon(dtype_name(x)) if REDUCTIONS[reduce] == "mean" else 0]

    def is_for(self, who, x, reduce, include_self, **arguments):
        """Whether the peer has this reduction."""
        is_plain = reduce == 0 or (include_self and REDUCTIONS[reduce] in self.plain_reductions.get(who, ()))
        return who not in self.plain_reductions or (is_plain and (who != "ONNX" or dtype_name(x) != "bfloat16"))


def onnx_reduction(reduce):
    return REDUCTIONS[reduce] if reduce else "none"


class TakeAlongAxis(Op, name="take_along_axis"):
    has_in_place_form = False
    peers = ("PyTorch", "Paddle", "ONNX")

    def generate(self, g):
        x = g.tensor(g.shape())
        return dict(x=x, **dict(zip(("index", "axis"), along_arguments(g, x), strict=True)))

    def model(self, in_place, x, index, axis):
        return [x.reshape(-1)[along_region(x.shape, index, axis, reads=True)]]

    def torch(self, in_place, x, index, axis):
        return torch.take_along_dim(x, index, axis)

    def onnx(self, x, index, axis):
        index = spread(index, x.shape, axis)
        return run_onnx("GatherElements", [spread(x, index.shape, axis), index], axis=axis)


class PutAlongAxis(Reducing, Op, name="put_along_axis"):
    peers = ("PyTorch", "Paddle", "ONNX")
    plain_reductions = {"ONNX": ("add", "mul", "min", "max")}

    def generate(self, g):
        x = self.terms(g, g.shape())
        index, axis = along_arguments(g, x)
        value, options = self.operands(g, region_shape(along_region, x.shape, index, axis))
        return dict(x=x, index=index, value=value, axis=axis, **options)

    def model(self, in_place, x, index, value, axis, **options):
        return [reduced(x, along_region(x.shape, index, axis), value, **options)]

    def torch(self, in_place, x, index, value, axis, reduce, include_self):
        x, index = x if in_place else x.clone(), spread(index, x.shape, axis) if x.ndim == index.ndim > 0 else index
        if reduce == 0:
            return x.scatter_(axis, index, value.expand(index.shape))
        return x.scatter_reduce_(
            axis, index, value.expand(index.shape), TORCH_REDUCTIONS[reduce], include_self=bool(include_self)
        )

    def paddle(self, in_place, x, index, value, axis, reduce, include_self):
        name = ["assign", "add", "mul", "amin", "amax", "mean"][reduce]
        if x.ndim == index.ndim > 0:  # Its own broadcasting fits the value to the index first.
            index = index.expand(spread(index.numpy(), x.shape, axis).shape)
        return self.method(in_place, x)(index, value, axis, reduce=name, include_self=bool(include_self))

    def onnx(self, x, index, value, axis, reduce, include_self):
        index = spread(index, x.shape, axis)
        return run_onnx(
            "ScatterElements",
            [x, index, np.broadcast_to(value, index.shape)],
            axis=axis,
            reduction=onnx_reduction(reduce),
        )


class IndexGet(Op, name="index_get"):
    has_in_place_form = False
    peers = ("PyTorch", "Paddle", "ONNX")

    def generate(self, g):
        x = g.tensor(g.shape(2))
        return dict(x=x, **pair_arguments(g, x))

    def model(self, in_place, x, rows, columns):
        return [np.asarray(x.reshape(-1)[pair_region(x.shape, rows, columns)])]

    def torch(self, in_place, x, rows, columns):
        return x[rows, columns]

    def paddle(self, in_place, x, rows, columns):
        return paddle.gather_nd(x, paddle.stack(paddle.broadcast_tensors([rows, columns]), -1))

    def onnx(self, x, rows, columns):
        return run_onnx("GatherND", [x, coordinates(rows, columns)])


class GatherND(Op, name="gather_nd"):
    """`index_get` with `coordinates`."""

    has_in_place_form = False
    peers = ("ONNX",)

    def generate(self, g):
        x = g.tensor(g.shape())
        lengths = x.shape[: g.between(1, max(x.ndim, 1))] or (1,)
        entries = g.pick([(g.between(1, 8),), (2, 3)])
        return dict(x=x, where=np.stack([random_index(g, entries, length) for length in lengths], -1))

    def model(self, in_place, x, where):
        require(where.shape[-1] <= x.ndim, "index rank")
        return [x[tuple(checked(column, n) for column, n in zip(np.moveaxis(where, -1, 0), x.shape, strict=False))]]

    def onnx(self, x, where):
        return run_onnx("GatherND", [x, where])


class IndexPut(Reducing, Op, name="index_put"):
    peers = ("PyTorch", "Paddle", "ONNX")
    plain_reductions = {"PyTorch": ("add",), "Paddle": ("add",), "ONNX": ("add", "mul", "min", "max")}

    def generate(self, g):
        x = self.terms(g, g.shape(2))
        where = pair_arguments(g, x)
        value, options = self.operands(g, region_shape(pair_region, x.shape, *where.values()))
        return dict(x=x, **where, value=value, **options)

    def model(self, in_place, x, rows, columns, value, **options):
        return [reduced(x, pair_region(x.shape, rows, columns), value, **options)]

    def torch(self, in_place, x, rows, columns, value, reduce, include_self):
        return self.method(in_place, x)((rows, columns), value, bool(reduce))

    paddle = torch

    def onnx(self, x, rows, columns, value, reduce, include_self):
        where = coordinates(rows, columns).reshape(-1, 2)
        terms = np.broadcast_to(value, pair_region(x.shape, rows, columns).shape).reshape(len(where), *x.shape[2:])
        return run_onnx("ScatterND", [x, where, terms], reduction=onnx_reduction(reduce))


class IndexReduce(Reducing, IndexOp, name="index_reduce"):
    peers = ("PyTorch",)  # Paddle has no such op.
    plain_reductions = {}

    def generate(self, g):
        call = IndexOp.generate(self, g)
        value, options = self.operands(
            g, region_shape(model.index_region, call["x"].shape, call["index"], call["axis"])
        )
        return dict(call, x=self.terms(g, call["x"].shape), value=value, **options)

    def model(self, in_place, x, index, axis, value, **options):
        return [reduced(x, model.index_region(x.shape, index, axis), value, **options)]

    def is_for(self, who, reduce, **arguments):
        return REDUCTIONS[reduce] not in ("assign", "add")  # index_copy and index_add have those

    def torch(self, in_place, x, index, axis, value, reduce, include_self):
        return self.method(in_place, x)(axis, index, value, TORCH_REDUCTIONS[reduce], include_self=bool(include_self))


class TensorScatter(Op, name="tensor_scatter"):
    peers = ("ONNX",)

    def generate(self, g):
        x = g.tensor(g.shape(2))
        axis, circular, shape = g.position(x.ndim), g.between(0, 1), list(x.shape)
        length = shape[axis] if -x.ndim <= axis < x.ndim else 1
        window = length + 1 if g.wrong() else g.between(min(length, 1), length)
        if -x.ndim <= axis < x.ndim:
            shape[axis] = window
        starts = random_index(g, x.shape[:1], 3 * length if circular else max(length - window + 1, 1))
        return dict(x=x, value=g.tensor(shape), starts=starts, axis=axis, circular=circular, exact=g.between(0, 1))

    def model(self, in_place, x, value, exact, **where):  # The shapes are ONNX's, so `exact` changes nothing.
        return [model.write(x, window_region(x.shape, value.shape, **where), value)]

    def onnx(self, x, value, starts, axis, circular, exact):
        return run_onnx("TensorScatter", [x, value, starts], axis=axis, mode="circular" if circular else "linear")


class ArgTopK(Op, name="argtopk"):
    dtypes = REALS
    has_in_place_form = False
    peers = ("PyTorch", "ONNX")

    def generate(self, g):
        x = g.tensor(g.shape())
        axis = g.position(x.ndim)
        length = x.shape[axis] if -x.ndim <= axis < x.ndim else 1
        return dict(x=x, k=length + 1 if g.wrong() else g.between(0, length), axis=axis, smallest=g.between(0, 1))

    def strew(self, library, in_place, dtype, **arguments):
        return library.call(self.name, in_place, dtype, list(arguments.values()), result_dtype="int64")

    def model(self, in_place, x, k, axis, smallest):
        axis = model.wrap(axis, x.ndim, "axis")
        require(k <= x.shape[axis], "k out of range")
        numbers = widen(x) if dtype_name(x) in FLOATS else x
        ranks = np.unique(numbers, return_inverse=True)[1].reshape(x.shape)  # All NaNs are one, and come last.
        return [np.argsort(ranks if smallest else -ranks, axis, kind="stable").take(np.arange(k), axis)]

    def is_for(self, who, x, k, axis, smallest):
        """PyTorch takes an `x` of rank 0. ONNX's reference needs k > 0, has no rule for a NaN, and negates."""
        is_plain = dtype_name(x) in ("float32", "float64") and x.size > 0 and not np.isnan(x).any()
        return x.ndim > 0 if who == "PyTorch" else is_plain and -x.ndim <= axis < x.ndim and 0 < k <= x.shape[axis]

    def torch(self, in_place, x, k, axis, smallest):
        found = x.argsort(dim=axis, descending=not smallest, stable=True).narrow(axis, 0, k)
        numbers = x.double()  # `topk` may take any of several equals, so only its values can be compared.
        torch.testing.assert_close(
            numbers.gather(axis, found), numbers.topk(k, axis, not smallest).values, rtol=0, atol=0, equal_nan=True
        )
        return found

    def onnx(self, x, k, axis, smallest):
        node = helper.make_node("TopK", ["x", "k"], ["values", "indices"], axis=axis, largest=1 - smallest)
        return ReferenceEvaluator(node).run(None, {"x": x, "k": np.array([k])})[1]


class Nonzero(Op, name="nonzero"):
    has_in_place_form = False

    def generate(self, g):
        x = g.tensor(g.shape())
        return dict(x=np.where(g.rng.random(x.shape) < 0.5, x, np.zeros_like(x)))

    def strew(self, library, in_place, dtype, x):
        return library.call(self.name, in_place, dtype, [x], result_dtype="int64")

    def model(self, in_place, x):
        return [np.argwhere(widen(x))]

    def torch(self, in_place, x):
        return x.nonzero()
