"""Write similar.csv, and similar.html: one offline file that shows pairs side by side."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product

from grader.model.similarity import Comparison, Overlap, Pair
from grader.reports.html import asset, one_file
from grader.reports.scores import csv_line, inert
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
    rows = (
        (inert(a), inert(b), str(pair.score))
        for pair in found.pairs
        for a, b in product(pair.a.labels, pair.b.labels)
    )
    return "".join(f"{csv_line(row)}\n" for row in (("a", "b", "score"), *rows)).encode()
