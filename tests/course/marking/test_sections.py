"""Shares that keep sections, teams and those with the same wrong output together."""

import itertools
import random

from grader.course.marking.dealing import shared_out
from grader.course.store.shares import Shares
from grader.model import CriterionResult
from tests.course.marking.classroom import hand_in
from tests.course.marking.test_assign import shares
from tests.support import cli, make_result, unwrapped


def sections(out, **members):
    for section, ids in members.items():
        folder = hand_in(out, *ids, section=section)
    return folder


def test_sections_stay_whole_and_those_without_one_even_out_the_shares(tmp_path):
    sections(tmp_path, A="abcd", B="ef")
    made = shares(hand_in(tmp_path, "x", "y"), "ann", "bo", by="section")
    assert made == {"ann": [*"abcd"], "bo": [*"efxy"]}


def test_late_work_goes_to_its_sections_marker_and_a_new_section_to_the_lightest(tmp_path):
    sections(tmp_path, A="abc", B="d")
    said = cli("assign", "ann", "bo", "--by", "section", "--out", tmp_path).stdout
    assert "ann 3 students, 3 to mark, in A" in unwrapped(said)
    assert shares(sections(tmp_path, A="x", C="yz")) == {"ann": [*"abcx"], "bo": [*"dyz"]}
    assert "w" in shares(sections(tmp_path, A="w"), by="student")["bo"]


def test_a_dropped_markers_section_moves_whole_and_comes_back(tmp_path):
    folder = sections(tmp_path, A="ab", B="cd", C="ef")
    first = shares(folder, "ann", "bo", "cy", by="section")
    assert shares(folder, "ann", "bo") == {"ann": [*"abef"], "bo": [*"cd"]}
    assert shares(sections(tmp_path, C="g"), "ann", "bo", "cy") == first | {"cy": [*"efg"]}


def test_a_team_from_two_sections_stays_together(tmp_path):
    sections(tmp_path, A="ab", B="cdef")
    team = {"text": "int main() {}\n", "origin": "team 1"}
    hand_in(tmp_path, "x", section="B", **team)
    folder = hand_in(tmp_path, "y", "z", section="A", **team)
    assert shares(folder, "ann", "bo", by="section") == {"ann": [*"abxyz"], "bo": [*"cdef"]}


def test_earlier_shares_move_only_when_rebalanced(tmp_path):
    first = shares(folder := sections(tmp_path, A="ab", B="cd"), "ann", "bo")
    said = unwrapped(cli("assign", "--by", "section", "--out", tmp_path).stdout)
    assert "2 students are not with their section's marker" in said
    assert shares(folder) == first
    assert shares(folder, rebalance=True) == {"ann": [*"ab"], "bo": [*"cd"]}


def test_a_marker_who_is_left_without_a_section_is_pointed_out(tmp_path):
    sections(tmp_path, A="ab")
    said = cli("assign", "ann", "bo", "--by", "section", "--out", tmp_path).stdout
    assert "fewer sections than markers" in unwrapped(said)


def test_a_class_without_sections_is_refused_and_nothing_is_written(tmp_path):
    hand_in(tmp_path, "a")
    refused = cli("assign", "ann", "--by", "section", "--out", tmp_path, exits=2)
    assert "no student has a section" in refused.stderr
    assert not (tmp_path / "shares.json").exists()


def test_no_deal_of_whole_sections_is_more_even():
    rng, markers = random.Random(25), ("ann", "bo", "cy")
    criteria = (CriterionResult("output", "passed", 1, 1),)

    def unevenness(sizes, owners):
        pairs = list(zip(sizes, owners, strict=True))
        return sum(sum(size for size, owner in pairs if owner == name) ** 2 for name in markers)

    for _ in range(20):
        sizes = [rng.randint(1, 25) for _ in range(rng.randint(1, 7))]
        results = [
            make_result(f"{section}-{each}", criteria, section=str(section))
            for section, size in enumerate(sizes)
            for each in range(size)
        ]
        dealt = shared_out(Shares("", markers, by="section"), results)
        owners = [dealt.marker_of(f"{section}-0") for section in range(len(sizes))]
        assert all(dealt.marker_of(one.id) == owners[int(one.student.section)] for one in results)
        deals = itertools.product(markers, repeat=len(sizes))
        assert unevenness(sizes, owners) == min(unevenness(sizes, deal) for deal in deals)


def test_the_same_wrong_output_goes_to_one_marker_as_far_as_the_shares_stay_even(tmp_path):
    hand_in(tmp_path, *"abcde", printed="41")
    hand_in(tmp_path, "f", "h", printed="43")
    made = shares(hand_in(tmp_path, "g"), "ann", "bo")
    assert made == {"ann": [*"abcd"], "bo": [*"efgh"]}
