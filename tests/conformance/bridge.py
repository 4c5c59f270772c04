"""Calls strew on PyTorch tensors, through DLPack. bridge.hpp is the other side."""

import ctypes
import math
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int64, c_size_t, c_uint64, c_void_p

import numpy as np
import torch
from arrays import from_torch, numpy_dtype


class Argument(ctypes.Structure):
    _fields_ = [("tensor", c_void_p), ("integers", POINTER(c_int64)), ("count", c_size_t), ("real", c_double)]


Receiver = ctypes.CFUNCTYPE(None, c_void_p, POINTER(c_int64), c_size_t)
capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


class StrewError(Exception):
    pass


def as_argument(value):
    if isinstance(value, torch.Tensor):
        capsule = torch.utils.dlpack.to_dlpack(value)
        argument = Argument(tensor=capsule_pointer(capsule, b"dltensor"))
        argument.owner = capsule
        return argument
    integers = value if isinstance(value, list | tuple) else [value] if isinstance(value, int) else []
    real = value if isinstance(value, int | float) else 0
    return Argument(None, (c_int64 * len(integers))(*integers), len(integers), real)


class Strew:
    def __init__(self, path):
        self.library = ctypes.CDLL(path)
        self.library.strew_seed.argtypes = [c_uint64, c_bool]
        self.library.strew_seed.restype = None
        self.library.strew_call.argtypes = [c_char_p, c_bool, c_char_p, POINTER(Argument), Receiver]
        self.library.strew_call.restype = c_char_p

    def seed(self, seed, like_torch=False):
        self.library.strew_seed(seed, like_torch)

    def call(self, op, in_place, dtype, values, result_dtype=None):
        """Returns the list of results, as arrays."""
        results = []

        def receive(data, shape, rank):
            shape, element = shape[:rank] if rank else [], numpy_dtype(result_dtype or dtype)
            results.append(
                np.frombuffer(ctypes.string_at(data, math.prod(shape) * element.itemsize), element).reshape(shape)
            )

        arguments = [as_argument(value) for value in values]
        array = (Argument * len(arguments))(*arguments)
        message = self.library.strew_call(op.encode(), in_place, dtype.encode(), array, Receiver(receive))
        if message is not None:
            raise StrewError(message.decode())
        return [from_torch(values[0])] if in_place else results
