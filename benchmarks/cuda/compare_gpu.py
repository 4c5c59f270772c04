"""Times strew on a GPU beside a device copy and PyTorch. Exits non-zero if a target is missed.

usage: compare_gpu.py LIBRARY [cpu]. With `cpu`, and a library that was built for a host system of Thrust, it only
checks the results, on small tensors.
"""

import ctypes
import functools
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import torch
import torch.utils.deterministic

ON_CARD = sys.argv[2:] != ["cpu"]
SIDE = 8192 if ON_CARD else 256  # a matrix of floats is 256 MiB, far beyond the cache
ROUNDS = 10
CALLS = 20
SECONDS = 0.5  # that a way gets, if its rounds would take longer
DETERMINISTIC = "deterministic PyTorch"

Way = Callable[[], object]


class SharedTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("rank", ctypes.c_int64),
        ("shape", ctypes.c_int64 * 4),
        ("strides", ctypes.c_int64 * 4),
    )


@dataclass
class Workload:
    name: str
    op: str
    tensors: list[torch.Tensor]  # the first is written
    pytorch: Way
    targets: dict[str, float]  # the least time of another way over strew's
    others: dict[str, Way] = field(default_factory=dict)
    is_random: bool = False
    is_fresh: bool = False  # PyTorch's way returns a new tensor
    spread: float = 0.03  # by which the moments of a random one may differ
    defers: bool = False


def copy_of(size: int) -> Way:
    """A device copy that reads so many bytes, and writes as many."""
    source, destination = torch.empty(size, dtype=torch.uint8), torch.empty(size, dtype=torch.uint8)
    return lambda: destination.copy_(source)


