"""Read the three files of the --out folder that cannot be remade, and repair older ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.course.store import backup, overrides, stamp
from grader.course.store.applying import decided, pinned
from grader.course.store.decisions import Log, read_log, repair_log, write_log
from grader.course.store.enrolling import Setting, enrolled
from grader.course.store.results_file import Head, dump_results, head_of, parse_results, revision_of
from grader.course.store.schema import open_stored
from grader.errors import InputError
from grader.files.writing import replace_file
from grader.model import ClassResults, Decision, Result


@dataclass(frozen=True)
class Records:
    """The records are results.json, decisions.json and overrides.toml. Reading takes no lock."""

    path: Path
    notices: list[backup.Notice] = field(default_factory=list, compare=False)
    """These tell people what was found changed or repaired, as the folder was written to."""
    _parsed: dict[str, ClassResults] = field(default_factory=dict, compare=False, repr=False)
    """This caches results.json by its digest, since a check reads it before and after grading."""

    @property
    def results_path(self) -> Path:
        return self.path / "results.json"

    @property
    def results_copy(self) -> Path:
        return backup.copy_of(self.results_path)

    @property
    def overrides_path(self) -> Path:
        return self.path / "overrides.toml"

    @property
    def log_path(self) -> Path:
        return self.path / "decisions.json"

    def earlier(self) -> ClassResults | None:
        """Return what results.json holds, if there is one, without reading the decisions."""
        return self._stored() if self.results_path.exists() else None

    def forget(self) -> None:
        """Free the memory of the results that were read."""
        self._parsed.clear()

    def were_graded(self) -> bool:
        return self.results_path.exists() or self.results_copy.exists()

    def head(self) -> Head:
        self._expect_results()
        head = head_of(self.results_path)
        is_latest = head and head.revision >= revision_of(self.results_copy)
        return head if head and is_latest else Head.of(self._stored())

    def log(self) -> Log:
        return read_log(self.log_path)

    def log_of(self, result: Result) -> Sequence[Decision]:
        return read_log(self.log_path, [result], only=result.id).get(result.id, ())

    def read(self, setting: Setting) -> ClassResults:
        """Read the stored results, and apply their `setting` and the decisions as they are now."""
        self._expect_results()
        results = self._with_decisions(enrolled(stored := self._stored(), setting, stored))
        for result in results.submissions:
            overrides.check_maximum(
                self.overrides_path, result.id, result.override, result.attainable
            )
        return results

    def _expect_results(self) -> None:
        if not self.results_path.exists():
            hint = "run `grader check` first, or name its folder with --out"
            if self.results_copy.exists():
                hint += f"; if results.json was deleted by mistake, copy {self.results_copy} there"
            raise InputError(f"there are no results in {self.path}", hint)

    def _stored(self) -> ClassResults:
        """Return what results.json holds, or else its copy if that is the later."""
        results = self._parse(self.results_path)
        if revision_of(self.results_copy) > results.revision:
            return self._parse(self.results_copy)
        return results

    def _parse(self, path: Path) -> ClassResults:
        with open_stored(path) as stream:
            if (digest := stamp.of_stream(stream)) not in self._parsed:
                self._parsed.clear()
                self._parsed[digest] = parse_results(path, stream)
        return self._parsed[digest]

    def _store(self, results: ClassResults) -> None:
        replace_file(self.results_path, dump_results(results), durable=True)
        if revision_of(self.results_copy) != results.revision:
            self.results_copy.parent.mkdir(exist_ok=True)
            replace_file(self.results_copy, dump_results(results))

    def _repair(self) -> None:
        """Put back what the stored files have lost by being replaced with older ones."""
        if not (results := self.earlier()):
            backup.set_aside(self.path)  # the copies belong to results that somebody has deleted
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
