"""The random ops. Each library has its own stream, so samples are compared in distribution."""

import model
import numpy as np
import paddle
import torch
from arrays import FLOATS, REALS, convert, dtype_name, widen
from ops import Op
from scipy import stats

SIGNIFICANCE = 1e-8


def is_tensor(value):
    return hasattr(value, "shape")


def as_doubles(parameters):
    return [widen(np.asarray(p)) for p in parameters.values()]


class Distribution(Op):
    """The arguments are x, which out of place gives only the shape and type, a seed, and the parameters."""

    dtypes = FLOATS

    def generate(self, g):
        shape = g.shape()
        if g.chance(0.5):
            shape = (*shape[:5], 20_000 // max(int(np.prod(shape[:5])), 1) + 1)
        parameters = self.parameters(g, shape)
        if not g.in_place and any(map(is_tensor, parameters.values())):
            shape = np.broadcast_shapes(*map(np.shape, parameters.values()))
        return dict(x=convert(np.zeros(shape), g.dtype), seed=g.between(1, 2**31 - 1), **parameters)

    def parameter(self, g, shape, least, greatest, bad_values, dtype):
        if g.chance(0.7):
            return g.pick(bad_values) if g.chance(0.08) else float(g.rng.uniform(least, greatest))
        shape = g.mismatched(shape) if g.in_place and g.wrong() else g.pick([shape, g.narrower(shape)])
        values = np.asarray(g.rng.uniform(least, greatest, shape))
        if values.size and g.wrong():
            values.flat[-1] = g.pick(bad_values)
        return convert(values, dtype)

    def strew(self, library, in_place, dtype, x, seed, **parameters):
        library.seed(seed)
        return library.call(self.name, in_place, dtype, [x if in_place else tuple(x.shape), *parameters.values()])

    def model(self, in_place, x, seed, **parameters):
        values = as_doubles(parameters)
        model.require(all(model.broadcasts(p.shape, x.shape) for p in values), "parameter shape")
        model.require(all(np.isfinite(p).all() for p in values) and np.all(self.allows(*values)), "parameter value")
        return [convert(self.sample(np.random.default_rng(seed), x.shape, *values), dtype_name(x))]

    def torch(self, in_place, x, seed, **parameters):
        torch.manual_seed(seed)
        return self.method(True, x)(*parameters.values())

    def agree(self, who, ours, theirs, arguments):
        (a,), (b,), (_, _, *parameters) = ours, theirs, arguments.items()
        if (a.dtype, a.shape) != (b.dtype, b.shape) or a.size == 0:
            return (a.dtype, a.shape) == (b.dtype, b.shape)
        a, b = (self.standardize(widen(samples), *as_doubles(dict(parameters))).reshape(-1) for samples in (a, b))
        return a.size == 1 or stats.ks_2samp(a, b, method="exact" if a.size < 200 else "asymp").pvalue > SIGNIFICANCE


class Bernoulli(Distribution, name="bernoulli"):
    dtypes = REALS

    def parameters(self, g, shape):
        if g.chance(0.1):
            return dict(p=g.pick([0.0, 1.0]))
        return dict(p=self.parameter(g, shape, 0, 1, [-0.25, 1.5, np.nan], g.pick(FLOATS)))

    def allows(self, p):
        return (p >= 0) & (p <= 1)

    def sample(self, rng, shape, p):
        return rng.random(shape) < p

    def standardize(self, samples, p):
        return samples - p

    def paddle(self, in_place, x, seed, p):
        paddle.seed(seed)
        if in_place:
            return paddle.bernoulli_(x, p)
        return paddle.bernoulli(p if is_tensor(p) else paddle.full(x.shape, p, "float64")).astype(x.dtype)


class Normal(Distribution, name="normal"):
    def parameters(self, g, shape):
        mean = self.parameter(g, shape, -2, 2, [np.inf, np.nan], g.dtype)
        return dict(mean=mean, std=self.parameter(g, shape, 0.25, 1.5, [-1.0, 0.0, np.inf], g.dtype))

    def allows(self, mean, std):
        return std >= 0

    def sample(self, rng, shape, mean, std):
        return mean + std * rng.standard_normal(shape)

    def standardize(self, samples, mean, std):
        # Rounding hides whether a library passes a scalar mean through float.
        return np.round((samples - mean) / np.where(std == 0, 1, std), 5)

    def from_normal(self, samples):
        return samples

    def torch(self, in_place, x, seed, mean, std):
        if not is_tensor(mean) and not is_tensor(std):
            return super().torch(in_place, x, seed, mean=mean, std=std)
        torch.manual_seed(seed)
        return self.from_normal(torch.normal(*(p.expand(x.shape) if is_tensor(p) else p for p in (mean, std))))

    def paddle(self, in_place, x, seed, mean, std):
        paddle.seed(seed)
        if in_place and not is_tensor(mean) and not is_tensor(std):
            return self.method(True, x)(mean, std)
        paddle.set_default_dtype(str(x.dtype).removeprefix("paddle."))
        try:
            mean, std = (p.broadcast_to(x.shape) if is_tensor(p) else p for p in (mean, std))
            return getattr(paddle, self.name)(mean, std, None if is_tensor(mean) or is_tensor(std) else x.shape)
        finally:
            paddle.set_default_dtype("float32")


class LogNormal(Normal, name="log_normal"):
    def allows(self, mean, std):
        return std > 0

    def sample(self, rng, shape, mean, std):
        return np.exp(super().sample(rng, shape, mean, std))

    def standardize(self, samples, mean, std):
        return super().standardize(np.log(samples), mean, std)

    def from_normal(self, samples):
        return samples.exp()


class Uniform(Distribution, name="uniform"):
    def parameters(self, g, shape):
        low = g.pick([0.0, g.between(-16, 16) / 4])
        return dict(low=low, high=low + (g.pick([-1, 0, np.inf, np.nan]) if g.chance(0.15) else g.between(4, 20) / 2))

    def allows(self, low, high):
        return low <= high

    def sample(self, rng, shape, low, high):
        return rng.uniform(low, high, shape)

    def standardize(self, samples, low, high):
        return samples

    def paddle(self, in_place, x, seed, low, high):
        paddle.seed(seed)
        return x.uniform_(low, high) if in_place else paddle.uniform(x.shape, x.dtype, low, high)
