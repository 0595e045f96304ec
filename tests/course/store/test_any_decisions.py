"""Decisions against a simple model, while work is resubmitted, rubrics change and files go back.

Nothing is compiled: the results are made up, and stored as `check` stores them.
"""

import itertools
import os
import random
from dataclasses import dataclass, field
from fractions import Fraction

import pytest
import tomlkit

from grader.course.store.folder import OutFolder
from grader.course.store.merge import Addition
from grader.errors import InputError
from grader.model import Attempt, ClassResults, CriterionResult, Student, Submission
from tests.course.store.desk import run
from tests.support import make_result

FILES = ("decisions.json", "overrides.toml", "results.json")


@dataclass(eq=False)
class Said:
    kind: str
    words: str
    criterion: str = ""
    points: float = 0
    text: int = 0
    corrects: int | None = None
    hidden: bool = False
    imported: bool = False
    withdrawn: bool = False
    settles: tuple = ()


@dataclass
class Pupil:
    id: str
    texts: list = field(default_factory=lambda: [0])
    """The attempts, of which the last counts."""
    log: list = field(default_factory=list)
    override: tuple | None = None

    def source(self, text):
        return f"int {self.id} = {text};\n".encode()

    def live(self, kind=None):
        return [said for said in self.log if not said.withdrawn and kind in (None, said.kind)]


