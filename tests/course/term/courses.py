"""A course of stored results, made without any compiling."""

import csv
import io
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from fractions import Fraction

from typer.testing import CliRunner

from grader.cli import app
from grader.course.store.folder import OutFolder
from grader.course.store.merge import Addition
from grader.model import ClassResults, LatePolicy, Submission
from tests.course.gradebook.exports import as_csv, result

ROSTER = """id,name,email,github_username,section,extra_days,aliases
4101,Ada Quill,ada@example.org,aquill,A,,
4102,Bo Reed,bo@example.org,bo-reed,A,,
4103,Cy Vale,cy@example.org,cyv,B,2,
"""
NAMES = {"4101": "Quill, Ada", "4102": "Reed, Bo", "4103": "Vale, Cy"}


def run(*words):
    """What the command prints. A refusal is raised."""
    done = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return " ".join(done.output.split())


class Course:
    def __init__(self, folder, slip_days=3, weeks=3):
        self.folder = folder
        folder.mkdir(exist_ok=True)
        listed = [f"results/hw{number}" for number in range(1, weeks + 1)]
        toml = f'roster = "roster.csv"\nslip_days = {slip_days}\nresults = {listed}\n'
        (folder / "course.toml").write_text(toml)
        (folder / "roster.csv").write_text(ROSTER)

    def out(self, number):
        return self.folder / f"results/hw{number}"

    def grade(self, number, days_late, day=None, **policy):
        """Store work of full marks, so many days late or with no time. A day costs a point.

        Work called "NUMBER NAME" is from Moodle.
        """
        due = datetime(2026, 3, day or 7 * number, 23, 59, tzinfo=timezone.utc)
        work, results = [], []
        for student, days in days_late.items():
            time = "" if days is None else (due + timedelta(days, hours=-1)).isoformat()
            key, _, name = student.partition(" ")
            origin = f"{name}_{key}_assignsubmission_file" if name else key
            graded = result(key, name=name or None, origin=origin, given_time=time)
            work.append(Submission(graded.student, {"main.cpp": student.encode()}, graded.attempt))
            results.append(replace(graded, source_digest=work[-1].digest))
        late = LatePolicy(due.isoformat(), Fraction(1, 10), **policy)
        self.out(number).mkdir(parents=True, exist_ok=True)
        graded = ClassResults("lab", "local", "g++", tuple(results), late=late)
        OutFolder(self.out(number)).add_run(Addition(graded, work, "by id"))

    def do(self, number, *words):
        return run(*words, "--out", self.out(number))

    def on_disk(self, number):
        """Each score in scores.csv, marked if it is in review."""
        rows = csv.DictReader(io.StringIO((self.out(number) / "scores.csv").read_text()))
        return {row["id"]: row["score"] + "?" * (row["status"] == "review") for row in rows}

    def table(self):
        """The rows of course.csv, by id."""
        run("course", self.folder)
        rows = csv.DictReader(io.StringIO((self.folder / "course.csv").read_text()))
        return {row["id"]: row for row in rows}

    def export(self, *options, titles=("hw1 (71)", "hw2 (72)"), cells=None):
        """The upload's grades by id, and what was said. `cells` are those of the download."""
        rows = [
            ["Student", "ID", "Section", *titles],
            ["Points Possible", "", "", *["10"] * len(titles)],
        ]
        rows += [
            [name, key, "A", *(cells or {}).get(key, [""] * len(titles))]
            for key, name in NAMES.items()
        ]
        (self.folder / "book.csv").write_bytes(as_csv(rows))
        options = options if "--out" in options else ("--course", self.folder, *options)
        said = run("export", self.folder / "book.csv", "--to", self.folder / "filled.csv", *options)
        filled = list(csv.reader(io.StringIO((self.folder / "filled.csv").read_text())))
        return {row[1]: row[3:] for row in filled[2:]}, said
