"""The results as a Markdown table and a chart."""

from matplotlib.figure import Figure


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def line(result):
    target = (
        f"{result.times_peer}×" if result.times_peer else duration(result.at_most) if result.at_most else ""
    )
    cells = [
        result.work,
        result.interface,
        duration(result.seconds),
        f"{float(f'{result.count / result.seconds:.3g}'):,.0f}" if result.count > 1 else "",
        f"{result.ratio:.1f}× {result.peer}" if result.ratio else "",
        f"{target}, **missed**" if result.met is False else target,
    ]
    return f"| {' | '.join(cells)} |"


def write_report(results, folder):
    folder.mkdir(parents=True, exist_ok=True)
    header = [
        "| Work | Through | Time | Per second | Against a peer | Target |",
        "| --- | --- | --: | --: | --: | --: |",
    ]
    (folder / "speed.md").write_text("\n".join([*header, *map(line, results)]) + "\n", encoding="utf-8")

    chart([result for result in reversed(results) if result.ratio]).savefig(folder / "speed.png", dpi=110)


def label(result):
    through = "" if result.interface == "Python" else f", {result.interface.lower()}"
    return f"{result.work.removeprefix('HPO: ')}{through} ({result.peer})"


def chart(raced):
    """Bars start at 1×, so work that a peer does faster points left."""
    ratios = [result.ratio for result in raced]
    figure = Figure(figsize=(10, 0.32 * len(raced) + 0.9), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        range(len(raced)),
        [ratio - 1 for ratio in ratios],
        left=1,
        tick_label=[label(result) for result in raced],
        color=["#2a6f97" if ratio >= 1 else "#c8553d" for ratio in ratios],
    )
    axes.bar_label(bars, [f"{ratio:.1f}×" for ratio in ratios], padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(
        xscale="log",
        xlabel="times as fast as the peer",
        xlim=(min([1, *ratios]) / 3, max([1, *ratios]) * 4),
    )
    axes.spines[["top", "right"]].set_visible(False)
    return figure
