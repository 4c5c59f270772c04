"""Times strew beside its peers in one process, on the same data, and reports the ratios.

usage: compare.py [pattern | --publish]. It prints each workload's goals, and fails only if a ratio is clearly below
the one in docs/performance.md. --publish times the rows of that page, and rewrites its tables and docs/speed.svg.
"""

import os

# Read when the peers load.
os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", GLOG_minloglevel="2")

import functools
import math
import re
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import bridge
import goals
import llm_peers
import numpy as np
import peers
import report
import token_peers
from bridge import Array

Timer = Callable[[int], float]  # seconds for a number of calls
RANDOM_OPS = (
    "bernoulli_",
    "log_normal_",
    "log_normal",
    "normal_",
    "uniform_",
    "beta_",
    "dirichlet_",
    *peers.OTHER_RANDOM_OPS,
)
HALF_BUSY = """
import time
while True:
    end = time.monotonic() + 0.001
    while time.monotonic() < end:
        pass
    time.sleep(0.001)
"""


def python_timer(way: Callable[[], Any], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        way()
    return time.perf_counter() - start


def best_times(timers: dict[str, Timer]) -> dict[str, float]:
    """The best time per call over 25 interleaved rounds, each a warm-up call and a batch of 2 ms or more.

    A way that has used half a second stops after its third round.
    """
    best = {name: timer(1) for name, timer in timers.items()}
    spent = dict.fromkeys(timers, 0.0)
    for round_number in range(25):
        for name, timer in timers.items():
            if round_number < 3 or spent[name] < 0.5:
                calls = math.ceil(0.002 / best[name])
                warm_up, batch = timer(1), timer(calls)
                best[name] = min(best[name], batch / calls)
                spent[name] += warm_up + batch
    return best


def agree(op: str, found: Array, expected: Array) -> bool:
    """Moved values are equal. Samples have the same mean and spread, within 6 standard errors."""
    if op in ("index_fill_grad", "index_reduce_", "softmax"):  # sums, in an order of the peer's own
        return bool(np.allclose(found, expected, rtol=1e-4, atol=1e-12))
    if op not in RANDOM_OPS:
        return bool(np.array_equal(found, expected))
    samples = [((a.astype(np.int32) << 16).view(np.float32) if a.dtype == np.int16 else a) for a in (found, expected)]
    a, b = (np.log(s, dtype=float) if op.startswith("log") else s.astype(float) for s in samples)
    margin = 6 * max(a.std(), b.std()) * math.sqrt(2 / a.size) + 0.01
    return bool(a.size == b.size and abs(a.mean() - b.mean()) < margin and abs(a.std() - b.std()) < margin)


def measure(name: str) -> dict[str, float]:
    w = bridge.set_up(name)
    if name.startswith("2^28"):
        return best_times({"strew": functools.partial(bridge.seconds_for, "strew", 1)})
    x = w.tensors["x"]
    original = x.copy()
    if name.endswith("a model's"):
        w.tensors["logits"][...] = llm_peers.model_logits()[9]
    ways = token_peers.ways(w) if w.op in token_peers.OPS else peers.all_ways(w)
    expected = bridge.results_of("strew")
    timers: dict[str, Timer] = {}
    for way in [*w.ways, *ways]:
        if way == goals.AVX2 and w.op not in (*RANDOM_OPS, *token_peers.OPS):  # the other kernels are the same
            continue
        x[...] = original
        try:
            found = peers.as_arrays(ways[way]()) if way in ways else bridge.results_of(way)
        except (RuntimeError, TypeError, NotImplementedError, ValueError):
            if not way.startswith("Paddle"):  # which lacks kernels for many element types
                raise
            continue
        # tests/conformance compares the laws of a token.
        has_same_result = way not in ("memcpy", goals.READ) and not way.endswith("other input") and "token/" not in name
        if has_same_result and not all(agree(w.op, *pair) for pair in zip(found, expected, strict=True)):
            sys.exit(f"{name}: {way} disagrees with strew")
        timers[way] = (
            functools.partial(python_timer, ways[way]) if way in ways else functools.partial(bridge.seconds_for, way, 1)
        )
    return best_times(timers)


def two_thread_gain(name: str) -> float:
    bridge.set_up(name)
    times = best_times({str(n): functools.partial(bridge.seconds_for, "strew", n) for n in (1, 2)})
    return times["1"] / times["2"]


def gain_beside_a_busy_core(name: str) -> float:
    """Two threads against one, while another process takes half of one core. Mean times, as the best would hide it."""
    bridge.set_up(name)
    with subprocess.Popen([sys.executable, "-c", HALF_BUSY]) as rival:
        try:
            os.sched_setaffinity(rival.pid, {max(os.sched_getaffinity(0))})
            rounds = [[bridge.seconds_for("strew", threads, 10) for threads in (1, 2)] for _ in range(20)]
        finally:
            rival.kill()
    return sum(one for one, _ in rounds) / sum(two for _, two in rounds)


def main() -> bool:
    pattern = sys.argv[1] if len(sys.argv) > 1 else ""
    publishes = pattern == "--publish"
    shown = {name for table in goals.PUBLISHED for name in table.rows}
    names = [n for n in bridge.NAMES if (n in shown or n.split()[0].isdigit() if publishes else re.search(pattern, n))]
    times = {}
    for name in names:
        print(name, file=sys.stderr, flush=True)
        times[name] = measure(name)
    # Last, because idle OpenMP threads spin for a while.
    gains = {name: two_thread_gain(name) for name in names if not name.startswith("2^28")}
    print(f"\nBackend {bridge.BACKEND}; {peers.versions()}")
    busy = {name: gain_beside_a_busy_core(name) for name in names if name.startswith(goals.BUSY_CORE_ROWS)}
    report.print_tables(times, gains, busy)
    page = bridge.ROOT / "docs/performance.md"
    if publishes:
        report.publish(times, gains, page)
        report.draw_chart(times, bridge.ROOT / "docs/speed.svg")
    regressions = report.regressions(times, page)
    print("", *regressions, sep="\n")
    return bool(regressions)


if __name__ == "__main__":
    sys.exit(main())
