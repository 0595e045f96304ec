"""Remaking the reports in the --out folder from the stored results."""

from __future__ import annotations

from pathlib import Path

from grader.files.writing import replace_file, update_file
from grader.model import ClassResults
from grader.reports import feedback, html, junit, scores
from grader.results.sources import read_sources
from grader.text.shown import decode


def write_reports(folder: Path, results: ClassResults) -> None:
    by_id = {result.id: result for result in results.submissions}

    def sources(student: str) -> dict[str, str]:
        return {name: decode(data) for name, data in read_sources(folder, by_id[student]).items()}

    replace_file(folder / "scores.csv", scores.render(results).encode())
    replace_file(folder / "junit.xml", junit.render(results))
    replace_file(folder / "report.html", html.render(results, sources).encode())
    for result in results.submissions:
        path = folder / "feedback" / f"{result.file_stem}.txt"
        update_file(path, feedback.result_text(result).encode())
