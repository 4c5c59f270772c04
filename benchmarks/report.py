"""The tables of ratios and goals, in Markdown, and the chart."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
from goals import AVX2, GOALS, LIBRARIES, LLAMA, NARROW, PLAIN_CALL, PUBLISHED, READ, SAME_OP, SEARCH, STANDARD, Table

Times = dict[str, dict[str, float]]  # seconds, by workload and way

PEERS = (
    "PyTorch",
    "Paddle",
    "NumPy",
    "MKL",
    LLAMA,
    "xtensor",
    STANDARD,
    SEARCH,
    "hand loop",
    PLAIN_CALL,
    "memcpy",
    READ,
    AVX2,
)
HEADINGS = {
    SAME_OP: "Its own op",
    "hand loop": "Hand loop",
    PLAIN_CALL: "Plain call",
    READ: "One read",
    STANDARD: f"`{STANDARD}`",
}
NOISE = 0.9
CLEARLY_BELOW = 0.6  # of a published ratio


def _duration(seconds: float) -> str:
    scale, unit = next(pair for pair in ((1, "s"), (1e-3, "ms"), (1e-6, "us"), (1e-9, "ns")) if seconds >= pair[0])
    return f"{seconds / scale:.3g} {unit}"


def _ratio(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.1f}" if value >= 2 else f"{value:.2f}"


def _speedups(times: dict[str, float]) -> dict[str, float]:
    """Against each peer's fastest way."""
    ways = {peer: [t for way, t in times.items() if way.split(":")[0] == peer] for peer in PEERS}
    best = {peer: min(options) for peer, options in ways.items() if options}
    if "PyTorch" in times:
        best[SAME_OP] = times["PyTorch"]
        slowdown = times.get(AVX2, times["strew"]) / times["strew"]
        best[LIBRARIES] = min(best["PyTorch"], best.get("NumPy", best["PyTorch"]))
        best[NARROW] = best[LIBRARIES] / slowdown
    return {peer: seconds / times["strew"] for peer, seconds in best.items()}


def _verdict(name: str, speedups: dict[str, float]) -> str:
    targets = next((found for start, found in GOALS.items() if name.startswith(start)), {})
    verdicts = [
        f"{target:.2g}x {way}: {'met' if speedups[way] >= target else '**missed**'}"
        for way, target in targets.items()
        if way != AVX2 or way in speedups
    ]
    rivals = [ratio for way, ratio in speedups.items() if way not in ("memcpy", READ, PLAIN_CALL, "2 threads", NARROW)]
    return "; ".join(verdicts) or ("**slower**" if min(rivals, default=1) < NOISE else "")


def _markdown(header: list[str], rows: list[list[str]]) -> str:
    return "".join("| " + " | ".join(row) + " |\n" for row in (header, ["---"] * len(header), *rows))


def _print_table(header: list[str], rows: list[list[str]]) -> None:
    if rows:
        print("\n" + _markdown(header, rows), end="")


def print_tables(times: Times, gains: dict[str, float], busy: dict[str, float]) -> None:
    columns = [PEERS[0], SAME_OP, *PEERS[1:], "2 threads"]
    rows = []
    for name, gain in gains.items():
        speedups = _speedups(times[name]) | {"2 threads": gain}
        cells = [_ratio(speedups[peer]) if peer in speedups else "" for peer in columns]
        rows.append([name, _duration(times[name]["strew"]), *cells, _verdict(name, speedups)])
    _print_table(["Workload", "strew", *columns, "Goal"], rows)
    busy_rows = [[name, _ratio(gain), "met" if gain > 1 else "**missed**"] for name, gain in busy.items()]
    _print_table(["Workload", "2 threads, with one core half busy", "Goal"], busy_rows)
    growth = []
    for name, large in times.items():
        smaller = times.get(name.replace("2^28", "2^24"))
        if name.startswith("2^28") and smaller:
            elements = 4 if "diagonal" in name else 16
            growth.append([name.split("/")[1], _ratio(large["strew"] / smaller["strew"] / elements)])
    _print_table(["Op", "Time per element written, 2^28 over 2^24"], growth)


def _section(page: str, table: Table) -> re.Match[str]:
    found = re.search(rf"^## {table.title}\n.*?(?P<table>(^\|[^\n]*\n)+)", page, re.DOTALL | re.MULTILINE)
    assert found, table.title
    return found


def publish(times: Times, gains: dict[str, float], path: Path) -> None:
    """Rewrites the page's tables."""
    page = path.read_text()
    for table in PUBLISHED:
        rows = []
        for name, words in table.rows.items():
            speedups = _speedups(times[name]) | {"2 threads": gains[name]}
            cells = [_ratio(speedups[way]) if way in speedups else "" for way in table.columns]
            rows.append([words, _duration(times[name]["strew"]), *cells])
        header = ["Work", "strew", *(HEADINGS.get(way, way) for way in table.columns)]
        start, end = _section(page, table).span("table")
        page = page[:start] + _markdown(header, rows) + page[end:]
    path.write_text(page)


def regressions(times: Times, path: Path) -> list[str]:
    """The ratios that are clearly below those on the page. Those of threads depend too much on the machine."""
    found = []
    for table in PUBLISHED:
        lines = _section(path.read_text(), table)["table"].splitlines()[2:]
        for (name, words), line in zip(table.rows.items(), lines, strict=True):
            given_words, _, *cells = (cell.strip() for cell in line.split("|")[1:-1])
            assert given_words == words, line
            speedups = _speedups(times[name]) if name in times else {}
            found += [
                f"{name}: {_ratio(speedups[way])} times as fast as {way}, but {cell} is published"
                for way, cell in zip(table.columns, cells, strict=True)
                if cell and way in speedups and speedups[way] < CLEARLY_BELOW * float(cell)
            ]
    return found


def draw_chart(times: Times, path: Path) -> None:
    rows = {name: _speedups(found) for name, found in times.items() if name.split()[0].isdigit()}
    plt.rcParams.update({"svg.hashsalt": "strew", "svg.fonttype": "none", "font.size": 9})
    plt.rcParams["figure.constrained_layout.w_pad"] = 0.2  # room for a viewer with a wider font
    figure, axes = plt.subplots(figsize=(8, 6), layout="constrained")
    for shift, peer, words, colour in (
        (-0.2, "PyTorch", "PyTorch's fastest way", "#1f6fb2"),
        (0.2, "hand loop", "a tuned hand loop", "#e69f00"),
    ):
        ratios = [speedups[peer] for speedups in rows.values()]
        places = [row + shift for row in range(len(rows))]
        bars = axes.barh(places, [r - 1 for r in ratios], 0.38, left=1, color=colour, label=f"against {words}")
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
