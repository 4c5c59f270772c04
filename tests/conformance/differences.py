"""Where a peer may disagree with strew. docs/porting.md has a row for each name.

A rule covers one peer, some ops, some ways to disagree and a condition on the call. No rule covers NumPy.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import model
import numpy as np
from arrays import widen
from outcome import CRASHED, Outcome

REFUSES, ACCEPTS, DIFFERS, CRASHES = "refuses", "accepts", "differs", "crashes"


@dataclass
class Call:
    op: str
    in_place: bool
    dtype: str
    arguments: dict
    expected: Outcome
    theirs: Outcome

    def __getitem__(self, name):
        aliases = {"x": "grad", "value": "y"}
        return self.arguments[name if name in self.arguments else aliases[name]]

    @property
    def disagreement(self):
        if self.theirs.error is None:
            return DIFFERS if self.expected.error is None else ACCEPTS
        return CRASHES if self.theirs.error == CRASHED else REFUSES

    @property
    def region(self):
        """The positions that a valid call writes."""
        where = [
            value for name, value in self.arguments.items() if name not in ("x", "y", "value", "reduce", "include_self")
        ]
        return getattr(model, self.op.split("_")[0] + "_region")(self["x"].shape, *where)


class Rule(NamedTuple):
    name: str
    peer: str
    ops: list
    ways: set
    applies: Callable


def refused_for(*reasons):
    return lambda c: c.expected.error in reasons


def says(words):
    return lambda c: words in c.theirs.error


def value_broadcasts(c):
    return isinstance(c["value"], np.ndarray) and c["value"].shape != c.region.shape


def calls_scatter_op(c):
    """Whether PyTorch has an op for this write to a view. If not, it assigns to the view."""
    has_one_axis = c.op != "slice_scatter" or len(c["axes"]) == 1
    return not c.in_place and isinstance(c["value"], np.ndarray) and has_one_axis


def scatter_op_broadcasts(c):
    return calls_scatter_op(c) and value_broadcasts(c)


def assignment_drops_value(c):
    return c.expected.error == "value dropped" and (c.op == "slice_scatter_grad" or not calls_scatter_op(c))


def has_byte_mask(c):
    return c["mask"].dtype == np.uint8


def value_has_surplus_axes(c):
    return np.ndim(c["value"]) > c.expected.results[0].ndim


def has_rank_zero(*names):
    return lambda c: any(c[name].ndim == 0 for name in names)


def has_negative_index(c):
    return bool((c["index"] < 0).any())


def has_duplicates(c):
    rows, columns = np.broadcast_arrays(c["rows"] % c["x"].shape[0], c["columns"] % c["x"].shape[1])
    return not c["reduce"] and len({*zip(rows.flat, columns.flat, strict=True)}) < rows.size


def only_nan_differs(c):
    same_values = np.array_equal(widen(c.expected.results[0]), widen(c.theirs.results[0]), equal_nan=True)
    return c.dtype == "bfloat16" and same_values


def has_negative_axis(c):
    return min(c["axes"], default=0) < 0


def has_empty(*names):
    return lambda c: any(np.size(c[name]) == 0 for name in names)


def is_invalid_and_empty(c):
    return c.expected.error is not None and any(np.size(c.arguments.get(name, 1)) == 0 for name in ("x", "index"))


def has_bad_index_on_empty(c):
    return c.expected.error in ("index out of range", "negative index") and c["x"].size == 0


def lacks_one_value(c):
    if c.expected.error != "too few values":
        return False
    return np.count_nonzero(np.broadcast_arrays(c["mask"], c["x"])[0]) == c["value"].size + 1


def offset_is_past_edge(c):
    return not -c["x"].shape[c["axis1"]] <= c["offset"] <= c["x"].shape[c["axis2"]]


def scalar_wraps_or_overflows(c):
    unchecked = {("uint8", -1), ("float16", -1e9)}
    return c.expected.error == "scalar out of range" and (c.dtype, c["value"]) in unchecked


def only_scalar_nan_differs(c):
    return isinstance(c["value"], float) and math.isnan(c["value"]) and only_nan_differs(c)


def value_would_grow_result(c):
    return np.ndim(c["value"]) > max(c["x"].ndim, c["mask"].ndim) or c.expected.error == "value shape"


def gaussian_is_unchecked(c):
    finite = all(np.isfinite(widen(np.asarray(c[name]))).all() for name in ("mean", "std"))
    through_normal = c.op == "log_normal" and any(isinstance(c[name], np.ndarray) for name in ("mean", "std"))
    return c.expected.error == "parameter value" and (not finite or through_normal or c["x"].size == 0)


def parameters_are_vectors(c):
    return c["x"].ndim == 1 and all(isinstance(c[name], np.ndarray) for name in ("mean", "std"))


def torch_rule(name, ops, ways, applies):
    return Rule(name, "PyTorch", ops.split(), ways, applies)


def paddle_rule(name, ops, ways, applies):
    return Rule(name, "Paddle", ops.split(), ways, applies)


SLICES = "slice_scatter slice_scatter_grad"
SCALARS = "masked_fill slice_scatter select_scatter diagonal_scatter index_fill"
RANDOM = "bernoulli normal log_normal uniform"
ELEMENTWISE = "take_along_axis put_along_axis index_get index_put"
UNCHECKED = {ACCEPTS, CRASHES}

RULES = [
    torch_rule("negative-step", SLICES, {REFUSES}, lambda c: min(c["strides"], default=1) < 0),
    torch_rule("int32-index", "index_fill index_copy index_fill_grad", {REFUSES}, lambda c: c["index"].itemsize == 4),
    torch_rule("negative-index", "index_fill_grad", {REFUSES}, has_negative_index),
    torch_rule("negative-index", "take_along_axis", {ACCEPTS}, refused_for("negative index")),
    torch_rule("element-types", "index_reduce", {REFUSES}, says("not implemented for")),
    torch_rule("index-rank", "index_select", {REFUSES}, lambda c: c["index"].ndim > 1),
    torch_rule("bad-index", "take_along_axis", {ACCEPTS}, refused_for("index out of range")),
    torch_rule("duplicates", "index_put", {DIFFERS}, has_duplicates),
    torch_rule("nan-bits", "take_along_axis", {DIFFERS}, only_nan_differs),
    torch_rule("rank-0", "put_along_axis", {ACCEPTS}, has_rank_zero("x")),
    torch_rule("empty-unchecked", "put_along_axis index_get index_put index_reduce", {ACCEPTS}, is_invalid_and_empty),
    torch_rule("rank-0", "index_select index_add index_reduce index_fill_grad", {REFUSES}, has_rank_zero("x")),
    torch_rule("rank-0", "index_select", {DIFFERS}, has_rank_zero("x")),
    torch_rule("broadcast-value", "index_copy index_add index_reduce", {REFUSES}, value_broadcasts),
    torch_rule("broadcast-value", "slice_scatter select_scatter diagonal_scatter", {REFUSES}, scatter_op_broadcasts),
    torch_rule("byte-mask", "masked_scatter masked_fill masked_select masked_scatter_grad", {REFUSES}, has_byte_mask),
    torch_rule("growing-value", "masked_fill", {ACCEPTS, DIFFERS}, value_would_grow_result),
    torch_rule("dropped-value", SLICES, {ACCEPTS}, assignment_drops_value),
    torch_rule("bad-axes", SLICES, {ACCEPTS}, refused_for("repeated axis")),
    torch_rule(
        "empty-unchecked",
        "index_fill index_select index_copy index_add index_fill_grad",
        {ACCEPTS},
        has_bad_index_on_empty,
    ),
    torch_rule("scalar-range", SCALARS, {ACCEPTS}, scalar_wraps_or_overflows),
    torch_rule("inexact-scalar", SCALARS, {ACCEPTS}, refused_for("scalar is inexact")),
    torch_rule("bad-parameter", "normal log_normal", {ACCEPTS}, gaussian_is_unchecked),
    paddle_rule(
        "element-types",
        f"{RANDOM} masked_scatter diagonal_scatter index_select index_add {ELEMENTWISE} nonzero",
        {REFUSES},
        says("is not registered"),
    ),
    paddle_rule("negative-axis", "slice_scatter", {REFUSES, DIFFERS, *UNCHECKED}, has_negative_axis),
    paddle_rule("rank-0", "index_fill index_select index_add", {REFUSES}, has_rank_zero("x", "index")),
    paddle_rule("rank-0", "slice_scatter nonzero", {REFUSES}, has_rank_zero("x")),
    paddle_rule("broadcast-value", "index_add select_scatter diagonal_scatter", {REFUSES}, value_broadcasts),
    paddle_rule("broadcast-value", "masked_fill slice_scatter", {REFUSES}, value_has_surplus_axes),
    paddle_rule("byte-mask", "masked_scatter masked_select", {REFUSES}, has_byte_mask),
    paddle_rule("growing-mask", "masked_scatter masked_fill", UNCHECKED, refused_for("mask would grow x")),
    paddle_rule("too-few-values", "masked_scatter", UNCHECKED, lacks_one_value),
    paddle_rule("dropped-value", "slice_scatter", {ACCEPTS}, refused_for("value dropped")),
    paddle_rule(
        "bad-axes", "slice_scatter", UNCHECKED, refused_for("repeated axis", "list lengths", "axis out of range")
    ),
    paddle_rule("bad-axes", "select_scatter", UNCHECKED, refused_for("axis out of range")),
    paddle_rule("bad-index", "index_fill select_scatter", UNCHECKED, refused_for("index out of range")),
    paddle_rule("bad-index", "index_fill index_select", UNCHECKED, refused_for("index rank")),
    paddle_rule("bad-index", ELEMENTWISE, UNCHECKED, refused_for("index out of range", "index rank", "index shape")),
    paddle_rule("index-rank", "index_select", {REFUSES, DIFFERS}, lambda c: c["index"].ndim > 1),
    paddle_rule("bad-index", "index_add", UNCHECKED, refused_for("value shape")),
    paddle_rule(
        "empty-unchecked",
        f"masked_fill slice_scatter index_select index_add {ELEMENTWISE}",
        {ACCEPTS},
        is_invalid_and_empty,
    ),
    paddle_rule("empty-valid", "masked_scatter", {REFUSES, CRASHES}, has_empty("x", "value")),
    paddle_rule("empty-valid", "slice_scatter", {REFUSES}, has_empty("value")),
    paddle_rule("empty-valid", "diagonal_scatter", {CRASHES}, has_empty("x")),
    paddle_rule("far-offset", "diagonal_scatter", {REFUSES}, offset_is_past_edge),
    paddle_rule("scalar-range", SCALARS, {ACCEPTS}, refused_for("scalar out of range")),
    paddle_rule("inexact-scalar", SCALARS, {ACCEPTS}, refused_for("scalar is inexact")),
    paddle_rule("negative-index", f"index_select index_add {ELEMENTWISE}", {ACCEPTS}, refused_for("negative index")),
    paddle_rule("nan-bits", SCALARS, {DIFFERS}, only_scalar_nan_differs),
    paddle_rule("bad-parameter", RANDOM, {ACCEPTS}, refused_for("parameter value")),
    paddle_rule("equal-bounds", "uniform", {REFUSES}, lambda c: c["low"] == c["high"]),
    paddle_rule("vector-parameters", "normal log_normal", {REFUSES}, parameters_are_vectors),
]


def find(peer, call):
    """The name of the first rule that explains the call, or None."""
    if call.disagreement == REFUSES and call.expected.error is not None:
        return None  # Both the model and the peer refuse, so strew is at fault.
    candidates = (r for r in RULES if r.peer == peer and call.op in r.ops and call.disagreement in r.ways)
    return next((rule.name for rule in candidates if rule.applies(call)), None)
