"""Join what the files say about one student to the decisions that are already on record."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from grader.course.marking.decide import MOST_CHARACTERS, marks
from grader.course.marking.importing.claims import Claim, ImportSummary, Problem, Remark
from grader.course.marking.importing.corrections import corrections, is_rewording
from grader.course.store.applying import in_force, mark_score
from grader.errors import InputError
from grader.model import Decision, Result, Signature, Signed
from grader.reports.decisions import what
from grader.reports.marking.saved import fingerprint, thread_of, version_of
from grader.text.numbers import points
from grader.text.shown import clip, visible

Offer = tuple[Claim, Decision]


@dataclass
class Merger:
    """A merger leaves in `log` what --set-aside would store, and in `outcome` every problem."""

    result: Result
    log: list[Decision]
    sources: dict[str, bytes]
    importer: Signature
    prefer: Collection[str]
    outcome: ImportSummary

    def merge(self, claims: Sequence[Claim]) -> None:
        contests: dict[str, list[Offer]] = {}
        edits = self._new_edits([claim for claim in claims if not claim.sheet])
        for claim in (*edits, *self._new_rows([claim for claim in claims if claim.sheet])):
            if claim.is_erasure:
                self._erase(claim)
            elif not (decision := self._decision(claim)):
                continue
            elif not self.result.is_about(decision):
                self._add_superseded(claim, decision)
            else:
                self.outcome.counts["replaced"] += self._withdraw_thread(claim, replaced=True)
                if decision.kind == "mark":
                    contests.setdefault(decision.criterion, []).append((claim, decision))
                else:
                    self._add(decision)
        for criterion, offers in contests.items():
            self._settle(criterion, offers)

    def _new_edits(self, edits: Sequence[Claim]) -> list[Claim]:
        """Select the latest of each thread of the pages' edits, unless it is on record."""
        paged = (each for each in self.log if each.key.startswith("page:"))
        taken: dict[str, int] = {}
        for each in paged:
            taken[thread_of(each)] = max(taken.get(thread_of(each), 0), int(version_of(each)))
        news = [edit for edit in edits if (edit.stamp or 0) > taken.get(edit.thread, 0)]
        self.outcome.counts["known"] += len(edits) - len(news)
        in_order = sorted(news, key=lambda edit: edit.stamp or 0)
        return list({edit.thread: edit for edit in in_order}.values())

    def _new_rows(self, rows: Sequence[Claim]) -> list[Claim]:
        """Select the sheets' rows that are news, and withdraw the words that they correct."""
        found = corrections(rows, self.log)
        counting = {each for each in in_force(self.log) if self.result.is_about(each)}
        self.outcome.counts["known"] += len(found.known)
        for row in (row for row, decision in found.known if decision not in counting):
            message = f"{row.place} was imported before and no longer counts, so it was left"
            hint = f"to give it again: {self._how(row.said.criterion or 'CRITERION')}"
            self.outcome.remarks.append(Remark(message, hint))
        for one, other in found.clashes:
            about = f"{one.said.criterion} of {self.result.id}"
            message = f"{one.place} and {other.place} both mark {about}, differently"
            self.outcome.problems.append(Problem(message, "leave one of them out"))
        for row, old in found.outdated:
            self.outcome.counts["replaced"] += self._withdraw([old], row.by, replaced=True)
            if old.kind == "mark":  # its score stays
                self.log.append(replace(old, reason=""))
        return found.news

    def _decision(self, claim: Claim) -> Decision | None:
        said = replace(claim.said, comment=claim.said.comment.replace("\xa0", " "))
        if said.accept and said.accept not in (n.code for n in self.result.notes if n.review):
            return None  # a regrade has answered the question
        is_current = claim.digest in ("", self.result.source_digest, self.result.former_digest)
        try:
            checked = said if is_current else replace(said, file="")
            (made,) = marks(self.result, checked, claim.by, self.sources)
        except InputError as error:
            # A row can be fixed. A page may have been made before the rubric changed.
            message = f"{claim.place}, on {self.result.id}: {error}"
            self.outcome.problems.append(Problem(message, error.hint, claim.stamp is not None))
            self.log.append(self._unchecked(claim))
            return None
        # A page's numbers are binary, and a third of the points must stay one.
        score = None if made.points is None else Signed(made.points.limit_denominator(10**6))
        return replace(
            made,
            points=score,
            out_of=made.out_of and (claim.out_of or made.out_of),
            file=said.file,
            line=said.line,
            source_digest=claim.digest or made.source_digest,
            key=claim.key,
            corrects=self._corrected(claim, made) if is_current else claim.corrects,
            hidden=claim.hidden or self._were_hidden(made) or made.hidden,
        )

    def _corrected(self, claim: Claim, made: Decision) -> Fraction | None:
        """Return the automatic score that a mark was given for, which may have changed since."""
        if made.corrects is None or claim.corrects is not None:
            return claim.corrects if made.kind == "mark" else None
        # A sheet that only rewords a mark does not confirm it.
        earlier = [d for d in self.log if thread_of(d) == claim.thread and not d.withdrawn]
        same = (each.corrects for each in earlier if claim.sheet and each.points == made.points)
        return next((score for score in same if score is not None), made.corrects)

    def _were_hidden(self, made: Decision) -> bool:
        """Tell whether a decision repeats or rewords what was for staff, as no sheet says so."""
        others = {each.id for each in self.result.criteria} - {made.criterion}
        hidden = (each.reason for each in self.log if each.hidden and each.criterion not in others)
        return bool(made.reason) and any(
            f"\n{made.reason}\n" in f"\n{old}\n" or is_rewording(old, made.reason) for old in hidden
        )

    def _unchecked(self, claim: Claim) -> Decision:
        """Make a decision that is recorded, so that it is imported once, but is never in force."""
        said = claim.said
        given = [said.criterion, *([] if said.score is None else [f"{said.score:g}"]), *said.items]
        words = visible(" ".join(filter(None, [*given, said.comment]))[:MOST_CHARACTERS])
        return Decision("comment", claim.by, words, key=claim.key, withdrawn=self.importer)

    def _erase(self, claim: Claim) -> None:
        """Withdraw what a marker deleted, keeping its version so that no older save restores it."""
        self.outcome.counts["withdrawn"] += self._withdraw_thread(claim)
        if thread := [at for at, each in enumerate(self.log) if thread_of(each) == claim.thread]:
            self.log[thread[-1]] = replace(self.log[thread[-1]], key=claim.key)
        else:
            self.log.append(Decision("comment", claim.by, key=claim.key, withdrawn=claim.by))

    def _add_superseded(self, claim: Claim, decision: Decision) -> None:
        """Record a decision on a replaced source as if it came first, so a mark goes to review."""
        message = (
            f"{claim.place}: {self.result.id} has handed in another source than the one on which "
            f"{_words(decision)}"
        )
        hint = "`grader assign` remakes the page with the new source, where it can be confirmed"
        self.outcome.problems.append(Problem(message, hint, can_wait=True))
        if decision.kind == "mark" and self._marks_on(decision.criterion):
            self.log.append(replace(decision, withdrawn=self.importer))
        else:
            self._withdraw_thread(claim)
            self._add(decision)

    def _settle(self, name: str, offers: Sequence[Offer]) -> None:
        recorded = self._marks_on(name)
        rivals = [each for each in recorded[-1:] if any(_is_rival(each, c) for c, _ in offers)]
        everyone = [*rivals, *(mark for _, mark in offers)]
        # A sheet without --author bears the importer's name, so a name means their own mark first.
        preferred = (
            [mark for claim, mark in offers if self._prefers(claim.file, Path(claim.file).name)]
            or [mark for mark in rivals if self._prefers(mark.by.author)]
            or [mark for _, mark in offers if self._prefers(mark.by.author)]
        )
        criterion = next(each for each in self.result.criteria if each.id == name)

        def verdict(mark: Decision) -> Fraction:
            return mark_score(mark, criterion)

        verdicts = {verdict(mark) for mark in preferred or everyone}
        if len(verdicts) > 1:
            places = [*("on record" for _ in rivals), *(claim.place for claim, _ in offers)]
            lines = [
                f"{_words(mark, points(verdict(mark)))} ({place})"
                for mark, place in zip(everyone, places, strict=True)
            ]
            message = f"the marks for {name} of {self.result.id} disagree: {'; '.join(lines)}"
            self.outcome.problems.append(Problem(message, f"to decide: {self._how(name)}", True))
            verdicts.clear()
        elif rivals and verdict(rivals[0]) not in verdicts:
            self._withdraw(recorded, self.importer)
        agreed = [mark for mark in everyone if verdict(mark) in verdicts and mark.reason]
        for _, mark in offers:
            if verdict(mark) in verdicts:
                # Only the last mark shows, so it carries the words of all who agree.
                words = (each.reason for each in agreed if mark.hidden or not each.hidden)
                self._add(replace(mark, reason="\n".join(dict.fromkeys(words))))
            else:
                self.log.append(replace(mark, withdrawn=self.importer))

    def _prefers(self, *names: str) -> bool:
        return any(name.casefold() in self.prefer for name in names)

    def _marks_on(self, criterion: str) -> list[Decision]:
        """List the live marks on a criterion that were made for the present source."""
        live = (each for each in self.log if not each.withdrawn and self.result.is_about(each))
        return [each for each in live if (each.kind, each.criterion) == ("mark", criterion)]

    def _add(self, decision: Decision) -> None:
        self.log.append(decision)
        self.outcome.counts[decision.kind] += 1

    def _withdraw_thread(self, claim: Claim, replaced: bool = False) -> int:
        earlier = [d for d in self.log if thread_of(d) == claim.thread and not d.withdrawn]
        return self._withdraw(earlier, claim.by, replaced)

    def _withdraw(
        self, decisions: Sequence[Decision], by: Signature, replaced: bool = False
    ) -> int:
        if decisions:
            taken = {each: replace(each, withdrawn=by, replaced=replaced) for each in decisions}
            self.log = [taken.get(each, each) for each in self.log]
        return len(decisions)

    def _how(self, criterion: str) -> str:
        return f"grader mark {shlex.join([self.result.id, criterion])} --score N"


def _is_rival(recorded: Decision, claim: Claim) -> bool:
    """Tell whether a claim would overrule a recorded mark that its author had not seen."""
    if fingerprint(recorded) == claim.seen:
        return False
    # A sheet has no times, and may bear the name of whoever imported it.
    if claim.sheet or recorded.key.startswith("csv:"):
        return True
    is_own = recorded.by.author.casefold() == claim.by.author.casefold()
    return not is_own or recorded.by.seconds > claim.by.seconds


def _words(decision: Decision, score: str = "") -> str:
    items = f" for {', '.join(decision.items)}" if decision.items else ""
    said = f"gave {score}{items}" if score else f"recorded {what(decision)}"
    reason = f', "{clip(decision.reason, 200)}"' if decision.reason else ""
    return f"{decision.by.author} {said}{reason}"
