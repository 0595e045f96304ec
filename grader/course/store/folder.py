"""Read and write the --out folder. Every file in it is replaced atomically."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial

from grader.course.lateness.slip_days import days_late
from grader.course.store import backup, overrides
from grader.course.store.applying import decided, undecided
from grader.course.store.changes import changes
from grader.course.store.decisions import Log, write_log
from grader.course.store.documents import write_documents
from grader.course.store.enrolling import Setting, enrolled, unenrolled
from grader.course.store.identical import note_identical
from grader.course.store.merge import Addition, merge
from grader.course.store.override_history import OverrideHistory, write_history
from grader.course.store.problems import doubtful_decisions
from grader.course.store.publish import Published, is_published, published, write_reports
from grader.course.store.records import Records
from grader.course.store.remembered import refuse_another
from grader.course.store.results_file import Head
from grader.course.store.sources import read_sources, stored_submission, write_sources
from grader.course.store.summary import keep_summary
from grader.course.store.term import Week, out_of_course, setting_of, weeks
from grader.errors import GraderFault, InputError
from grader.files.writing import replace_file
from grader.model import ClassResults, Decision, Override, Result, Submission


@dataclass(frozen=True)
class OutFolder(Records):
    """An --out folder changes its records under a lock, and keeps the reports in line with them."""

    elsewhere: list[str] = field(default_factory=list, compare=False)
    """These lines name the scores that a change here has moved in the course's other folders."""

    def setting(self) -> Setting:
        return setting_of(self.path, self.head())

    def load(self) -> ClassResults:
        """Read the results as they are now, with the decisions, the roster and the slip days."""
        return self.read(self.setting())

    def prepare(self, max_score: Fraction) -> tuple[Result, ...]:
        """Find out, before any grading, whatever would stop its results from being saved.

        Returns the results that are here already.
        """
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.path).close()
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise InputError(
                f"cannot write to {self.path}: {cause}", "choose another folder with --out"
            ) from None
        earlier = self.earlier()
        for student, override in overrides.read_overrides(self.overrides_path).items():
            overrides.check_maximum(self.overrides_path, student, override, max_score)
        self.log()
        return tuple(map(unenrolled, self._with_decisions(earlier).submissions)) if earlier else ()

    def problems(self, results: ClassResults) -> Iterator[backup.Notice]:
        """Yield what was repaired, and each decision that needs another look."""
        yield from self.notices
        yield from out_of_course(self.path, Head.of(results))
        yield from doubtful_decisions(results, self.overrides_path)

    def add_run(self, run: Addition) -> tuple[ClassResults | None, ClassResults]:
        """Save a run, and return the stored results before and after it."""
        with self._writing():
            earlier, given = self.earlier(), run.results.graded_with
            if earlier and given and not run.replaces_assignment:
                refuse_another(earlier, run.results.assignment, given, self.path)
            self._repair()
            seen, now = self._overrides_file(), earlier and self._with_decisions(earlier)
            as_graded = (unenrolled(undecided(result)) for result in now.submissions) if now else ()
            plain = now and replace(now, submissions=tuple(as_graded))
            merged = merge(plain, run, partial(read_sources, self.path))
            was = {result.id: result for result in now.submissions} if now else {}
            self._pin_decisions(was)
            graded = {(result.id, result.source_digest) for result in merged.submissions}
            fresh = {new.id: new.files for new in run.submissions if (new.id, new.digest) in graded}
            named = [
                replace(one, source_names=tuple(sorted(fresh[one.id]))) if one.id in fresh else one
                for one in merged.submissions
            ]
            noted = note_identical(
                named, lambda one: fresh.get(one.id) or read_sources(self.path, one)
            )
            revision = now.revision if now else 0
            results = replace(
                merged, submissions=noted, revision=revision, roster=run.results.roster, course=""
            )
            setting = setting_of(self.path, Head.of(results))
            results = self._with_decisions(enrolled(results, setting, earlier))
            results = replace(results, revision=revision + (results != now))
            self._store(results)
            readers = {new.id: new.readers for new in run.submissions}
            for result in results.submissions:
                if result.id in readers:
                    write_documents(self.path, result, readers[result.id], was.get(result.id))
                if result.id in fresh:
                    write_sources(self.path, result, fresh[result.id], was.get(result.id))
            if not is_published(self.path, setting.digest):
                self._publish(results, seen, setting)
        self._update_course(setting)
        return earlier, results

    def submission_of(self, result: Result) -> Submission | None:
        return stored_submission(self.path, result)

    def student(self, wanted: str) -> Result:
        """Return one student's result, without loading the class if the reports are up to date."""
        setting = self.setting()
        if reports := published(self.path, setting.digest):
            return reports.alone(setting.lookup(reports.students).position(wanted)).submissions[0]
        results = self.read(setting)
        return results.submissions[setting.lookup(results.students).position(wanted)]

    def override_for(
        self, wanted: str, change: Callable[[Result], Override | None]
    ) -> tuple[Result, Result]:
        """Replace a student's override with `change`, and return the result before and after."""

        def record(result: Result) -> tuple[Result, dict[str, bytes]]:
            written = overrides.write_override(self.overrides_path, result.id, change(result))
            entries = overrides.read_overrides(self.overrides_path)
            return overrides.with_override(result, entries), {self.overrides_path.name: written}

        return self._change_one(wanted, record)

    def decide_for(
        self, wanted: str, change: Callable[[Result, Sequence[Decision]], Sequence[Decision]]
    ) -> tuple[Result, Result]:
        """Replace a student's log with `change`, and return the result before and after."""

        def record(result: Result) -> tuple[Result, dict[str, bytes]]:
            written = write_log(self.log_path, {result.id: change(result, self.log_of(result))})
            return result, {self.log_path.name: written}

        return self._change_one(wanted, record)

    def decide(self, change: Callable[[ClassResults, Log], Log]) -> ClassResults:
        """Replace the class's log with `change`, whole or not at all, and return the results."""
        with self.held() as before:
            write_log(self.log_path, change(before, self.log()))
            results = self._refresh(setting := self.setting())[0]
        self._update_course(setting)
        return results

    def refresh(self) -> ClassResults:
        """Bring every report into line with results.json and the decisions."""
        self._expect_results()
        with self._writing():
            results = self._refresh(setting := self.setting())[0]
        self._update_course(setting)
        return results

    def catch_up(self) -> list[str]:
        """Remake the reports after a change elsewhere in the course, and say whose score moved."""
        with self._writing():
            before = self._stored()
            return changes(before, self._refresh(self.setting())[0])

    @contextlib.contextmanager
    def held(self) -> Iterator[ClassResults]:
        """Yield the results, and keep other writers out meanwhile."""
        with self.locked():
            yield self.load()

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        self._expect_results()
        with self._writing():
            self._repair()
            yield

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        """Admit one writer at a time, so that two runs cannot drop each other's students."""
        from filelock import FileLock  # slow to import, and reading takes no lock

        try:
            with FileLock(self.path / ".lock"):
                yield
        except OSError as error:
            raise GraderFault(
                f"could not write to {self.path}: {error.strerror}",
                "each file there is still whole; fix that, then run the same command again",
            ) from None

    def _change_one(
        self, wanted: str, record: Callable[[Result], tuple[Result, dict[str, bytes]]]
    ) -> tuple[Result, Result]:
        """Store one student's decision with `record`, and only then update their reports."""
        self._expect_results()
        with self._writing():
            setting = self.setting()
            reports = published(self.path, setting.digest) or self._refresh(setting)[1].read_back()
            at = setting.lookup(reports.students).position(wanted)
            alone = reports.alone(at)
            (before,) = alone.submissions
            changed, written = record(before)
            after = decided(changed, self.log_of(before), alone.late)
            reports.update(at, replace(alone, submissions=(after,)), written)
        if days_late(before) != days_late(after):
            self._update_course(setting)
        return before, after

    def _update_course(self, setting: Setting) -> None:
        """Pass a change in slip days on to the course's other reports. No lock may be held."""
        if setting.course and setting.course.slip_days:
            try:
                for week in weeks(setting.course):
                    self.elsewhere.extend(caught_up(week))
            except (InputError, GraderFault) as error:
                problem = f"the course's other reports may be out of date: {error}"
                self.notices.append((problem, error.hint))

    def _refresh(self, setting: Setting) -> tuple[ClassResults, Published]:
        self._repair()
        seen, results = self._overrides_file(), self.read(setting)
        self._store(results)
        return results, self._publish(results, seen, setting)

    def _overrides_file(self) -> bytes:
        path = self.overrides_path
        return path.read_bytes() if path.exists() else overrides.TEMPLATE.encode()

    def _publish(self, results: ClassResults, overrides_seen: bytes, setting: Setting) -> Published:
        if not self.overrides_path.exists():
            write_history(self.overrides_path, OverrideHistory())
            replace_file(self.overrides_path, overrides.TEMPLATE.encode())
        reports = write_reports(self.path, results, overrides_seen, setting.digest)
        if setting.course:
            keep_summary(self.path, results, reports.seen, setting)
        return reports


def caught_up(week: Week) -> list[str]:
    """Remake a week's reports if its grades have moved, and describe each score that has."""
    is_reported = week.summary.is_reported and (week.out / "report.html").exists()
    if is_reported or not os.access(week.out, os.W_OK):
        return []
    return [f"{week.entry}, {change}" for change in OutFolder(week.out).catch_up()]
