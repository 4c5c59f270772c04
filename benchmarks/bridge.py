"""The C++ workloads, and NumPy views of their memory."""

import ast
import ctypes
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
ROOT = Path(__file__).resolve().parent.parent

_library = ctypes.CDLL(str(ROOT / "build/release/benchmarks/libstrew_workloads.so"))
_library.workload_names.restype = _library.describe.restype = ctypes.c_char_p
_library.seconds_for.restype = ctypes.c_double
NAMES, BACKEND = ast.literal_eval(_library.workload_names().decode())


@dataclass
class Workload:
    """NumPy has no bfloat16, so such tensors are int16 here."""

    op: str
    ways: list[str]
    numbers: dict[str, Any]
    tensors: dict[str, Array]


def _view(address: int, dtype_name: str, shape: list[int], strides: list[int]) -> Array:
    dtype = np.dtype("int16" if dtype_name == "bfloat16" else dtype_name)
    span = 1 + sum((extent - 1) * stride for extent, stride in zip(shape, strides, strict=True))
    memory = (ctypes.c_char * (span * dtype.itemsize)).from_address(address)
    assert math.prod(shape) > 0
    return np.ndarray(shape, dtype, memory, strides=[stride * dtype.itemsize for stride in strides])


def _describe() -> Workload:
    op, ways, numbers, tensors = ast.literal_eval(_library.describe().decode())
    return Workload(op, ways, dict(numbers), {name: _view(*rest) for name, *rest in tensors})


def set_up(name: str) -> Workload:
    """Makes this the current workload, which frees the previous one's memory."""
    _library.set_up(NAMES.index(name))
    return _describe()


def results_of(way: str) -> list[Array]:
    """Copies of what a way writes: one tensor, or two gradients."""
    _library.run_for_result(way.encode())
    tensors = _describe().tensors
    return [tensors[name].copy() for name in ("result", "second") if name in tensors] or [tensors["x"].copy()]


def seconds_for(way: str, threads: int, calls: int) -> float:
    return float(_library.seconds_for(way.encode(), calls, threads))


def fill_candidates(tokens: Array, logits: Array) -> Callable[[], Any]:
    """A call that lists the logits as llama.cpp's samplers take them."""
    arguments = ctypes.c_void_p(tokens.ctypes.data), ctypes.c_void_p(logits.ctypes.data), ctypes.c_int64(len(logits))
    return lambda: _library.fill_candidates(*arguments)
