"""The tables of ratios and targets, in Markdown, and the chart."""

from pathlib import Path

import matplotlib.pyplot as plt

Times = dict[str, dict[str, float]]  # seconds, by workload and way

# How many times as fast as another way strew must be, by the first word of the workload's name.
TARGETS: dict[str, dict[str, float]] = {
    "1": {"PyTorch": 20, "memcpy": 1 / 1.2},
    "2": {"PyTorch": 10},
    "3": {"PyTorch": 16},
    "4": {"hand loop": 0.5},
    "5": {"PyTorch": 4},
    "6": {"PyTorch": 0.95},
    "7": {"PyTorch": 0.95},
    "8": {"PyTorch": 5},
    "9": {"PyTorch": 2},
    "10": {"PyTorch": 3},
    "11": {"PyTorch": 25},
    "12": {"PyTorch": 16},
    "13": {"PyTorch": 25, "PyTorch: normal_().exp_()": 3},
    "14": {"PyTorch": 10},
    "family/masked_select": {"PyTorch": 8},
    "family/masked_fill_": {"PyTorch": 8},
    "family/normal_": {"PyTorch": 3},
    "family/uniform_": {"PyTorch": 3},
}
PEERS = ("PyTorch", "Paddle", "NumPy", "MKL", "xtensor", "hand loop")
NOISE = 0.9
TINY_CALL_ALLOWANCE = 100e-9


def _duration(seconds: float) -> str:
    scale, unit = next(pair for pair in ((1, "s"), (1e-3, "ms"), (1e-6, "us"), (1e-9, "ns")) if seconds >= pair[0])
    return f"{seconds / scale:.3g} {unit}"


def _ratio(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}" if value >= 1 else f"{value:.2f}"


def _speedups(times: dict[str, float]) -> dict[str, float]:
    """Against each peer's best way. For PyTorch, against the op of the same name."""
    best = {peer: [t for way, t in times.items() if way.split(":")[0] == peer] for peer in (*PEERS, "memcpy")}
    found = {peer: min(options) for peer, options in best.items() if options} | times
    return {way: seconds / times["strew"] for way, seconds in found.items()}


def _verdict(name: str, times: dict[str, float]) -> str:
    speedups = _speedups(times)
    targets = TARGETS.get(name.split()[0], {"PyTorch": 1} if name.startswith("family") else {})
    if targets:
        return "; ".join(
            f"{target:.2g}x {way.split(': ')[-1]}{f' ({_ratio(speedups[way])})' if ':' in way else ''}: "
            + ("met" if speedups[way] >= target else "**missed**")
            for way, target in targets.items()
        )
    best = min(seconds for way, seconds in times.items() if way != "memcpy")
    return "" if best >= NOISE * times["strew"] or times["strew"] - best <= TINY_CALL_ALLOWANCE else "**slower**"


def _print_table(header: list[str], rows: list[list[str]]) -> None:
    if rows:
        print("\n" + "\n".join("| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *rows)))


def print_tables(times: Times, gains: dict[str, float]) -> None:
    columns = [*PEERS, "memcpy"]
    rows = []
    for name, gain in gains.items():
        speedups = _speedups(times[name])
        cells = [_ratio(speedups[peer]) if peer in speedups else "" for peer in columns]
        rows.append([name, _duration(times[name]["strew"]), *cells, _ratio(gain), _verdict(name, times[name])])
    _print_table(["Workload", "strew", *columns, "2 threads", "Target"], rows)
    growth = []
    for name, large in times.items():
        smaller = times.get(name.replace("2^28", "2^24"))
        if name.startswith("2^28") and smaller:
            elements = 4 if "diagonal" in name else 16
            growth.append([name.split("/")[1], _ratio(large["strew"] / smaller["strew"] / elements)])
    _print_table(["Op", "Time per element written, 2^28 over 2^24"], growth)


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
