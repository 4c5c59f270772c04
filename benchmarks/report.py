"""The tables of ratios and targets, in Markdown, and the chart."""

from pathlib import Path

import matplotlib.pyplot as plt

Times = dict[str, dict[str, float]]  # seconds, by workload and way

AVX2 = "strew on AVX2"
SAME_OP = "PyTorch's own op"
NARROW = "PyTorch and NumPy, with strew on AVX2"

# How many times as fast as another way strew must be, by the start of the workload's name. A peer's name stands for
# its fastest way.
TARGETS: dict[str, dict[str, float]] = {
    "1 ": {SAME_OP: 20, "memcpy": 1 / 1.2},
    "2 ": {SAME_OP: 10},
    "3 ": {SAME_OP: 16},
    "4 ": {"hand loop": 0.5},
    "5 ": {"PyTorch": 4},
    "6 ": {"PyTorch": 0.95},
    "7 ": {"PyTorch": 0.95},
    "8 ": {SAME_OP: 5},
    "9 ": {"PyTorch": 2},
    "10 ": {"PyTorch": 3},
    "11 ": {SAME_OP: 25, AVX2: 1.4},
    "12 ": {SAME_OP: 16, AVX2: 1.6},
    "13 ": {SAME_OP: 25, "PyTorch": 3, AVX2: 1.8},
    "14 ": {SAME_OP: 10, AVX2: 1.8},
    "call/float features": {"memcpy": 1 / 1.3},
    "call/mask from": {"ready mask": 0.5},
    "call/index_add_ of weighted": {"hand loop": 1 / 1.25},
    "call/bfloat16 histogram": {"hand loop": 1 / 3},
    "call/float histogram": {"hand loop": 0.5},
    "call/batched transposes": {"hand loop": 1 / 1.5},
    "call/index_add_ to one": {"hand loop": 1 / 1.5},
    "call/transposed 16-byte": {"PyTorch": 1},
    "call/sliding window": {"hand loop": 1 / 1.5},
    "call/beam reorder": {"hand loop": 1 / 3},
    "indexed/last axis": {"PyTorch": 0.9},
    "indexed/first axis": {"PyTorch": 1.3},
    "indexed/graph": {"PyTorch": 3, "2 threads": 1.4},
    "indexed/index_get": {SAME_OP: 2},
    "indexed/index_put_ assign": {SAME_OP: 1.5},
    "indexed/index_put_ add": {SAME_OP: 2.5},
    "indexed/nonzero": {"PyTorch": 5, "NumPy": 1},
    "indexed/tensor_scatter_": {"hand loop": 0.5},
    "random/randint_": {NARROW: 2.5},
    "random/exponential_": {NARROW: 3},
    "random/truncated_normal_": {NARROW: 10},
    "random/dropout": {NARROW: 10},
    "random/multinomial": {NARROW: 2},
    "random/randperm_": {NARROW: 2},
    "random/column shard": {"dense draw": 1 / 6},
    "random/bit_generator": {"hand loop": 1},
    "random/torch_generator": {SAME_OP: 0.9},
    "family/masked_select": {SAME_OP: 8},
    "family/masked_fill_": {SAME_OP: 8},
    "family/normal_": {"PyTorch": 3, AVX2: 1.7},
    "family/uniform_": {"PyTorch": 3, AVX2: 1.7},
    "family/": {"PyTorch": 1},
}
BUSY_CORE_ROWS = ("14 ", "5 ")
PEERS = ("PyTorch", "Paddle", "NumPy", "MKL", "xtensor", "hand loop", "ready mask", "dense draw", "memcpy", AVX2)
NOISE = 0.9


def _duration(seconds: float) -> str:
    scale, unit = next(pair for pair in ((1, "s"), (1e-3, "ms"), (1e-6, "us"), (1e-9, "ns")) if seconds >= pair[0])
    return f"{seconds / scale:.3g} {unit}"


def _ratio(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}" if value >= 1 else f"{value:.2f}"


