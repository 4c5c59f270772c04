"""Each workload in PyTorch, Paddle, NumPy and MKL. Where a peer has several ways, all are timed."""

import ctypes
import itertools
import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

# isort: split
import paddle  # its own MKL and OpenMP must not load before PyTorch's
from bridge import Array, Workload

# A way does the job and returns the tensor that it wrote. Its name is "Peer" or "Peer: method".
Ways = dict[str, Callable[[], Any]]
MEAN, STD, CHANCE, VOCABULARY = -1.2, 1.2, 0.3, 50257
OTHER_RANDOM_OPS = (
    "randint_",
    "exponential_",
    "truncated_normal_",
    "poisson_",
    "binomial_",
    "gamma_",
    "dropout",
    "multinomial",
    "randperm_",
    "column shard",
    "words",
    "bounded",
    "negatives",
    "per row",
)


def _region(numbers: dict[str, int]) -> tuple[slice, ...]:
    return (slice(None),) * numbers["axis"] + (slice(0, numbers["stop"], numbers["step"]),)


def _decode(cache: Any, token: Any, copy: Callable[[Any], Any] | None) -> Callable[[], Any]:
    positions = itertools.cycle(range(4096))

    def step() -> Any:
        out, pos = copy(cache) if copy else cache, next(positions)
        out[:, :, pos : pos + 1] = token
        return out

    return step


def _assign(x: Any, where: Any, value: Any) -> Any:
    x[where] = value
    return x


def _as_torch(array: Array) -> Any:
    tensor = torch.from_numpy(array)
    return tensor.view(torch.bfloat16) if array.dtype == np.int16 else tensor


def _backward(forward: Callable[[Any, Any], Any], grad: Any, value_shape: tuple[int, ...]) -> Callable[[], Any]:
    inputs = [torch.zeros(shape, requires_grad=True) for shape in (grad.shape, value_shape)]
    out = forward(*inputs)
    return lambda: torch.autograd.grad(out, inputs, grad, retain_graph=True)


