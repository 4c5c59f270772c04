"""Runs one generated call through strew, the NumPy model and the peers.

strew must always agree with the model. A peer may disagree only under a rule of differences.py.
"""

import functools

import differences
import numpy as np
import torch
from arrays import as_numpy_view, from_torch, with_random_layout
from bridge import StrewError
from generate import Generate
from model import Refused
from outcome import CRASHED, Outcome, describe


def as_tensors(rng, arguments):
    return {name: with_random_layout(rng, a) if isinstance(a, np.ndarray) else a for name, a in arguments.items()}


def storage_bytes(tensors):
    storages = [t.untyped_storage() for t in tensors.values() if isinstance(t, torch.Tensor)]
    return [torch.empty(0, dtype=torch.uint8).set_(storage).numpy().tobytes() for storage in storages]


def run_strew(strew, op, in_place, dtype, arguments, rng):
    """Also returns whether all memory but that of a result is as it was."""
    tensors = as_tensors(rng, arguments)
    before = storage_bytes(tensors)
    try:
        outcome = Outcome(op.strew(strew, in_place, dtype, **tensors))
        if in_place:
            as_numpy_view(tensors["x"])[...] = arguments["x"]
    except StrewError as error:
        outcome = Outcome(error=str(error))
    return outcome, storage_bytes(tensors) == before


def run_model(op, in_place, arguments):
    try:
        return Outcome(op.model(in_place, **arguments))
    except Refused as reason:
        return Outcome(error=str(reason))


def run_torch(op, in_place, arguments, rng):
    tensors = as_tensors(rng, arguments)
    try:
        result = op.torch(in_place, **tensors)
    except (RuntimeError, IndexError, ValueError) as error:
        return Outcome(error=str(error))
    return Outcome([from_torch(tensor) for tensor in (result if isinstance(result, tuple) else [result])])


def run_onnx(op, arguments):
    try:
        return Outcome([np.asarray(op.onnx(**arguments))])
    except (RuntimeError, IndexError, ValueError, TypeError, NotImplementedError) as error:
        return Outcome(error=str(error))


def check_call(op, number, rng, strew, paddle_process, tally):
    dtype = op.dtypes[number % len(op.dtypes)]
    in_place = op.has_in_place_form and rng.random() < 0.5
    arguments = op.generate(Generate(rng, dtype, in_place, special_values=not op.sums))
    ours, left_alone = run_strew(strew, op, in_place, dtype, arguments, rng)
    expected = run_model(op, in_place, arguments)

    def verdict(who, theirs):
        if ours.error is not None and theirs.error not in (None, CRASHED):
            return "both refused", None
        if ours.error is theirs.error is expected.error is None and op.agree(
            who, ours.results, theirs.results, arguments
        ):
            return "agreed", None
        rule = differences.find(who, differences.Call(op.name, in_place, dtype, arguments, expected, theirs))
        return "by rule" if rule else "failed", rule

    def judge(who, run):
        theirs = run()
        result, rule = verdict(who, theirs)
        if who == "Paddle" and result == "failed":
            paddle_process.stop()  # An earlier call may have corrupted its heap.
            theirs = run()
            result, rule = verdict(who, theirs)
        if result == "failed":
            heading = f"{op.name}{'_' * in_place}({describe(arguments)})"
            tally.fail(op.name, who, number, f"{heading}\n  strew: {ours}\n  {who}: {theirs}")
        else:
            tally.add(op.name, who, result, rule)

    if not left_alone:
        tally.fail(op.name, "NumPy", number, f"strew changed memory outside its result: {describe(arguments)}")
    judge("NumPy", lambda: expected)
    ways = {
        "PyTorch": lambda: run_torch(op, in_place, arguments, rng),
        "Paddle": lambda: paddle_process.call(functools.partial(op.paddle, in_place), arguments),
        "ONNX": lambda: run_onnx(op, arguments),
    }
    for who in op.peers:
        if op.is_for(who, **arguments) and (who != "ONNX" or expected.error is None):  # its reference checks nothing
            judge(who, ways[who])
