"""Write marking/NAME.html, one offline file in which one marker marks their own students."""

from __future__ import annotations

from collections.abc import Sequence

from grader.model import ClassResults
from grader.reports.html import asset, one_file
from grader.reports.marking.data import Paper, page_data

_FROM_THE_REPORT = ("data", "dom", "source", "documents", "finding")
_SCRIPTS = (
    *("work", "marks", "phrases", "comments", "cards"),
    *("reading", "gifts", "group", "keys", "main"),
)


def render(results: ClassResults, marker: str, cohort: str, papers: Sequence[Paper]) -> bytes:
    style = asset("report.css") + asset("marking.css", __name__)
    scripts = [asset(f"{name}.js") for name in _FROM_THE_REPORT]
    scripts += [asset(f"{name}.js", __name__) for name in _SCRIPTS]
    data = page_data(results, marker, cohort, papers)
    return one_file(asset("page.html", __name__), style, scripts, data)
