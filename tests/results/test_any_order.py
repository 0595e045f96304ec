"""The --out folder against a simple model, over any sequence of the week's commands."""

import csv
import os
import shutil
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from typer.testing import CliRunner

from grader.cli import app
from grader.results.folder import OutFolder
from tests.intake.downloads import write_folder, write_zip
from tests.support import stored

STUDENTS = {"4101": "quillmara", "4102": "inkwellzoe"}
BOOK = "Student,ID,Section,Sums (7)\nMara Quill,4101,A,\nZoe Inkwell,4102,A,\n"
students, texts = st.sampled_from(sorted(STUDENTS)), st.integers(0, 2)


def source(text):
    """Earns `text` times the points of a case."""
    body = f'int main(int, char **v) {{ printf("%d", *v[1] - 48 < {text}); }}'
    return f"#include <cstdio>\n{body}\n".encode()


def rules(points):
    case = '[[cases]]\nname = "c{0}"\narguments = ["{0}"]\nexpected = "1"\npoints = {1}\n'
    toml = 'build.sources = ["sums.cpp"]\n' + case.format(0, points) + case.format(1, points)
    return {"assignment.toml": toml.encode(), "Makefile": b""}


class Week(RuleBasedStateMachine):
    """The model: of the uploads that `check` has been given, each student's last one counts."""

    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.out = self.home / "out"
        self.uploads, self.batches = [], []
        self.counts, self.graded_with, self.overrides = {}, {}, {}
        self.points, self.lost = 1, set()

    def teardown(self):
        shutil.rmtree(self.home)

    def run(self, *words):
        done = CliRunner().invoke(app, [*map(str, words), "--out", str(self.out)])
        assert done.exit_code in (0, 1, 130), done.output
        assert done.exception is None or isinstance(done.exception, SystemExit), done.exception
        return done.exit_code

    def name(self, number):
        student, _ = self.uploads[number]
        return f"{STUDENTS[student]}_{student}_{88001 + number}_sums.cpp"

    def check(self, batch):
        folder = write_folder(self.home / "sums", rules(self.points))
        return self.run("check", batch[0], "--assignment", folder, "--sandbox=local")

    def note_checked(self, batch, sources_saved=True):
        for number in batch[1]:
            student, _ = self.uploads[number]
            if number >= self.counts.get(student, -1):
                self.counts[student] = number
                (self.lost.discard if sources_saved else self.lost.add)(student)
            elif student in self.lost and self.graded_with[student] != self.points:
                self.graded_with[student] = None  # graded again, or else in review
                continue
            self.graded_with[student] = self.points

    @initialize(first=texts, second=texts)
    def first_download(self, first, second):
        for student, text in zip(STUDENTS, (first, second), strict=True):
            self.late_file(student, text)
        self.download()

    @rule(student=students, text=texts)
    def late_file(self, student, text):
        self.uploads.append((student, text))
        number = len(self.uploads) - 1
        folder = write_folder(self.home / f"late{number}", {self.name(number): source(text)})
        self.batches.append((folder / self.name(number), [number]))

    @rule()
    def download(self):
        latest = list({student: at for at, (student, _) in enumerate(self.uploads)}.values())
        files = {self.name(number): source(self.uploads[number][1]) for number in latest}
        self.batches.append((write_zip(self.home / f"{len(self.batches)}.zip", files), latest))

    @rule(which=st.integers(0, 99), points=st.sampled_from([1, 1, 3]))
    def grade(self, which, points):
        batch = self.batches[-which % len(self.batches)]
        self.points = points
        self.check(batch)
        self.note_checked(batch)

    @rule(which=st.integers(0, 99), other=st.integers(0, 99))
    def grade_two_at_once(self, which, other):
        slow, quick = (self.batches[-at % len(self.batches)] for at in (which, other))
        save = OutFolder.add_run

        def overtaken(folder, run):
            with mock.patch.object(OutFolder, "add_run", save):
                self.check(quick)
            self.note_checked(quick)
            return save(folder, run)

        with mock.patch.object(OutFolder, "add_run", overtaken):
            self.check(slow)
        self.note_checked(slow)

    @rule(which=st.integers(0, 99), files_written=st.integers(0, 3))
    def interrupt(self, which, files_written):
        batch, written, replace = self.batches[-which % len(self.batches)], [], Path.replace

        def dying(draft, target):
            if self.out in target.parents:
                if len(written) == files_written:
                    raise KeyboardInterrupt
                written.append(target.name)
            return replace(draft, target)

        with mock.patch.object(Path, "replace", dying):
            assert self.check(batch) == 130
        if "results.json" in written:
            self.note_checked(batch, sources_saved=False)

    @precondition(lambda self: self.counts)
    @rule(data=st.data(), score=st.sampled_from([0.5, 1.5, None]))
    def override(self, data, score):
        student = data.draw(st.sampled_from(sorted(self.counts)))
        if score is not None:
            self.run("override", student, "--score", score, "--reason", "agreed")
            total = stored(self.out)[student]["max_score"]
            self.overrides[student] = (score, self.uploads[self.counts[student]][1], total)
        elif self.overrides.pop(student, None):
            self.run("override", student, "--remove")

    @rule(student=students, text=st.one_of(st.none(), texts))
    def spoil_the_sources(self, student, text):
        shutil.rmtree(self.out / "sources" / student, ignore_errors=True)
        if text is not None and student in self.counts:
            write_folder(self.out / "sources" / student, {"sums.cpp": source(text)})
        self.lost.add(student)

    @precondition(lambda self: self.counts)
    @rule()
    def export(self):
        book, filled = write_folder(self.home, {"book": BOOK.encode()}) / "book", self.home / "up"
        self.run("export", book, "--to", filled)
        cells = {row[1]: row[3] for row in csv.reader(filled.read_text().splitlines()[1:])}
        results = stored(self.out)
        for student, cell in cells.items():
            final = student in results and results[student]["status"] != "review"
            assert cell == (str(results[student]["score"]) if final else "")

    @invariant()
    def the_last_upload_counts(self):
        results = stored(self.out) if self.counts else {}
        assert results.keys() == self.counts.keys()
        for student, result in results.items():
            text, total = self.uploads[self.counts[student]][1], result["max_score"]
            assert self.name(self.counts[student]) in result["origin"]
            assert result["rubric_score"] == text * total / 2
            in_review = result["status"] == "review"
            if student in self.overrides:
                score, *decided_on = self.overrides[student]
                assert (result["score"], in_review) == (score, decided_on != [text, total])
            elif self.graded_with[student] is None:
                assert in_review or student in self.lost
            elif student not in self.lost:
                assert (total, in_review) == (2 * self.graded_with[student], False)


@pytest.mark.usefixtures("local")
def test_the_later_attempt_counts_in_any_sequence_of_commands():
    examples = int(os.environ.get("GRADER_TEST_EXAMPLES", 15))
    run_state_machine_as_test(
        Week,
        settings=settings(
            max_examples=examples,
            stateful_step_count=16,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
