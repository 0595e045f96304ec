"""The --out folder against a simple model, over any sequence of real checks and kills.

test_any_decisions.py plays longer sequences of decisions and edits, without compiling.
"""

import csv
import itertools
import os
import shutil
import tempfile
from dataclasses import dataclass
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
from grader.course.store.folder import OutFolder
from grader.errors import InputError
from grader.text.numbers import points as shown
from tests.course.intake.downloads import write_folder, write_zip
from tests.course.store.desk import assert_in_line, killed_after, run

STUDENTS = {"4101": "quillmara", "4102": "inkwellzoe"}
BOOK = "Student,ID,Section,Sums (7)\nMara Quill,4101,A,\nZoe Inkwell,4102,A,\n"
students, texts = st.sampled_from(sorted(STUDENTS)), st.integers(0, 2)
kills = st.sampled_from([None, None, None, 0, 1, 2, 4, 6, 9])
"""After so many files."""


def source(text):
    """Earns `text` times the points of a case."""
    body = f'int main(int, char **v) {{ printf("%d", *v[1] - 48 < {text}); }}'
    return f"#include <cstdio>\n{body}\n".encode()


def rules(points, item):
    case = '[[cases]]\nname = "c{0}"\narguments = ["{0}"]\nexpected = "1"\npoints = {1}\n'
    toml = 'build.sources = ["sums.cpp"]\n' + case.format(0, points) + case.format(1, points)
    toml += f'[criteria.style]\ncheck = "manual"\npoints = 2\nitems.vague = {item}\n'
    return {"assignment.toml": toml.encode(), "Makefile": b""}


@dataclass
class Said:
    kind: str
    reason: str
    text: int
    """The source that it was about."""
    points: float | None = None
    """None for a mark by the item."""
    imported: bool = False
    withdrawn: bool = False