def pytorch_ways(w: Workload) -> Ways:
    t = {name: _as_torch(array) for name, array in w.tensors.items()}
    x, axis = t["x"], w.numbers.get("axis")
    mask, index, value = t.get("mask"), t.get("index"), t.get("value")
    side = x.shape[0]
    match w.op:
        case "masked_scatter_" if w.tensors["mask"].shape[-1] == 1:
            on, rows = t["mask"][..., 0], t["value"].reshape(-1, x.shape[-1])
            return {
                "PyTorch": lambda: x.masked_scatter_(mask, value),
                "PyTorch: row indexing": lambda: _assign(x, on, rows),
                "PyTorch: index_copy_": lambda: (
                    x.view(-1, x.shape[-1]).index_copy_(0, on.flatten().nonzero()[:, 0], rows),
                    x,
                )[1],
            }
        case "masked_scatter_":
            return {
                "PyTorch": lambda: x.masked_scatter_(mask, value),
                "PyTorch: indexing": lambda: _assign(x, mask, value),
            }
        case "masked_fill_":
            seven = torch.tensor(7.0)
            return {
                "PyTorch": lambda: x.masked_fill_(mask, 7),
                "PyTorch: where": lambda: torch.where(mask, seven, x, out=x),
            }
        case "index_fill_" if axis == 0:
            row = torch.full_like(x[:1], 7).expand(len(t["index"]), -1).contiguous()
            return {
                "PyTorch": lambda: x.index_fill_(0, index, 7),
                "PyTorch: index_copy_": lambda: x.index_copy_(0, index, row),
            }
        case "bernoulli_":
            chance = t.get("p", CHANCE)
            return {
                "PyTorch": lambda: x.bernoulli_(chance),
                "PyTorch: rand() < p": lambda: (
                    x.uniform_().lt_(chance) if x.dtype == torch.float32 else x.copy_(torch.rand(x.shape) < chance)
                ),
            }
        case "slice_scatter_":
            region = x[_region(w.numbers)]
            return {"PyTorch": lambda: (region.copy_(value), x)[1]}
        case "decode_" | "decode":
            positions = itertools.cycle(range(4096))
            if w.op == "decode":
                return {"PyTorch": lambda: x.slice_scatter(value, 2, pos := next(positions), pos + 1)}
            return {"PyTorch": lambda: (x.narrow(2, next(positions), 1).copy_(value), x)[1]}
        case "diagonal_scatter_":
            diagonal = x.diagonal(0, -2, -1)
            return {"PyTorch": lambda: (diagonal.copy_(value), x)[1]}
        case "log_normal_" if "mean" in t:
            return {"PyTorch": lambda: x.normal_().mul_(t["std"]).add_(t["mean"]).exp_()}
        case "log_normal_" | "log_normal":
            out: Callable[[], Any] = (lambda: x) if w.op == "log_normal_" else (lambda: torch.empty(512, 1, 1, 1))
            return {
                "PyTorch": lambda: out().log_normal_(MEAN, STD),
                "PyTorch: normal_().exp_()": lambda: out().normal_(MEAN, STD).exp_(),
            }
        case "masked_scatter_grad":
            return {"PyTorch": _backward(lambda a, b: a.masked_scatter(mask, b), x, (x.numel(),))}
        case "slice_scatter_grad":
            return {"PyTorch": _backward(lambda a, b: a.slice_scatter(b, 1, 0, side // 2), x, (side, side // 2))}
        case "index_fill_grad":
            return {"PyTorch": _backward(lambda a, b: a.index_fill(0, index, b), x, ())}
        case "diagonal_scatter_grad":
            return {"PyTorch": _backward(torch.diagonal_scatter, x, (side,))}
    arguments = {
        "masked_select": (mask,),
        "diagonal_scatter": (value, 0, -2, -1),
        "index_fill_": (axis, index, 7),
        "index_select": (axis, index),
        "index_copy_": (axis, index, value),
        "index_add_": (axis, index, value),
    }.get(w.op, ())
    method = getattr(x, w.op)
    return {"PyTorch": lambda: method(*arguments)}


def paddle_ways(w: Workload) -> Ways:
    """Paddle works on dense copies of the tensors."""
    copies = {name: np.ascontiguousarray(array) for name, array in w.tensors.items()}
    t = {name: paddle.to_tensor(a.view(np.uint16) if a.dtype == np.int16 else a) for name, a in copies.items()}
    x, axis = t["x"], w.numbers.get("axis")
    mask, index, value = t.get("mask"), t.get("index"), t.get("value")
    if w.op == "slice_scatter_" and not w.tensors["value"].flags.c_contiguous:
        order = np.argsort(w.tensors["value"].strides)[::-1]  # keep the source's axis order
        value = t["value"].transpose(order.tolist()).contiguous().transpose(np.argsort(order).tolist())
    ways: Ways = {
        "masked_scatter_": lambda: x.masked_scatter_(mask, value),
        "masked_fill_": lambda: x.masked_fill_(mask, 7),
        "masked_select": lambda: x.masked_select(mask),
        "slice_scatter_": lambda: _assign(x, _region(w.numbers), value),
        "decode_": _decode(x, value, None),
        "decode": _decode(x, value, paddle.clone),
        "diagonal_scatter_": lambda: x.fill_diagonal_tensor_(value, 0, x.ndim - 2, x.ndim - 1),
        "diagonal_scatter": lambda: x.diagonal_scatter(value, 0, 1, 2),
        "index_fill_": lambda: x.index_fill_(index, axis, 7),
        "index_select": lambda: x.index_select(index, axis),
        "index_add_": lambda: x.index_add_(index, axis, value),
        "bernoulli_": lambda: paddle.bernoulli(t["p"]) if "p" in t else x.bernoulli_(CHANCE),
        "log_normal_": lambda: paddle.log_normal(t["mean"], t["std"]) if "mean" in t else x.log_normal_(MEAN, STD),
        "log_normal": lambda: paddle.log_normal(MEAN, STD, [512, 1, 1, 1]),
        "normal_": x.normal_,
        "uniform_": lambda: x.uniform_(0, 1),
    }
    if "mean" in t and t["mean"].shape != x.shape:
        ways["log_normal_"] = lambda: (x.normal_() * t["std"] + t["mean"]).exp_()
    return {"Paddle": ways[w.op]} if w.op in ways else {}


def numpy_ways(w: Workload) -> Ways:
    t = w.tensors
    x, axis = t["x"], w.numbers.get("axis", 0)
    mask, index, value = (t.get(name, x) for name in ("mask", "index", "value"))
    listed = (slice(None),) * axis + (index,)
    rng = np.random.Generator(np.random.SFC64(1))
    real: Any = np.float64 if x.dtype == np.float64 else np.float32

    def masked_scatter() -> Array:
        if mask.shape == x.shape:
            return np.asarray(_assign(x, mask, value))
        return np.asarray(_assign(x, mask[..., 0], value.reshape(-1, x.shape[-1])))

    def masked_fill() -> Array:
        np.copyto(x, 7, where=mask)
        return x

    def diagonal_scatter(out: Array) -> Array:
        np.einsum("...ii->...i", out)[...] = value
        return out

    def log_normal() -> Array:
        z = rng.standard_normal(x.shape, real)
        z *= t.get("std", STD)
        z += t.get("mean", MEAN)
        return np.asarray(np.exp(z, out=x))

    ways: Ways = {
        "masked_scatter_": masked_scatter,
        "masked_fill_": masked_fill,
        "masked_select": lambda: x[mask],
        "slice_scatter_": lambda: _assign(x, _region(w.numbers), value),
        "decode_": _decode(x, value, None),
        "decode": _decode(x, value, np.copy),
        "diagonal_scatter_": lambda: diagonal_scatter(x),
        "diagonal_scatter": lambda: diagonal_scatter(x.copy()),
        "index_fill_": lambda: _assign(x, listed, 7),
        "index_select": lambda: x.take(index, axis),
        "index_copy_": lambda: _assign(x, listed, value),
        "index_add_": lambda: _assign(x, listed, x[listed] + value),  # right because the indices differ
        "bernoulli_": lambda: np.less(rng.random(x.shape, np.float32), t.get("p", CHANCE), out=x),
        "log_normal_": log_normal,
        "log_normal": log_normal,
        "normal_": lambda: rng.standard_normal(dtype=real, out=x),
        "uniform_": lambda: rng.random(dtype=real, out=x),
    }
    needs_bfloat16 = x.dtype == np.int16 and w.op in ("index_fill_", "bernoulli_", "log_normal_")
    return {"NumPy": ways[w.op]} if w.op in ways and not needs_bfloat16 else {}


_mkl = ctypes.CDLL(f"{sys.prefix}/lib/libmkl_rt.so.3")
# Values of VSL_BRNG_* and VSL_RNG_METHOD_*, from mkl_vsl_defines.h.
_MKL_GENERATORS = {"MT19937": 8 << 20, "SFMT19937": 13 << 20, "Philox": 16 << 20}
_MKL_METHODS = {
    "log_normal_": (0, 1),
    "normal_": (1, 2),
    "uniform_": (0,),
    "bernoulli_": (0,),
    "exponential_": (0,),
    "randint_": (0,),
    "poisson_": (0,),  # its other method is a normal approximation
    "binomial_": (0,),
    "gamma_": (0,),
}
_MKL_INTEGERS = ("bernoulli_", "randint_", "poisson_", "binomial_")


def _scalars(w: Workload) -> dict[str, float]:
    return {name: array.item() for name, array in w.tensors.items() if array.size == 1}


def mkl_ways(w: Workload) -> Ways:
    """MKL fills flat float arrays from scalar parameters. Its Bernoulli and its integers are int32."""
    x, scalars = w.tensors["x"], _scalars(w)
    has_tensors = len(w.tensors) > 1 + len(scalars)
    if w.op not in _MKL_METHODS or has_tensors or x.dtype.itemsize < 4 or not x.flags.c_contiguous:
        return {}
    prefix, real = ("vd", ctypes.c_double) if x.dtype == np.float64 else ("vs", ctypes.c_float)
    out = np.zeros(x.shape, np.int32) if w.op in _MKL_INTEGERS else x
    calls: dict[str, tuple[str, list[Any]]] = {
        "bernoulli_": ("viRngBernoulli", [ctypes.c_double(CHANCE)]),
        "log_normal_": (f"{prefix}RngLognormal", [real(MEAN), real(STD), real(0), real(1)]),
        "normal_": (f"{prefix}RngGaussian", [real(0), real(1)]),
        "uniform_": (f"{prefix}RngUniform", [real(0), real(1)]),
        "exponential_": (f"{prefix}RngExponential", [real(0), real(1)]),
        "randint_": ("viRngUniform", [0, VOCABULARY]),
        "poisson_": ("viRngPoisson", [ctypes.c_double(scalars.get("rate", 0))]),
        "binomial_": ("viRngBinomial", [int(scalars.get("count", 0)), ctypes.c_double(scalars.get("p", 0))]),
        "gamma_": (f"{prefix}RngGamma", [real(scalars.get("concentration", 0)), real(0), real(1)]),
    }
    name, parameters = calls[w.op]

    def way(generator: int, method: int) -> Callable[[], Array]:
        stream = ctypes.c_void_p()
        _mkl.vslNewStream(ctypes.byref(stream), generator, 1)
        function, address = getattr(_mkl, name), ctypes.c_void_p(out.ctypes.data)
        return lambda: (function(method, stream, out.size, address, *parameters), out)[1]

    return {
        f"MKL: {label} method {method}": way(generator, method)
        for label, generator in _MKL_GENERATORS.items()
        for method in _MKL_METHODS[w.op]
    }


def indexed_ways(w: Workload) -> Ways:
    """PyTorch and NumPy, for the ops with an index for each element."""
    a = w.tensors
    t = {name: _as_torch(array) for name, array in a.items()}
    x, index, value = t["x"], t.get("index", t["x"]), t.get("value", t["x"])
    axis, reduce = w.numbers.get("axis", 0), ("", "sum", "prod", "amin", "amax", "mean")[w.numbers.get("reduce", 0)]
    match w.op:
        case "take_along_axis":
            return {
                "PyTorch": lambda: x.gather(axis, index),
                "NumPy": lambda: np.take_along_axis(a["x"], a["index"], axis),
            }
        case "put_along_axis_":
            return {"PyTorch": lambda: (x.scatter_add_ if reduce else x.scatter_)(axis, index, value)}
        case "index_reduce_":
            spread = index[:, None].expand_as(value)
            return {
                "PyTorch": lambda: (
                    x.index_add_(0, index, value) if reduce == "sum" else x.index_reduce_(0, index, value, reduce)
                ),
                "PyTorch: scatter_reduce_": lambda: x.scatter_reduce_(0, spread, value, reduce),
            }
        case "index_get":
            return {
                "PyTorch": lambda: x[index, t["columns"]],
                "PyTorch: flat": lambda: x.view(-1).index_select(0, torch.add(t["columns"], index, alpha=x.shape[1])),
                "NumPy": lambda: a["x"][a["index"], a["columns"]],
            }
        case "index_put_":
            scatter = x.view(-1).scatter_add_ if reduce else x.view(-1).scatter_
            return {
                "PyTorch": lambda: x.index_put_((index, t["columns"]), value, accumulate=bool(reduce)),
                "PyTorch: flat": lambda: (scatter(0, torch.add(t["columns"], index, alpha=x.shape[1]), value), x)[1],
            }
        case "nonzero":
            return {
                "PyTorch": x.nonzero,
                "NumPy": lambda: np.flatnonzero(a["x"])[:, None] if x.ndim == 1 else np.argwhere(a["x"]),
            }
        case "tensor_scatter_":
            rows, keys = torch.arange(len(index)), value[:, :, 0]
            return {"PyTorch": lambda: _assign(x, (rows, slice(None), index), keys)}
    return {}


def other_random_ways(w: Workload) -> Ways:
    """PyTorch and NumPy, for OTHER_RANDOM_OPS."""
    a, x = w.tensors["x"], _as_torch(w.tensors["x"])
    rng = np.random.Generator(np.random.SFC64(1))
    edge = math.erf(2 / math.sqrt(2))
    # PyTorch takes these parameters only as tensors, and NumPy is faster with scalars.
    numbers: dict[str, Any] = w.tensors | _scalars(w)
    spread = {
        name: _as_torch(array).expand(a.size) for name, array in w.tensors.items() if name != "x" and array.ndim == 1
    }

    def redraw_outliers() -> Array:
        outside = np.flatnonzero(abs(rng.standard_normal(dtype=np.float32, out=a)) > 2)
        while outside.size:
            a[outside] = again = rng.standard_normal(outside.size, np.float32)
            outside = outside[abs(again) > 2]
        return a

    def search_sums() -> Any:
        sums = x.cumsum(-1)
        return torch.searchsorted(sums, torch.rand(len(x), 1) * sums[:, -1:])

    match w.op:
        case "randint_":
            return {"PyTorch": lambda: x.random_(0, VOCABULARY), "NumPy": lambda: rng.integers(0, VOCABULARY, a.size)}
        case "exponential_":
            return {
                "PyTorch": x.exponential_,
                "PyTorch: -log1p(-rand())": lambda: x.uniform_().neg_().log1p_().neg_(),
                "NumPy": lambda: rng.standard_exponential(dtype=np.float32, out=a),
            }
        case "truncated_normal_":
            return {
                "PyTorch": lambda: torch.nn.init.trunc_normal_(x),
                "PyTorch: erfinv_": lambda: x.uniform_(-edge, edge).erfinv_().mul_(math.sqrt(2)),
                "NumPy": redraw_outliers,
            }
        case "poisson_":
            return {
                "PyTorch": lambda: torch.poisson(spread["rate"]),
                "NumPy": lambda: rng.poisson(numbers["rate"], a.size),
            }
        case "binomial_":
            count = np.asarray(numbers["count"], np.int64)
            return {
                "PyTorch": lambda: torch.binomial(spread["count"], spread["p"]),
                "NumPy": lambda: rng.binomial(count, numbers["p"], a.size),
            }
        case "gamma_":
            shapes = spread["concentration"].float()
            return {
                "PyTorch": lambda: torch._standard_gamma(shapes),
                "NumPy": lambda: rng.standard_gamma(numbers["concentration"], dtype=np.float32, out=a),
            }
        case "dropout":
            given = w.tensors["value"]
            value = _as_torch(given)
            return {
                "PyTorch": lambda: torch.dropout(value, 0.1, True),
                "PyTorch: rand() >= p": lambda: x.uniform_().ge_(0.1).mul_(value).mul_(1 / 0.9),
                "NumPy": lambda: np.multiply(
                    np.multiply(given, rng.random(dtype=np.float32, out=a) >= 0.1, out=a), 1 / 0.9, out=a
                ),
            }
        case "multinomial":
            return {"PyTorch": lambda: x.multinomial(1, True), "PyTorch: searchsorted": search_sums}
        case "randperm_":
            return {"PyTorch": lambda: torch.randperm(a.size, out=x), "NumPy": lambda: rng.permutation(a.size)}
    return {}


def selection_ways(w: Workload) -> Ways:
    scores, k = w.tensors["value"], w.tensors["x"].shape[-1]
    tensor = torch.from_numpy(scores)

    def partition() -> Any:
        found = np.argpartition(scores, -k)[:, -k:]
        return np.take_along_axis(found, np.argsort(-np.take_along_axis(scores, found, 1)), 1)

    ways: Ways = {"PyTorch": lambda: tensor.topk(k).indices, "NumPy": partition}
    if k == 1:
        ways["PyTorch: argmax"] = lambda: tensor.argmax(1, keepdim=True)
        ways["NumPy: argmax"] = lambda: scores.argmax(1, keepdims=True)
    return ways


def all_ways(w: Workload) -> Ways:
    """A workload with no `op` has only its own ways."""
    if w.op == "argtopk":
        return selection_ways(w)
    if w.op in OTHER_RANDOM_OPS:
        return other_random_ways(w) | mkl_ways(w)
    if (ways := indexed_ways(w)) or not w.op:
        return ways
    return pytorch_ways(w) | paddle_ways(w) | numpy_ways(w) | mkl_ways(w)


def as_arrays(result: Any) -> list[Array]:
    return [_as_array(part) for part in (result if isinstance(result, tuple) else (result,))]


def _as_array(result: Any) -> Array:
    """A way's result in NumPy, with bfloat16 as int16."""
    if isinstance(result, torch.Tensor):
        return np.asarray((result.view(torch.int16) if result.dtype == torch.bfloat16 else result).numpy())
    array = np.asarray(result.numpy() if isinstance(result, paddle.Tensor) else result)
    return array.view(np.int16) if array.dtype == np.uint16 else array


def versions() -> str:
    return f"PyTorch {torch.__version__}, Paddle {paddle.__version__}, NumPy {np.__version__}"
