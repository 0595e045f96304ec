"""Sharing a class out."""

import pytest

from grader.actions.assign import assign
from grader.errors import InputError
from tests.course.marking.classroom import hand_in, page_data
from tests.support import cli, unwrapped


def shares(folder, *names, **options):
    made = assign(folder, names, **options)
    return {one.marker: [s["student"] for s in page_data(one.page)["students"]] for one in made}


def test_both_the_students_and_the_reviews_are_shared_evenly(tmp_path):
    hand_in(tmp_path, "a", "c", "e", "g", doubtful=True)
    made = shares(hand_in(tmp_path, "b", "d", "f"), "ann", "bo")
    assert [len({*own} & {*"aceg"}) for own in made.values()] == [2, 2]
    assert sorted(map(len, made.values())) == [3, 4]


def test_late_work_and_a_new_marker_move_nobody(tmp_path):
    first = shares(hand_in(tmp_path, *"cdef"), "ann", "bo")
    folder = hand_in(tmp_path, "a", "b")
    assert shares(folder, "bo", "cy", "ann") == {**first, "cy": ["a", "b"]}
    assert shares(folder) == {**first, "cy": ["a", "b"]}


def test_a_dropped_marker_hands_on_and_gets_the_same_students_back(tmp_path):
    folder = hand_in(tmp_path, *"abcdef")
    first = shares(folder, "ann", "bo", "cy")
    said = unwrapped(cli("assign", "ann", "bo", "--out", tmp_path).stdout)
    assert "ann takes over 1 student from cy" in said
    assert "cy no longer has a share" in said
    assert "ann 3 students, 3 to mark" in said
    assert not (tmp_path / "marking" / "cy.html").exists()
    assert shares(folder, "ann", "bo", "cy") == first


def test_rebalancing_leaves_marked_students_where_they_are(tmp_path):
    folder = hand_in(tmp_path, *"abcd")
    shares(folder, "ann")
    cli("mark", "d", "style", "--score", 1, "--out", tmp_path)
    assert "--rebalance" in cli("assign", "ann", "bo", "--out", tmp_path).stdout
    made = shares(folder, rebalance=True)
    assert "d" in made["ann"]
    assert len(made["bo"]) == 2


def test_a_page_has_no_trace_of_another_share(tmp_path):
    folder = hand_in(tmp_path, "quillada", "reedbo", text="int main() {}\n")
    ann, bo = (share.page.read_text() for share in assign(folder, ["ann", "bo"]))
    assert "identical-source" in ann
    assert ("quillada" in ann, "reedbo" in ann) == (True, False)
    assert ("quillada" in bo, "reedbo" in bo) == (False, True)


def test_any_name_gets_a_page_of_its_own_inside_the_folder(tmp_path):
    folder = hand_in(tmp_path, *"abcd")
    pages = {share.page for share in assign(folder, ["../up", ".._up", "con", "Zoë Q"])}
    assert pages == set((tmp_path / "marking").iterdir())
    assert len(pages) == 4


def test_capitals_make_no_new_marker(tmp_path):
    folder = hand_in(tmp_path, *"ab")
    assert shares(folder, "ann", "bo") == shares(folder, "BO", "Ann")


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ([], "nobody has a share"),
        (["ann", "Ann"], "the same marker"),
        (["ann,bo"], "looks like a list"),
        ([" "], "cannot name a marker"),
    ],
)
def test_bad_names_are_refused(names, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        assign(hand_in(tmp_path, "a"), names)
