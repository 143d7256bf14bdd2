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

    raced = [result for result in reversed(results) if result.ratio]
    figure = Figure(figsize=(9, 0.32 * len(raced) + 0.9), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        [f"{r.work.removeprefix('HPO: ')} ({r.peer})" for r in raced],
        [r.ratio - 1 for r in raced],
        left=1,
        color="#2a6f97",
    )
    axes.bar_label(bars, [f"{result.ratio:.1f}×" for result in raced], padding=3)
    axes.set(
        xscale="log",
        xlabel="times as fast as the peer",
        xlim=(1, 2 * max((r.ratio for r in raced), default=1)),
    )
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(folder / "speed.png", dpi=110)
