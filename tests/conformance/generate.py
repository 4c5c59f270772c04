"""Random arguments. Most are ordinary; some are unusual, and a few are wrong."""

import numpy as np
from arrays import random_array

INT64_MAX = 2**63 - 1


class Generate:
    def __init__(self, rng, dtype, in_place, special_values):
        self.rng, self.dtype, self.in_place, self.special_values = rng, dtype, in_place, special_values

    def chance(self, p):
        return bool(self.rng.random() < p)

    def wrong(self):
        return self.chance(0.04)

    def between(self, least, greatest):
        return int(self.rng.integers(least, greatest, endpoint=True))

    def pick(self, options):
        return options[self.between(0, len(options) - 1)]

    def shape(self, usual_least_rank=1):
        rank = self.between(0 if self.chance(0.4) else usual_least_rank, 6)
        shape = [self.between(1, 7 if rank < 4 else 3) for _ in range(rank)]
        if rank and self.chance(0.3):
            shape[self.between(0, rank - 1)] = 0 if self.chance(0.3) else self.between(8, 70)
        return tuple(shape)

    def tensor(self, shape):
        return random_array(self.rng, tuple(shape), self.dtype, self.special_values)

    def narrower(self, shape):
        """A shape that broadcasts to this one."""
        return tuple(1 if self.chance(0.3) else n for n in shape[self.between(0, len(shape)) :])

    def mismatched(self, shape):
        if not shape:
            return (2,)
        axis = self.between(0, len(shape) - 1)
        return (*shape[:axis], shape[axis] + 2, *shape[axis + 1 :])

    def mask(self, shape):
        if self.wrong():
            shape = self.mismatched(shape)
        elif self.chance(0.08):
            shape = (2, *shape) if len(shape) < 6 else shape
        elif self.chance(0.4):
            shape = self.narrower(shape)
        mask = self.rng.random(shape) < self.pick([0, 0.1, 0.5, 0.5, 0.9, 1])
        return np.asarray(mask * self.rng.integers(1, 256, shape, "uint8") if self.chance(0.06) else mask)

    def scalar(self):
        if self.chance(0.3):
            return self.pick([-1, 300, 2.75, -1e9, np.inf, np.nan, np.nan])
        return self.between(0, 1) if self.dtype == "bool" else self.between(0, 127)

    def value(self, shape, scalars=True):
        """What to write to a region of this shape."""
        if self.wrong():
            return self.tensor(self.mismatched(shape))
        if scalars and self.chance(0.15):
            return self.scalar()
        if self.chance(0.05) and len(shape) < 6:
            return self.tensor((1, *shape))
        return self.tensor(self.narrower(shape) if self.chance(0.25) else shape)

    def position(self, length):
        """An axis of a rank, or an index on an axis."""
        if length == 0 or self.wrong():
            return self.pick([length, length + 2, -length - 1])
        return self.between(-length, length - 1)

    def distinct_axes(self, rank, count):
        negative = self.pick([0, 0.6])
        axes = [axis - rank * self.chance(negative) for axis in self.rng.permutation(rank).tolist()[:count]]
        axes += [self.position(rank) for _ in range(count - len(axes))]
        if axes and self.chance(0.06):
            axes[-1] = self.pick([axes[0], rank, -rank - 1])
        return axes

    def index(self, length, often_wrong):
        shape = self.pick([(), (0,), (1,), *[(self.between(2, 8),)] * 9])
        index = np.asarray(self.rng.integers(-length if self.chance(0.3) else 0, max(length, 1), shape))
        if index.size and (self.chance(0.4) if often_wrong else self.wrong()):
            index.flat[-1] = self.pick([length, -length - 1])
        if self.chance(0.02):
            index = np.stack([index.reshape(-1)] * 2)
        return index.astype(self.pick(["int64", "int64", "int64", "int32"]))

    def range(self, length):
        """Start, end and step."""
        step = 0 if self.chance(0.015) else self.pick([1, 1, 1, 1, 2, 2, 3, 5, -1, -2])
        if self.wrong():
            return length, length + 1, 1
        if self.chance(0.15) or length == 0:
            bounds = [-INT64_MAX - 1, INT64_MAX, *(self.between(-length - 3, length + 3) for _ in range(6))]
            return self.pick(bounds), self.pick(bounds), step
        first, last = sorted(self.between(0, length - 1) for _ in range(2))
        start, end = (first, last + 1) if step >= 0 else (last, first - 1)
        start -= length * self.chance(0.3)
        if end == -1 or (end < length and self.chance(0.3)):
            end -= length
        return start, end, step
