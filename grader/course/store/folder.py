"""Read and write the --out folder. Every file in it is replaced atomically."""

from __future__ import annotations

import contextlib
import hashlib
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from grader.course.lookup import Lookup
from grader.course.store import backup, overrides
from grader.course.store.applying import decided, marks_unused, pinned, undecided
from grader.course.store.decisions import Log, read_log, repair_log, write_log
from grader.course.store.identical import note_identical
from grader.course.store.merge import Addition, merge
from grader.course.store.override_history import OverrideHistory, write_history
from grader.course.store.publish import Published, published, write_reports
from grader.course.store.remembered import refuse_another
from grader.course.store.results_file import dump_results, parse_results
from grader.course.store.schema import read_stored
from grader.course.store.sources import read_sources, stored_submission, write_sources
from grader.errors import GraderFault, InputError
from grader.files.settings import suggestion
from grader.files.writing import replace_file, update_file
from grader.model import ClassResults, Decision, Override, Result, Submission
from grader.text.shown import plural

_STORED = (
    *("results.json", "overrides.toml", "scores.csv", "junit.xml", "report.html"),
    *("decisions.json", "shares.json", "feedback", "sources", "earlier", "marking"),
    *(backup.FOLDER, ".lock", ".stamp.json"),
)
_MOST_NAMED = 10


