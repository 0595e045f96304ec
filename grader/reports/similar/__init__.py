"""Write similar.csv, and similar.html: one offline file that shows pairs side by side."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable
from itertools import product

from grader.model.similarity import Comparison, Overlap, Pair
from grader.reports.html import asset, one_file
from grader.reports.scores import inert
from grader.reports.similar.data import page_data

_FROM_THE_REPORT = ("dom", "source")
_SCRIPTS = ("list", "pair", "main")


def render(title: str, found: Comparison, overlap: Callable[[Pair], Overlap]) -> bytes:
    """Write the page. `overlap` is asked only about the pairs that it has room for."""
    style = asset("report.css") + asset("similar.css", __name__)
    scripts = [asset(f"{name}.js") for name in _FROM_THE_REPORT]
    scripts += [asset(f"{name}.js", __name__) for name in _SCRIPTS]
    return one_file(asset("page.html", __name__), style, scripts, page_data(title, found, overlap))


def table(found: Comparison) -> bytes:
    """Write a row for each pair, and one for each member where a work is a team's."""
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    rows.writerow(("a", "b", "score"))
    for pair in found.pairs:
        for a, b in product(pair.a.labels, pair.b.labels):
            rows.writerow((inert(a), inert(b), pair.score))
    return text.getvalue().encode()
