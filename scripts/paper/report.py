"""The results as Markdown, beside the papers' figures."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import stats

from spacy_synsem.evaluation.pairing import paired_interval
from spacy_synsem.evaluation.scoring import METRICS, f_scores

from .experiments import Table


def seed_scores(counts: np.ndarray) -> np.ndarray:
    """(seed, text, metric, 3) -> (seed, metric), in points."""
    return 100 * f_scores(counts.sum(1))


def difference(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """(metric, [mean difference, low, high]) in points, from two rows' counts with as many seeds."""
    scores, seeds = np.array([seed_scores(ours), seed_scores(theirs)]), len(ours)
    over_texts = 100 * np.ptp(paired_interval(ours.sum(0), theirs.sum(0)), axis=1) / 2
    over_seeds = np.zeros_like(over_texts)
    if seeds > 1:
        variances = np.maximum(scores.var(1, ddof=1) / seeds, 1e-12)
        freedom = (seeds - 1) * variances.sum(0) ** 2 / (variances**2).sum(0)
        over_seeds = stats.t.ppf(0.975, freedom) * np.sqrt(variances.sum(0))
    mean, margin = (scores[0] - scores[1]).mean(0), np.hypot(over_texts, over_seeds)
    return np.column_stack([mean, mean - margin, mean + margin])


def verdict(published: float, low: float, high: float) -> str:
    if low <= 0 <= high:
        return "Does not appear" if published else "None, as in the paper"
    return "Appears" if published * low > 0 else "Reversed" if published else "Only here"


def describe(table: Table, counts: Sequence[np.ndarray], minutes: float) -> Iterator[str]:
    """`counts` has an array for each row."""
    metrics, seeds = [METRICS.index(metric) for metric in table.columns.values()], len(table.seeds)
    runs = f"{seeds} seeds" if seeds > 1 else "one seed"
    time = f"{minutes:.0f}" if minutes >= 10 else f"{minutes:.1f}"
    yield f"### {table.title}\n\n`{table.config.as_posix()}`, {runs}, {time} minutes a run. {table.caption}\n"
    yield from _heading("", "Model", *(cell for name in table.columns for cell in (name, "Paper")))
    for number, (row, own) in enumerate(zip(table.rows, counts, strict=True), 1):
        cells = [str(number), row.name]
        for scores, published in zip(seed_scores(own).T[metrics], row.published, strict=True):
            spread = f" ({scores.min():.2f} to {scores.max():.2f})" if seeds > 1 else ""
            cells += [f"{scores.mean():.2f}{spread}", f"{published:.2f}"]
        yield _line(*cells)
    if any(row.against for row in table.rows):
        yield ""
        yield from _heading("Rows", "Score", "Difference", "Interval", "Paper", "The paper's difference")
    for number, (row, own) in enumerate(zip(table.rows, counts, strict=True), 1):
        if row.against:
            found = difference(own, counts[row.against - 1])[metrics]
            gains = np.subtract(row.published, table.rows[row.against - 1].published).round(2)
            for name, (mean, low, high), theirs in zip(table.columns, found, gains, strict=True):
                figures = f"{mean:+.2f}", f"{low:+.2f} to {high:+.2f}", f"{theirs:+.2f}"
                yield _line(f"{number} against {row.against}", name, *figures, verdict(theirs, low, high))


def between_markers(page: str, name: str, section: str) -> str:
    start, end = f"<!-- {name} table: start -->", f"<!-- {name} table: end -->"
    before, _, rest = page.partition(start)
    _, found, after = rest.partition(end)
    if not found:
        raise ValueError(f"The page needs the lines {start} and {end}.")
    return f"{before}{start}\n\n{section}\n\n{end}{after}"


def _heading(*cells: str) -> list[str]:
    return [_line(*cells), "|---" * len(cells) + "|"]


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
