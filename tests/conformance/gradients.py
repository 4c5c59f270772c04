"""The gradient functions, against PyTorch's autograd in double precision."""

import model
import numpy as np
import torch
from arrays import COMPLEX, FLOATS, dtype_name, epsilon, widen
from ops import OPS, Op, common_shape, region_shape


class Gradient(Op):
    """Takes the arguments of its op, with shapes in place of the tensors."""

    dtypes = FLOATS + COMPLEX
    has_in_place_form = False
    sums = True
    peers = ("PyTorch",)
    value_name = "value"

    @property
    def op(self):
        return OPS[self.name.removesuffix("_grad")]

    def generate(self, g):
        call = self.op.generate(g)
        return dict(grad=call.pop("x"), value_shape=np.shape(call.pop(self.value_name)), **call)

    def split(self, grad, x_shape=None, value_shape=(), **others):
        """The shapes of the op's two inputs, and its other arguments."""
        return grad.shape if x_shape is None else x_shape, value_shape, others

    def model(self, in_place, grad, **arguments):
        x_shape, value_shape, others = self.split(grad, **arguments)

        def scatter(x, value):
            return self.op.model(False, x=x, **{self.value_name: value}, **others)[0]

        return model.gradients(scatter, widen(grad), x_shape, value_shape)

    def torch(self, in_place, grad, **arguments):
        x_shape, value_shape, others = self.split(grad, **arguments)
        grad = grad.to(torch.promote_types(grad.dtype, torch.float64))
        x, value = (torch.zeros(shape, dtype=grad.dtype, requires_grad=True) for shape in (x_shape, value_shape))
        assign = self.needs_assignment(grad, value_shape, others)
        result = self.op.torch(assign, x=x.clone(), **{self.value_name: value}, **others)
        return torch.autograd.grad(result, (x, value), grad, materialize_grads=True)

    def needs_assignment(self, grad, value_shape, others):
        """Whether only an assignment to a view gives autograd something to differentiate."""
        if self.op.name not in ("slice_scatter", "diagonal_scatter"):
            return False
        find_region = getattr(model, self.op.name.replace("scatter", "region"))
        # PyTorch's scatters do not broadcast, and slice_scatter has no gradient for complex numbers.
        broadcasts = tuple(value_shape) != region_shape(find_region, tuple(grad.shape), *others.values())
        return broadcasts or (grad.is_complex() and self.op.name == "slice_scatter")

    def tolerances(self, who, grad, **arguments):
        counts = self.model(False, np.ones(grad.shape), **arguments)
        magnitudes = self.model(False, np.asarray(abs(widen(grad))), **arguments)
        step = epsilon(dtype_name(grad))
        working_step = min(step, epsilon("float32"))
        return [(n > 1) * (n * working_step + step) * size for n, size in zip(counts, magnitudes, strict=True)]


class MaskedScatterGradient(Gradient, name="masked_scatter_grad"):
    def generate(self, g):
        x, mask, value = self.op.generate(g).values()
        shape = common_shape(x.shape, mask.shape)
        grad = g.tensor(g.mismatched(shape) if g.wrong() else shape)
        return dict(grad=grad, x_shape=x.shape, mask=mask, value_shape=value.shape)


class SliceScatterGradient(Gradient, name="slice_scatter_grad"):
    pass


class DiagonalScatterGradient(Gradient, name="diagonal_scatter_grad"):
    value_name = "y"


class IndexFillGradient(Gradient, name="index_fill_grad"):
    def generate(self, g):
        x, index, axis, _ = self.op.generate(g).values()
        return dict(grad=x, index=index, axis=axis)
