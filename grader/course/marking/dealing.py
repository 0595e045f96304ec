"""Deal out the students who have no marker. Nobody who has one is moved."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from grader.course.store.applying import undecided
from grader.course.store.shares import Shares
from grader.model import Result
from grader.reports.marking.groups import groups_of

_MOST_TRIES = 50_000
"""The search for the most even deal of sections looks at about this many partial deals."""


@dataclass(frozen=True)
class _Team:
    """A team is the students of one upload, who stay together. Most teams have one member."""

    members: tuple[str, ...]
    effort: int
    """This counts what waits for a person in the team's work."""
    section: str
    """This is the section of most of its members."""


def shared_out(shares: Shares, results: Sequence[Result]) -> Shares:
    """Give each student the marker of their team, or else of their section, or an even share."""
    teams = _teams(results)
    following: dict[str, str] = {}
    for team in teams:
        if marker := next(filter(None, map(shares.marker_of, team.members)), None):
            following |= dict.fromkeys(team.members, marker)
    shares = shares.giving(following)
    if shares.by == "section":
        shares = _by_section(shares, teams)
    return shares.giving(_evenly(shares, teams, groups_of(results)))


def _teams(results: Iterable[Result]) -> list[_Team]:
    uploads: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        uploads[result.attempt.origin or result.id, result.source_digest].append(result)
    teams = []
    for members in uploads.values():
        sections = Counter(each.student.section for each in members if each.student.section)
        effort = max(len(undecided(each).open_questions) for each in members)
        section = max(sections, key=sections.__getitem__, default="")
        teams.append(_Team(tuple(each.id for each in members), effort, section))
    return teams


def _by_section(shares: Shares, teams: Sequence[_Team]) -> Shares:
    """Give each section a marker, and that marker its students who have none."""
    waiting: dict[str, list[str]] = defaultdict(list)
    holders: dict[str, Counter[str]] = defaultdict(Counter)
    loads = dict.fromkeys(shares.markers, 0)
    for team in teams:
        for student in team.members:
            if marker := shares.marker_of(student):
                holders[team.section][marker] += 1
                loads[marker] += 1
            else:
                waiting[team.section].append(student)

    chosen, sizes = {}, {}
    for section in sorted({team.section for team in teams} - {""}):
        marker = shares.marker_of_section(section)
        if not marker and holders[section].total() > len(waiting[section]):
            marker = holders[section].most_common(1)[0][0]
        if marker:
            chosen[section] = marker
            loads[marker] += len(waiting[section])
        else:
            sizes[section] = len(waiting[section])
    chosen |= _most_even(sizes, loads)
    students = {each: marker for section, marker in chosen.items() for each in waiting[section]}
    return shares.giving(students).giving_sections(chosen)


def _most_even(sizes: Mapping[str, int], loads: Mapping[str, int]) -> dict[str, str]:
    """Choose a marker for each section, largest first, keeping only the most even deals so far."""
    markers, sections = list(loads), sorted(sizes, key=sizes.__getitem__, reverse=True)
    width = 1 + _MOST_TRIES // (len(markers) * len(sections) or 1)
    deals: list[tuple[list[int], tuple[str, ...]]] = [(list(loads.values()), ())]
    for section in sections:
        distinct: dict[tuple[int, ...], tuple[list[int], tuple[str, ...]]] = {}
        for before, chosen in deals:
            for at, marker in enumerate(markers):
                after = [*before[:at], before[at] + sizes[section], *before[at + 1 :]]
                distinct.setdefault(tuple(sorted(after)), (after, (*chosen, marker)))
        deals = sorted(distinct.values(), key=lambda deal: sum(n * n for n in deal[0]))[:width]
    return dict(zip(sections, deals[0][1], strict=True))


def _evenly(
    shares: Shares, teams: Sequence[_Team], groups: Sequence[Sequence[Result]]
) -> dict[str, str]:
    """Fill the markers' places, keeping those with the same wrong output together if they fit."""
    places = _places(shares, teams)
    group_of = {result.id: at for at, group in enumerate(groups) for result in group}
    holders = [Counter(shares.marker_of(result.id) for result in group) for group in groups]
    waiting = (team for team in teams if not shares.marker_of(team.members[0]))
    chosen: dict[str, str] = {}
    for team in sorted(waiting, key=lambda team: group_of.get(team.members[0], len(groups))):
        free, group = places[team.effort, len(team.members)], group_of.get(team.members[0])
        alike = Counter() if group is None else holders[group]
        marker = max(+free, key=lambda name: (alike[name], free[name]))
        free[marker] -= 1
        alike[marker] += 1
        chosen |= dict.fromkeys(team.members, marker)
    return chosen


def _places(shares: Shares, teams: Sequence[_Team]) -> dict[tuple[int, int], Counter[str]]:
    """Count how many teams of each effort and size each marker is to get, the heaviest first."""
    loads: dict[str, Counter[int]] = {name: Counter() for name in shares.markers}
    places: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)

    def lightest(effort: int) -> str:
        def load(name: str) -> tuple[int, int]:
            as_heavy = sum(count for each, count in loads[name].items() if each >= effort)
            return as_heavy, loads[name].total()

        return min(shares.markers, key=load)

    def turn(team: _Team) -> tuple[bool, int, int]:
        return not shares.marker_of(team.members[0]), -team.effort, -len(team.members)

    for team in sorted(teams, key=turn):
        if not (marker := shares.marker_of(team.members[0])):
            marker = lightest(team.effort)
            places[team.effort, len(team.members)][marker] += 1
        loads[marker][team.effort] += len(team.members)
    return places