def _speedups(times: dict[str, float]) -> dict[str, float]:
    """Against each peer's fastest way."""
    ways = {peer: [t for way, t in times.items() if way.split(":")[0] == peer] for peer in PEERS}
    best = {peer: min(options) for peer, options in ways.items() if options}
    if "PyTorch" in times:
        best[SAME_OP] = times["PyTorch"]
        slowdown = times.get(AVX2, times["strew"]) / times["strew"]
        best[NARROW] = min(best["PyTorch"], best.get("NumPy", best["PyTorch"])) / slowdown
    return {peer: seconds / times["strew"] for peer, seconds in best.items()}


def _verdict(name: str, speedups: dict[str, float]) -> str:
    targets = next((found for start, found in TARGETS.items() if name.startswith(start)), {})
    verdicts = [
        f"{target:.2g}x {way}: {'met' if speedups[way] >= target else '**missed**'}"
        for way, target in targets.items()
        if way != AVX2 or way in speedups
    ]
    rivals = [
        ratio
        for way, ratio in speedups.items()
        if way not in ("memcpy", "ready mask", "dense draw", "2 threads", NARROW)
    ]
    return "; ".join(verdicts) or ("**slower**" if min(rivals, default=1) < NOISE else "")


def _print_table(header: list[str], rows: list[list[str]]) -> None:
    if rows:
        print("\n" + "\n".join("| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *rows)))


def print_tables(times: Times, gains: dict[str, float], busy: dict[str, float]) -> bool:
    """Returns whether a target was missed."""
    columns = [PEERS[0], SAME_OP, *PEERS[1:], "2 threads"]
    rows = []
    for name, gain in gains.items():
        speedups = _speedups(times[name]) | {"2 threads": gain}
        cells = [_ratio(speedups[peer]) if peer in speedups else "" for peer in columns]
        rows.append([name, _duration(times[name]["strew"]), *cells, _verdict(name, speedups)])
    _print_table(["Workload", "strew", *columns, "Target"], rows)
    busy_rows = [[name, _ratio(gain), "met" if gain > 1 else "**missed**"] for name, gain in busy.items()]
    _print_table(["Workload", "2 threads, with one core half busy", "Target"], busy_rows)
    growth = []
    for name, large in times.items():
        smaller = times.get(name.replace("2^28", "2^24"))
        if name.startswith("2^28") and smaller:
            elements = 4 if "diagonal" in name else 16
            growth.append([name.split("/")[1], _ratio(large["strew"] / smaller["strew"] / elements)])
    _print_table(["Op", "Time per element written, 2^28 over 2^24"], growth)
    return any("missed" in row[-1] for row in (*rows, *busy_rows))


def draw_chart(times: Times, path: Path) -> None:
    rows = {name: _speedups(found) for name, found in times.items() if name.split()[0].isdigit()}
    plt.rcParams.update({"svg.hashsalt": "strew", "svg.fonttype": "none", "font.size": 9})
    plt.rcParams["figure.constrained_layout.w_pad"] = 0.2  # room for a viewer with a wider font
    figure, axes = plt.subplots(figsize=(8, 6), layout="constrained")
    for shift, peer, colour in ((-0.2, "PyTorch", "#1f6fb2"), (0.2, "hand loop", "#e69f00")):
        ratios = [speedups[peer] for speedups in rows.values()]
        places = [row + shift for row in range(len(rows))]
        bars = axes.barh(places, [r - 1 for r in ratios], 0.38, left=1, color=colour, label=f"against {peer}")
        axes.bar_label(bars, [f"{r:.0f}x" if r >= 10 else f"{r:.1f}x" for r in ratios], padding=3, fontsize=8)
    axes.set_xscale("log")
    axes.set_xticks(ticks := [0.5, 1, 2, 5, 10, 20, 50], [f"{tick:g}x" for tick in ticks])
    axes.minorticks_off()
    axes.set_xlim(0.35, 100)
    axes.set_yticks(range(len(rows)), [name.split(maxsplit=1)[1] for name in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title("How many times as fast strew is, on one thread", loc="left")
    axes.legend(frameon=False, loc="center right")
    figure.savefig(path, metadata={"Date": None})