def copies() -> Iterator[Workload]:
    x, value = torch.rand(SIDE, 2 * SIDE), torch.rand(SIDE, SIDE)
    part, out = x[:, :SIDE], torch.empty(SIDE, SIDE)
    copy = {"copy": copy_of(value.nbytes)}
    yield Workload("slice", "assign", [part, value], lambda: part.copy_(value), {"copy": 1 / 1.2}, copy)
    yield Workload("transpose", "assign", [part, value.T], lambda: part.copy_(value.T), {"copy": 1 / 1.5}, copy)
    yield Workload(
        "out of place",
        "copy and fill diagonal",
        [out, value],
        lambda: out.copy_(value).fill_diagonal_(3),
        {"copy": 1 / 1.2},
        copy,
    )
    rows = torch.randperm(SIDE)[: SIDE // 2]
    yield Workload("row fill", "fill rows", [x, rows], lambda: x.index_fill_(0, rows, 3), {"copy": 1 / 1.2}, copy)


def masks() -> Iterator[Workload]:
    x, value, mask = torch.rand(SIDE, SIDE), torch.rand(SIDE, SIDE), torch.rand(SIDE, SIDE) < 0.5
    value = value.flatten()[: int(mask.sum())]
    yield Workload(
        "50% mask", "masked_scatter_", [x, mask, value], lambda: x.masked_scatter_(mask, value), {"PyTorch": 2}
    )
    batch = SIDE // 512 or 1
    embeds = torch.rand(batch, 2048, 3584, dtype=torch.bfloat16)
    features = torch.rand(batch * 1296, 3584, dtype=torch.bfloat16)
    is_image = torch.zeros(batch, 2048, dtype=torch.bool)
    is_image[:, 100:1396] = True
    yield Workload(
        "image tokens",
        "image tokens",
        [embeds, is_image[..., None], features],
        lambda: embeds.masked_scatter_(is_image[..., None], features),
        {"PyTorch": 5, "row indexing": 1},
        {"row indexing": lambda: embeds.index_put_((is_image,), features), "copy": copy_of(features.nbytes)},
    )


def samples() -> Iterator[Workload]:
    flags, x = torch.empty(SIDE, 4 * SIDE, dtype=torch.bool), torch.empty(SIDE, SIDE)
    yield Workload("bernoulli_", "bernoulli_", [flags], lambda: flags.bernoulli_(0.3), {"PyTorch": 2}, is_random=True)
    yield Workload("normal_", "normal_", [x], x.normal_, {"PyTorch": 1}, is_random=True)
    yield Workload("log_normal_", "log_normal_", [x], lambda: x.log_normal_(0, 0.5), {"PyTorch": 1}, is_random=True)
    yield Workload("uniform_", "uniform_", [x], x.uniform_, {}, is_random=True)
    activations = torch.rand(SIDE, SIDE, dtype=torch.bfloat16)
    yield Workload(
        "dropout_", "dropout_", [activations], lambda: torch.dropout_(activations, 0.1, True), {}, is_random=True
    )
    weights, drawn = torch.rand(8, 151936), torch.zeros(8, 64, dtype=torch.int64)
    yield Workload(
        "multinomial, 64 without replacement",
        "multinomial",
        [drawn, weights],
        lambda: torch.multinomial(weights, 64, out=drawn),
        {},
        is_random=True,
        spread=15000,
    )


def counts() -> Iterator[Workload]:
    x, sizes, p = (torch.full((SIDE, SIDE // 4), value) for value in (0.0, 100.0, 0.4))
    for op, given, draw in (
        ("gamma_", [sizes], torch._standard_gamma),
        ("poisson_", [sizes], torch.poisson),
        ("binomial_", [sizes, p], torch.binomial),
    ):
        yield Workload(
            op, op, [x, *given], functools.partial(draw, *given), {}, is_random=True, is_fresh=True, spread=0.6
        )


def selections() -> Iterator[Workload]:
    """The scores differ, as PyTorch orders equal ones in any way."""
    for rows, length, k in ((8, 151936, 50), (4096, 64, 8)):
        scores, found = torch.rand(rows, length).argsort().float(), torch.empty(rows, k, dtype=torch.int64)
        pytorch = functools.partial(torch.topk, scores, k, out=(torch.empty(rows, k), found))
        yield Workload(f"argtopk, {k} of {length}", "argtopk", [found, scores], pytorch, {})


def elements() -> Iterator[Workload]:
    x, value = torch.rand(SIDE, SIDE // 2), torch.rand(SIDE, SIDE // 2)
    index = value.argsort(1)  # with duplicates, PyTorch's result could differ from run to run
    yield Workload(
        "take_along_axis", "take_along_axis", [x, index, value], lambda: torch.gather(value, 1, index, out=x), {}
    )
    yield Workload("put_along_axis_", "put_along_axis_", [x, index, value], lambda: x.scatter_(1, index, value), {})


def added(name: str, x: torch.Tensor, index: torch.Tensor, value: torch.Tensor, defers: bool = False) -> Workload:
    op = "index_add_ " + str(x.dtype).removeprefix("torch.")
    return Workload(name, op, [x, index, value], lambda: x.index_add_(0, index, value), {}, defers=defers)


def row_writes(count: int) -> Iterator[Workload]:
    x, rows = torch.rand(SIDE + 512, 1024, dtype=torch.bfloat16), torch.rand(count, 1024, dtype=torch.bfloat16)
    slots = torch.randperm(len(x))[:count]
    yield Workload(
        f"index_copy_, {count} rows",
        "index_copy_",
        [x, slots, rows],
        lambda: x.index_copy_(0, slots, rows),
        {},
        defers=True,
    )
    yield added(f"index_add_, {count} rows", x, slots, rows, defers=True)


def lists() -> Iterator[Workload]:
    table, embeds = torch.rand(512, 4096, dtype=torch.bfloat16), torch.empty(64, 4096, dtype=torch.bfloat16)
    tokens = torch.randint(512, (64,))
    yield Workload(
        "index_select, 64 rows",
        "index_select",
        [embeds, tokens, table],
        lambda: torch.index_select(table, 0, tokens, out=embeds),
        {},
    )
    for count in (64, 256, 257):
        yield from row_writes(count)
    # Sums of ones are exact in any order.
    yield added(
        "index_add_, 4,096 rows to one",
        torch.zeros(4096, 16),
        torch.zeros(4096, dtype=torch.int64),
        torch.ones(4096, 16),
    )
    bins = torch.randint(16, (32 * SIDE,))
    for name, dtype in (("float", torch.float32), ("integer", torch.int32)):
        yield added(
            f"{name} histogram", torch.zeros(16, dtype=dtype), bins, torch.ones(1, dtype=dtype).expand(len(bins))
        )


def cache_steps() -> Iterator[Workload]:
    cache, keys = torch.zeros(1, 8, 4096, 128, dtype=torch.bfloat16), torch.rand(1, 8, 1, 128, dtype=torch.bfloat16)
    slot, part = torch.tensor([7]), cache[:, :, 7:8]
    yield Workload("cache step, host position", "step at a position", [cache, keys], lambda: part.copy_(keys), {})
    yield Workload(
        "cache step, device index",
        "step at an index",
        [cache, keys, slot],
        lambda: cache.index_copy_(2, slot, keys),
        {},
        defers=True,
    )


def run_strew(library: ctypes.CDLL, work: Workload, calls: int) -> None:
    shared = [SharedTensor(t.data_ptr(), t.dim(), tuple(t.shape), tuple(t.stride())) for t in work.tensors]
    library.run(work.op.encode(), (SharedTensor * len(shared))(*shared), calls, ctypes.c_bool(work.defers))


def check(library: ctypes.CDLL, work: Workload) -> bool:
    written = work.tensors[0]
    before = written.clone()
    made = work.pytorch()
    expected = made if work.is_fresh and isinstance(made, torch.Tensor) else written.clone()
    written.copy_(before)
    run_strew(library, work, 1)
    if not work.is_random:
        return bool(torch.equal(written, expected))
    found_moments, expected_moments = (torch.stack(torch.std_mean(t.float())) for t in (written, expected))
    return bool(torch.allclose(found_moments, expected_moments, atol=work.spread))


def seconds_of(library: ctypes.CDLL, work: Workload, name: str, calls: int) -> float:
    """The time of a call by the host's clock, which also sees the waits."""
    torch.use_deterministic_algorithms(name == DETERMINISTIC)
    torch.cuda.synchronize() if ON_CARD else None
    start = time.perf_counter()
    if name == "strew":
        run_strew(library, work, calls)
    else:
        way = work.others.get(name, work.pytorch)
        for _ in range(calls):
            way()
    torch.cuda.synchronize() if ON_CARD else None
    seconds = (time.perf_counter() - start) / calls
    torch.use_deterministic_algorithms(False)
    return seconds


def time_all(library: ctypes.CDLL, work: Workload) -> dict[str, float]:
    """The best time of each way over interleaved rounds."""
    best = {}
    for name in ("strew", "PyTorch", DETERMINISTIC, *work.others):
        try:
            best[name] = min(seconds_of(library, work, name, 1) for _ in range(2))
        except RuntimeError as error:  # PyTorch has no deterministic form of some ops
            torch.use_deterministic_algorithms(False)
            print(f"skipped: {name} on {work.name}: {str(error).splitlines()[0]}", file=sys.stderr)
    calls = {name: max(1, min(CALLS, int(SECONDS / ROUNDS / seconds))) for name, seconds in best.items()}
    for _ in range(ROUNDS if ON_CARD else 0):
        for name in best:
            best[name] = min(best[name], seconds_of(library, work, name, calls[name]))
    return best


def main() -> bool:
    library = ctypes.CDLL(sys.argv[1])
    torch.set_default_device("cuda" if ON_CARD else "cpu")
    torch.utils.deterministic.fill_uninitialized_memory = False  # which would only slow PyTorch down
    print(torch.cuda.get_device_name() if ON_CARD else "On the host: the times mean nothing.", torch.__version__)
    print("\n| Workload | Microseconds | Times as fast as |\n|---|---|---|")
    missed = False
    for family in (copies, masks, samples, counts, selections, elements, lists, cache_steps):
        for work in family():
            if not check(library, work):
                print(f"| {work.name} | | **strew and PyTorch differ** |")
                missed = True
                continue
            seconds = time_all(library, work)
            own = seconds.pop("strew")
            targets = {DETERMINISTIC: 0.97, **work.targets}  # a tie, within the noise
            cells = []
            for name, other in seconds.items():
                misses = ON_CARD and other / own < targets.get(name, 0)
                verdict = f" (**misses {targets[name]:.2f}**)" if misses else ""
                cells.append(f"{name} {other / own:.2f}{verdict}")
                missed |= misses
            print(f"| {work.name} | {own * 1e6:.1f} | {', '.join(cells)} |", flush=True)
    return missed


if __name__ == "__main__":
    sys.exit(main())