class Term:
    def __init__(self, home, seed):
        self.home, self.out, self.random = home, home / "out", random.Random(seed)
        self.pupils, self.numbers = [Pupil("ada"), Pupil("bo")], itertools.count()
        self.case, self.key, self.manual, self.hidden = "sums", 0, "style", set()
        self.older = {name: [] for name in FILES}
        self.out.mkdir()
        self.check(*self.pupils)

    def play(self, steps):
        moves = [self.resubmit, self.comment, self.adjust, self.override, self.delete_override]
        moves += [self.mark, self.import_mark, self.edit_rubric, self.restore] * 3
        moves += [self.withdraw, self.import_comment, self.accept] * 2
        for _ in range(steps):
            move = self.pick(*moves)
            print(move.__name__)
            move(self.pick(*self.pupils))
            stored = OutFolder(self.out)
            for pupil, result in zip(self.pupils, stored.load().submissions, strict=True):
                self.nothing_is_lost_or_doubled(pupil, stored, result)
                self.the_grade_follows(pupil, result)
                self.the_student_reads_what_is_theirs(pupil)
            for name, versions in self.older.items():
                if (self.out / name).exists():
                    versions.append((self.out / name).read_bytes())

    def pick(self, *choices):
        return self.random.choice(choices)

    def fresh_words(self):
        return f"<words-{next(self.numbers)}>"

    def automatic(self, pupil):
        return (pupil.texts[-1] + self.key) % 3 * 2

    def said(self, pupil, kind, words, criterion="", points=0, **more):
        corrects = self.automatic(pupil) if (kind, criterion) == ("mark", self.case) else None
        hidden = criterion in self.hidden or any(s.hidden for s in pupil.log if s.words == words)
        said = Said(kind, words, criterion, points, pupil.texts[-1], corrects, hidden, **more)
        same = [s for s in self.unused(pupil) if (s.points, s.corrects) == (points, corrects)]
        said.settles = said.settles or tuple(each.criterion for each in same[:1])
        return said

    def marks(self, pupil):
        marks = {}
        for said in pupil.live():
            for name in {*said.settles} - {self.case}:
                marks.pop(name, None)
            if said.kind == "mark":
                marks[said.criterion] = said
        return marks

    def unused(self, pupil):
        marks = self.marks(pupil).values()
        return [each for each in marks if each.corrects is not None and each.criterion != self.case]

    def check(self, *pupils):
        work, results = [], []
        for pupil in pupils:
            files = {"main.cpp": pupil.source(pupil.texts[-1])}
            work.append(Submission(Student(pupil.id), files, Attempt(pupil.id)))
            score, hidden = Fraction(self.automatic(pupil)), self.hidden
            status = "passed" if score == 4 else "failed"
            criteria = (
                CriterionResult(self.case, status, score, Fraction(4), hidden=self.case in hidden),
                CriterionResult(
                    *(self.manual, "review", Fraction(), Fraction(2)),
                    manual=True,
                    hidden=self.manual in hidden,
                ),
            )
            results.append(make_result(pupil.id, criteria, source_digest=work[-1].digest))
        graded = ClassResults("towers", "local", "g++", tuple(results))
        OutFolder(self.out).add_run(Addition(graded, work, "by id", replaces_attempts=True))

    def resubmit(self, pupil):
        (self.out / "sources" / pupil.id / self.pick("desktop.ini", "main.cpp~")).write_text("x")
        pupil.texts.append(self.pick(0, 1, 2))
        self.check(pupil)

    def edit_rubric(self, _):
        match self.pick("case", "key", "manual", "hide", "hide"):
            case "case":
                self.case = self.pick(*sorted({"sums", "totals"} - {self.case}))
            case "key":
                self.key += 1
            case "manual":
                self.manual = self.pick(*sorted({"style", "craft"} - {self.manual}))
            case "hide":
                self.hidden ^= {self.pick(self.case, self.manual)}
        self.check(*self.pupils)

    def mark(self, pupil):
        criterion, points = self.pick(self.case, self.manual), self.pick(0, 1.5)
        said = self.said(pupil, "mark", self.fresh_words(), criterion, points)
        run(self.out, "mark", pupil.id, criterion, "--score", points, "--comment", said.words)
        pupil.log.append(said)

    def comment(self, pupil):
        said = self.said(pupil, "comment", self.fresh_words(), self.pick(self.case, self.manual))
        run(self.out, "mark", pupil.id, said.criterion, "--at=main.cpp:1", "--comment", said.words)
        pupil.log.append(said)

    def accept(self, pupil):
        if settles := tuple(each.criterion for each in self.unused(pupil)):
            run(self.out, "mark", pupil.id, "--accept=mark-unused")
            pupil.log.append(Said("accept", "", settles=settles))

    def adjust(self, pupil):
        said = Said("adjust", f"<bonus-{pupil.id}>", points=0.5)
        for _ in range(2):
            if pupil.live("adjust"):
                with pytest.raises(InputError, match="already"):
                    run(self.out, "adjust", pupil.id, "--by=0.5", "--reason", said.words)
            else:
                run(self.out, "adjust", pupil.id, "--by=0.5", "--reason", said.words)
                pupil.log.append(said)

    def withdraw(self, pupil):
        if live := pupil.live():
            said = self.pick(*live)
            run(self.out, "withdraw", pupil.id, pupil.log.index(said) + 1)
            said.withdrawn = True

    def import_mark(self, pupil):
        """The sheet goes back and forth between two scores that the instructor never gives."""
        criterion, points = self.pick(self.case, self.manual, self.manual), self.pick(1, 2)
        words = f"<{pupil.id}-{criterion}-{points}>"
        said = self.said(pupil, "mark", words, criterion, points, imported=True)
        marks = [each for each in pupil.live("mark") if each.criterion == criterion]
        is_overruling = any(not each.imported and each.text == said.text for each in marks)
        sheet = f"id,criterion,score,comment\n{pupil.id},{criterion},{points},{words}\n"
        self.import_row(pupil, sheet, said, is_overruling)

    def import_comment(self, pupil):
        said = self.said(pupil, "comment", self.fresh_words(), imported=True)
        for _ in range(self.pick(1, 2)):
            self.import_row(pupil, f"id,comment\n{pupil.id},{said.words}\n", said)

    def import_row(self, pupil, sheet, said, is_overruling=False):
        (path := self.home / "marks.csv").write_text(sheet)
        earlier = [each for each in pupil.log if each.imported and each.criterion == said.criterion]
        if earlier and earlier[-1].words == said.words:
            assert "Nothing new" in run(self.out, "import", path)
        elif is_overruling:
            with pytest.raises(InputError, match="nothing was imported"):
                run(self.out, "import", path)
        else:
            run(self.out, "import", path)
            for each in earlier:
                each.withdrawn = True
            pupil.log.append(said)

    def override(self, pupil):
        if pupil.override:
            run(self.out, "override", pupil.id, "--remove")
            pupil.override = None
        else:
            pupil.override = (self.pick(1, 5), pupil.texts[-1])
            run(self.out, "override", pupil.id, "--score", pupil.override[0], "--reason=agreed")

    def delete_override(self, pupil):
        if not pupil.override:
            return
        run(self.out, "report")
        document = tomlkit.parse((path := self.out / "overrides.toml").read_text())
        # To restore this very revision would be to undo the edit, as an editor can.
        versions, revision = self.older["overrides.toml"], document["revision"]
        versions[:] = [each for each in versions if tomlkit.parse(each)["revision"] < revision]
        del document["overrides"][pupil.id]
        path.write_text(tomlkit.dumps(document))
        run(self.out, "report")
        pupil.override = None

    def restore(self, _):
        for name in self.random.sample(FILES, self.pick(1, 2, 3)):
            if versions := self.older[name]:
                (self.out / name).write_bytes(self.pick(*versions))

    def nothing_is_lost_or_doubled(self, pupil, stored, result):
        found = [(d.kind, d.reason, bool(d.withdrawn)) for d in stored.log_of(result)]
        assert found == [(said.kind, said.words, said.withdrawn) for said in pupil.log]
        assert stored.submission_of(result).files == {"main.cpp": pupil.source(pupil.texts[-1])}
        replaced = {old for old, new in itertools.pairwise(pupil.texts) if old != new}
        kept = [path.read_bytes() for path in self.out.glob(f"earlier/{pupil.id}/*/*")]
        assert sorted(kept) == sorted(map(pupil.source, replaced))

    def the_grade_follows(self, pupil, result):
        marks, text, automatic = self.marks(pupil), pupil.texts[-1], self.automatic(pupil)
        case, manual = marks.get(self.case), marks.get(self.manual)
        score = (case.points if case else automatic) + (manual.points if manual else 0)
        score += sum(said.points for said in pupil.live("adjust"))
        waits = not manual or manual.text != text or bool(self.unused(pupil))
        if case:
            waits |= case.text != text or automatic not in (case.corrects, case.points)
        if pupil.override:
            score, waits = pupil.override[0], pupil.override[1] != text
        assert (result.score, result.status == "review") == (score, waits)

    def the_student_reads_what_is_theirs(self, pupil):
        feedback = (self.out / "feedback" / f"{pupil.id}.txt").read_text()
        marks, present = self.marks(pupil), (self.case, self.manual)
        counting = [marks[name] for name in present if name in marks] + pupil.live("comment")
        counting += [] if pupil.override else pupil.live("adjust")
        hidden_now = self.hidden.intersection(present)
        shown = {s.words for s in counting if not (s.hidden or s.criterion in hidden_now)}
        for said in (said for each in self.pupils for said in each.log if said.words):
            assert feedback.count(said.words) == (said.words in shown), said
        junit = (self.out / "junit.xml").read_text()
        assert not [s for s in pupil.live() if s.hidden and f"{s.words[1:-1]}&gt;" in junit]


@pytest.mark.parametrize("seed", range(int(os.environ.get("GRADER_TEST_EXAMPLES", 4))))
def test_no_decision_or_attempt_is_lost_doubled_or_shown_to_the_wrong_reader(tmp_path, seed):
    Term(tmp_path, seed).play(60)
