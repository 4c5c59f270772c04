"""Times strew on a GPU beside a device copy and PyTorch. Exits non-zero if a target is missed.

usage: compare_gpu.py LIBRARY [cpu]. With `cpu`, and a library that was built for a host system of Thrust, it only
checks the results, on small tensors.
"""

import ctypes
import math
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import torch

ON_CARD = sys.argv[2:] != ["cpu"]
SIDE = 8192 if ON_CARD else 256  # a matrix of floats is 256 MiB, far beyond the cache
ROUNDS = 10
CALLS = 20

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


def check(library: ctypes.CDLL, work: Workload) -> None:
    written = work.tensors[0]
    before = written.clone()
    work.pytorch()
    expected = written.clone()
    written.copy_(before)
    run_strew(library, work, 1)
    if work.is_random:
        found_moments, expected_moments = (torch.stack(torch.std_mean(t.float())) for t in (written, expected))
        agree = torch.allclose(found_moments, expected_moments, atol=0.03)
    else:
        agree = torch.equal(written, expected)
    if not agree:
        sys.exit(f"{work.name}: strew and PyTorch differ")


def time_all(library: ctypes.CDLL, work: Workload) -> dict[str, float]:
    """The best time of each way over interleaved rounds, by the host's clock, which also sees the waits."""
    ways = {"PyTorch": work.pytorch, **work.others}
    best = dict.fromkeys(["strew", *ways], math.inf)
    for _ in range(ROUNDS if ON_CARD else 1):
        for name in best:
            torch.cuda.synchronize() if ON_CARD else None
            start = time.perf_counter()
            if name == "strew":
                run_strew(library, work, CALLS)
            else:
                for _ in range(CALLS):
                    ways[name]()
            torch.cuda.synchronize() if ON_CARD else None
            best[name] = min(best[name], (time.perf_counter() - start) / CALLS)
    return best


def main() -> bool:
    library = ctypes.CDLL(sys.argv[1])
    torch.set_default_device("cuda" if ON_CARD else "cpu")
    print(torch.cuda.get_device_name() if ON_CARD else "On the host: the times mean nothing.", torch.__version__)
    print("\n| Workload | Microseconds | Times as fast as |\n|---|---|---|")
    missed = False
    for family in (copies, masks, samples, cache_steps):
        for work in family():
            check(library, work)
            seconds = time_all(library, work)
            own = seconds.pop("strew")
            cells = []
            for name, other in seconds.items():
                misses = ON_CARD and other / own < work.targets.get(name, 0)
                verdict = f" (**misses {work.targets[name]:.2f}**)" if misses else ""
                cells.append(f"{name} {other / own:.2f}{verdict}")
                missed |= misses
            print(f"| {work.name} | {own * 1e6:.1f} | {', '.join(cells)} |")
    return missed


if __name__ == "__main__":
    sys.exit(main())