class Week(RuleBasedStateMachine):
    """The model: of the uploads that `check` has been given, each student's last one counts,
    under every decision that was stored and has not been withdrawn."""

    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.out = self.home / "out"
        self.uploads, self.batches = [], []
        self.counts, self.graded_with, self.overrides = {}, {}, {}
        self.rubric, self.lost = (1, -1), set()
        self.logs = {student: [] for student in STUDENTS}
        self.in_line, self.reasons = False, (f"reason {n}" for n in itertools.count())

    def teardown(self):
        shutil.rmtree(self.home)

    def run(self, *words):
        done = CliRunner().invoke(app, [*map(str, words), "--out", str(self.out)])
        assert done.exit_code in (0, 1, 130), done.output
        assert done.exception is None or isinstance(done.exception, SystemExit), done.exception
        self.in_line = done.exit_code != 130 and (self.in_line or words[0] != "export")
        return done.exit_code

    def decide(self, kill, *words, file="decisions.json"):
        """Whether it was stored. A missing overrides.toml is first written empty."""
        empty = file == "overrides.toml" and not (self.out / file).exists()
        with killed_after(self.out, kill) as written:
            finished = self.run(*words, "--author=ann") == 0
        assert finished or kill is not None
        return finished or written.count(file) > empty

    def text(self, student):
        return self.uploads[self.counts[student]][1]

    def results(self):
        return {result.id: result for result in OutFolder(self.out).load().submissions}

    def name(self, number):
        student, _ = self.uploads[number]
        return f"{STUDENTS[student]}_{student}_{88001 + number}_sums.cpp"

    def check(self, batch):
        folder = write_folder(self.home / "sums", rules(*self.rubric))
        options = ("--assignment", folder, "--sandbox=local", "--replace-attempts")
        return self.run("check", batch[0], *options)

    def note_checked(self, batch, sources_saved=True):
        for number in batch[1]:
            student, _ = self.uploads[number]
            if number >= self.counts.get(student, -1):
                self.counts[student] = number
                (self.lost.discard if sources_saved else self.lost.add)(student)
            elif student in self.lost and self.graded_with[student] != self.rubric:
                self.graded_with[student] = None  # graded again, or else in review
                continue
            self.graded_with[student] = self.rubric

    @initialize(first=texts, second=texts)
    def first_download(self, first, second):
        for student, text in zip(STUDENTS, (first, second), strict=True):
            self.late_file(student, text)
        self.download()
        self.grade(1, self.rubric)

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

    @rule(which=st.integers(0, 99), rubric=st.sampled_from([(1, -1), (1, -0.5), (3, -1)]))
    def grade(self, which, rubric):
        batch = self.batches[-which % len(self.batches)]
        self.rubric = rubric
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
        batch = self.batches[-which % len(self.batches)]
        with killed_after(self.out, files_written) as written:
            finished = self.check(batch) != 130  # with no change, there is little to write
        if "results.json" in written:
            self.note_checked(batch, sources_saved=finished)

    @rule(student=students, score=st.sampled_from([0.5, 1.5, None]), kill=kills)
    def override(self, student, score, kill):
        words = ("--remove",) if score is None else ("--score", score, "--reason", "agreed")
        if score is None and student not in self.overrides:
            return
        if self.decide(kill, "override", student, *words, file="overrides.toml"):
            self.overrides[student] = (score, self.text(student), self.results()[student].max_score)
            if score is None:
                del self.overrides[student]

    @rule(student=students, points=st.sampled_from([None, None, 0, 1.5]), kill=kills)
    def mark(self, student, points, kill):
        said = Said("mark", next(self.reasons), self.text(student), points)
        given = "--item=vague" if points is None else f"--score={points}"
        if self.decide(kill, "mark", student, "style", given, "--comment", said.reason):
            self.logs[student].append(said)

    @rule(student=students, kill=kills)
    def comment(self, student, kill):
        said = Said("comment", next(self.reasons), self.text(student))
        place = () if student in self.lost else ("--at=sums.cpp:2",)
        if self.decide(kill, "mark", student, "--comment", said.reason, *place):
            self.logs[student].append(said)

    @rule(student=students, points=st.sampled_from([-3, 0.5, None]), kill=kills)
    def adjust_or_extend(self, student, points, kill):
        kind, given = ("adjust", f"--by={points}") if points else ("extend", "--extend=2")
        said = Said(kind, next(self.reasons), self.text(student), points)
        if self.decide(kill, "adjust", student, given, "--reason", said.reason):
            self.logs[student].append(said)

    @precondition(lambda self: any(self.live(student) for student in STUDENTS))
    @rule(data=st.data(), kill=kills)
    def withdraw(self, data, kill):
        student = data.draw(st.sampled_from([each for each in STUDENTS if self.live(each)]))
        said = data.draw(st.sampled_from(self.live(student)))
        said.withdrawn = self.decide(kill, "withdraw", student, self.logs[student].index(said) + 1)

    @rule(points=st.sampled_from([0.25, 2]), kill=kills, twice=st.booleans())
    def import_marks(self, points, kill, twice):
        reason, path = next(self.reasons), self.home / "marks.csv"
        rows = (f"{student},style,{points},{reason}\n" for student in STUDENTS)
        path.write_text("id,criterion,score,comment\n" + "".join(rows))
        marks = ((each, said) for each in STUDENTS for said in self.live(each))
        if any((s.kind, s.imported, s.text) == ("mark", False, self.text(e)) for e, s in marks):
            with pytest.raises(InputError, match="nothing was imported"):
                run(self.out, "import", path, "--author=ann")
        elif self.decide(kill, "import", path) | (twice and self.decide(None, "import", path)):
            for student, log in self.logs.items():
                for earlier in log:
                    earlier.withdrawn |= earlier.imported
                log.append(Said("mark", reason, self.text(student), points, imported=True))

    def live(self, student):
        return [said for said in self.logs[student] if not said.withdrawn]

    @rule(student=students, text=st.one_of(st.none(), texts))
    def spoil_the_sources(self, student, text):
        shutil.rmtree(self.out / "sources" / student, ignore_errors=True)
        if text is not None:
            write_folder(self.out / "sources" / student, {"sums.cpp": source(text)})
        self.lost.add(student)
        self.in_line = False

    @rule()
    def export(self):
        book, filled = write_folder(self.home, {"book": BOOK.encode()}) / "book", self.home / "up"
        self.run("export", book, "--to", filled, "--whole")
        cells = {row[1]: row[3] for row in csv.reader(filled.read_text().splitlines()[1:])}
        for student, result in self.results().items():
            assert cells[student] == ("" if result.status == "review" else shown(result.score))

    @invariant()
    def no_decision_is_lost(self):
        log = OutFolder(self.out).log()
        for student, expected in self.logs.items():
            found = [(d.kind, d.reason, bool(d.withdrawn)) for d in log.get(student, ())]
            assert found == [(said.kind, said.reason, said.withdrawn) for said in expected]

    @invariant()
    def a_finished_command_leaves_the_reports_in_line(self):
        if self.in_line:
            assert_in_line(self.out)

    @invariant()
    def the_last_upload_counts_under_the_decisions(self):
        results = self.results()
        assert results.keys() == self.counts.keys()
        for student, result in results.items():
            assert self.name(self.counts[student]) in result.attempt.origin
            text, total, live = self.text(student), result.max_score, self.live(student)
            (item,) = (each.items["vague"] for each in result.criteria if each.id == "style")
            mark = next((said for said in reversed(live) if said.kind == "mark"), None)
            style = 0 if not mark else 2 + item if mark.points is None else mark.points
            assert result.rubric_score == text * (total - 2) / 2 + style
            in_review, waits = result.status == "review", not mark or mark.text != text
            if student in self.overrides:
                score, *decided_on = self.overrides[student]
                assert (result.score, in_review) == (score, decided_on != [text, total])
                continue
            adjusted = sum(said.points for said in live if said.kind == "adjust")
            assert result.score == max(result.rubric_score + adjusted, 0)
            assert in_review or not waits
            if self.graded_with[student] is None:
                assert in_review or student in self.lost
            elif student not in self.lost:
                assert ((total - 2) / 2, item, in_review) == (*self.graded_with[student], waits)


@pytest.mark.usefixtures("local")
@pytest.mark.slow
def test_the_later_attempt_and_every_decision_count_in_any_sequence_of_commands():
    examples = int(os.environ.get("GRADER_TEST_EXAMPLES", 15))
    run_state_machine_as_test(
        Week,
        settings=settings(
            max_examples=examples,
            stateful_step_count=24,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