@dataclass(frozen=True)
class OutFolder:
    path: Path
    notices: list[backup.Notice] = field(default_factory=list, compare=False)
    """These tell people what was found changed or repaired, as the folder was written to."""
    _parsed: dict[bytes, ClassResults] = field(default_factory=dict, compare=False, repr=False)
    """This caches results.json by its digest, since a check reads it before and after grading."""

    @property
    def results_path(self) -> Path:
        return self.path / "results.json"

    @property
    def overrides_path(self) -> Path:
        return self.path / "overrides.toml"

    @property
    def log_path(self) -> Path:
        return self.path / "decisions.json"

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
        return self._with_decisions(earlier).submissions if earlier else ()

    def earlier(self) -> ClassResults | None:
        """Return what results.json holds, if there is one, without reading the decisions."""
        return self._stored() if self.results_path.exists() else None

    def log(self) -> Log:
        return read_log(self.log_path)

    def log_of(self, result: Result) -> Sequence[Decision]:
        return read_log(self.log_path, [result], only=result.id).get(result.id, ())

    def load(self) -> ClassResults:
        """Read the stored results, and apply the decisions as they are now."""
        self._expect_results()
        results = self._with_decisions(self._stored())
        for result in results.submissions:
            overrides.check_maximum(
                self.overrides_path, result.id, result.override, result.max_score
            )
        return results

    def problems(self, results: ClassResults) -> Iterator[backup.Notice]:
        """Yield what was repaired, and each decision that needs another look."""
        yield from self.notices
        ids = [result.id for result in results.submissions]
        unknown = sorted(overrides.read_overrides(self.overrides_path).keys() - set(ids))
        for student in unknown[:_MOST_NAMED]:
            problem = f"{self.overrides_path} has an entry for {student}, who is not in the results"
            yield problem, suggestion(student, ids, "ids")
        if more := unknown[_MOST_NAMED:]:
            yield (
                f"{len(more):,} more of its ids are not there either",
                "is it another class's file?",
            )
        for result in results.submissions:
            if result.override_is_stale:
                problem = f"the source or total of {result.id} has changed since its override"
                yield problem, "give the override again to confirm it, or --remove it"
        unused = Counter(
            m.criterion for result in results.submissions for m in marks_unused(result)
        )
        for name, count in unused.items():
            problem = f"{name} has left the rubric, with {plural(count, 'mark')} on it"
            yield problem, "marks count again if that name returns; or `grader withdraw` them"

    def add_run(self, run: Addition) -> tuple[ClassResults | None, ClassResults]:
        """Save a run, and return the stored results before and after it."""
        with self._writing():
            earlier, given = self.earlier(), run.results.graded_with
            if earlier and given and not run.replaces_assignment:
                refuse_another(earlier, run.results.assignment, given, self.path)
            self._repair()
            seen, now = self._overrides_file(), earlier and self._with_decisions(earlier)
            plain = now and replace(now, submissions=tuple(map(undecided, now.submissions)))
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
            results = self._with_decisions(replace(merged, submissions=noted, revision=revision))
            results = replace(results, revision=revision + (results != now))
            self._store(results)
            for result in results.submissions:
                if result.id in fresh:
                    write_sources(self.path, result, fresh[result.id], was.get(result.id))
            if not published(self.path):
                self._publish(results, seen)
        return earlier, results

    def submission_of(self, result: Result) -> Submission | None:
        return stored_submission(self.path, result)

    def student(self, wanted: str) -> Result:
        """Return one student's result, without loading the class if the reports are up to date."""
        if reports := published(self.path):
            return reports.alone(Lookup(reports.students).position(wanted)).submissions[0]
        results = self.load()
        return results.submissions[Lookup(results.students).position(wanted)]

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
            return self._refresh()[0]

    def refresh(self) -> ClassResults:
        """Bring every report into line with results.json and the decisions."""
        self._expect_results()
        with self._writing():
            return self._refresh()[0]

    @contextlib.contextmanager
    def held(self) -> Iterator[ClassResults]:
        """Yield the results, and keep other writers out meanwhile."""
        self._expect_results()
        with self._writing():
            self._repair()
            yield self.load()

    def _expect_results(self) -> None:
        if not self.results_path.exists():
            raise InputError(
                f"there are no results in {self.path}",
                "run `grader check` first, or name its folder with --out",
            )

    def _stored(self) -> ClassResults:
        """Return what results.json holds, or else its copy if that is the later."""
        results = self._parse(self.results_path)
        if backup.copied_revision(self.results_path) > results.revision:
            return self._parse(backup.copy_of(self.results_path))
        return results

    def _parse(self, path: Path) -> ClassResults:
        record = read_stored(path)
        if (digest := hashlib.sha256(record).digest()) not in self._parsed:
            self._parsed.clear()
            self._parsed[digest] = parse_results(path, record)
        return self._parsed[digest]

    def _store(self, results: ClassResults) -> None:
        replace_file(self.results_path, record := dump_results(results), durable=True)
        if backup.copied_revision(self.results_path) != results.revision:
            update_file(backup.copy_of(self.results_path), record)

    def _repair(self) -> None:
        """Put back what the stored files have lost by being replaced with older ones."""
        if not (results := self.earlier()):
            backup.discard(self.path)  # it belongs to results that somebody has deleted
        else:
            self._expect_decisions(results)
            if results.revision > self._parse(self.results_path).revision:
                self.notices.append(backup.restore_results(self.results_path))
        self.notices.extend(repair_log(self.log_path, results.submissions if results else ()))
        self.notices.extend(overrides.repair_overrides(self.overrides_path))

    def _pin_decisions(self, results: Mapping[str, Result]) -> None:
        """Complete the decisions from the results that they were made for, before those change."""
        log = self.log()
        complete = {
            student: tuple(pinned(each, results[student]) for each in log[student])
            for student in log.keys() & results.keys()
        }
        if changed := {student: own for student, own in complete.items() if own != log[student]}:
            write_log(self.log_path, changed)

    def _expect_decisions(self, results: ClassResults) -> None:
        if not self.overrides_path.exists() and any(each.override for each in results.submissions):
            raise InputError(
                f"{self.overrides_path} is missing, but some results here have overrides",
                "restore it; or, to drop them all, create it as an empty file",
            )
        if not self.log_path.exists() and any(each.decisions for each in results.submissions):
            raise InputError(
                f"{self.log_path} is missing, but some results here have marks or adjustments",
                f"copy it from {backup.FOLDER}/; or, to drop them all, grade into a new folder",
            )

    def _with_decisions(self, results: ClassResults) -> ClassResults:
        self._expect_decisions(results)
        entries = overrides.read_overrides(self.overrides_path)
        log = read_log(self.log_path, results.submissions)
        applied = (
            decided(overrides.with_override(each, entries), log.get(each.id, ()), results.late)
            for each in results.submissions
        )
        return replace(results, submissions=tuple(applied))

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
            reports = published(self.path) or self._refresh()[1]
            at = Lookup(reports.students).position(wanted)
            alone = reports.alone(at)
            (before,) = alone.submissions
            changed, written = record(before)
            after = decided(changed, self.log_of(before), alone.late)
            reports.update(at, replace(alone, submissions=(after,)), written)
        return before, after

    def _refresh(self) -> tuple[ClassResults, Published]:
        self._repair()
        seen, results = self._overrides_file(), self.load()
        self._store(results)
        return results, self._publish(results, seen)

    def _overrides_file(self) -> bytes:
        path = self.overrides_path
        return path.read_bytes() if path.exists() else overrides.TEMPLATE.encode()

    def _publish(self, results: ClassResults, overrides_seen: bytes) -> Published:
        if not self.overrides_path.exists():
            write_history(self.overrides_path, OverrideHistory())
            replace_file(self.overrides_path, overrides.TEMPLATE.encode())
        return write_reports(self.path, results, overrides_seen)


def refuse_stored_file(path: Path) -> None:
    """Refuse an output path that would replace a file of any --out folder."""
    path = Path(os.path.realpath(path))
    for folder in path.parents:
        first = path.relative_to(folder).parts[0].casefold()
        if first in _STORED and (folder / "results.json").exists():
            raise InputError(f"{path} belongs to the results in {folder}", "give --to a new name")
