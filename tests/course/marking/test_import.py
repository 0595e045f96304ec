"""Merging markers' files."""

import itertools
import json
from pathlib import Path

import pytest

from grader.course.marking.importing import MOST_BYTES, Refused, import_marks
from grader.reports.marking.saved import fingerprint
from tests.course.marking.classroom import hand_in, result_of
from tests.support import cli, unwrapped

HEADER = "id,criterion,score,comment\n"
AT_LINE = {"slot": "comment:1", "file": "main.cpp", "line": 3}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return hand_in(tmp_path / "grader-results", "ada", "ben", "0042")


def put(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


def save(folder, marker, stamp, *edits, **fields):
    """As a page would. An edit is about ada's style, unless it says otherwise."""
    whole = [{"student": "ada", "slot": "mark:style", "stamp": stamp} | edit for edit in edits]
    digests = {result.id: result.source_digest for result in folder.load().submissions}
    whole = [edit | {"digest": digests.get(edit["student"], "")} for edit in whole]
    head = {"format": "grader marks", "format_version": 1, "assignment": "towers", "marker": marker}
    return put(f"{marker}{stamp}.json", json.dumps(head | {"edits": whole} | fields))


def standing(folder, student="ada"):
    result = result_of(folder, student)
    score = "review" if result.status == "review" else result.score
    return score, [each.reason for each in result.decisions if each.reason]


def refusal(folder, *files, **options):
    before = folder.log()
    with pytest.raises(Refused) as caught:
        import_marks(folder, files, **options)
    assert folder.log() == before
    return [problem.message for problem in caught.value.problems]


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_the_latest_save_counts_in_whatever_order_they_come(order, folder):
    saves = [
        save(folder, "ann", 1, {"score": 2}, AT_LINE | {"comment": "first"}),
        save(folder, "ann", 2, {"score": 1}, AT_LINE | {"comment": "second"}),
        save(folder, "ann", 3, {"items": ["vague-names"], "comment": "why x?"}, AT_LINE),
    ]
    for index in order:
        import_marks(folder, [saves[index]])
    assert standing(folder) == (8.5, ["why x?"])
    log = folder.log()
    import_marks(folder, saves)
    assert folder.log() == log


def test_a_cleared_mark_is_withdrawn_with_those_before_it(folder):
    for stamp, edit in enumerate([{"score": 2}, {"score": 1}, {}], 1):
        import_marks(folder, [save(folder, "ann", stamp, edit)])
    assert standing(folder) == ("review", [])


def test_what_was_withdrawn_or_replaced_does_not_come_back(folder):
    files = [save(folder, "ann", 1, {"score": 2}), put("m.csv", HEADER + "ben,style,2,tidy\n")]
    import_marks(folder, files)
    cli("withdraw", "ada", 1)
    cli("mark", "ben", "style", "--score", 0)
    said = cli("import", *files)
    assert (standing(folder), standing(folder, "ben")) == (("review", []), (7, []))
    assert "Nothing new" in said.stdout
    assert "m.csv row 2 was imported before and no longer counts" in said.stderr


def test_a_disagreement_is_reported_and_the_rest_can_go_on(folder):
    ann = save(folder, "ann", 1, {"score": 2, "comment": "fine"}, {"student": "ben", "score": 1})
    bo = save(folder, "bo", 2, {"items": ["no-header"]})
    said = unwrapped(cli("import", ann, bo, exits=2).stderr)
    assert 'ann gave 2, "fine" (ann1.json entry 1); bo gave 1 for no-header (bo2.json' in said
    assert "grader mark ada style --score N" in said
    assert not folder.log()
    cli("import", ann, bo, "--set-aside")
    assert (standing(folder), standing(folder, "ben")) == (("review", []), (8, []))
    assert "| fine" in cli("withdraw", "ada").stdout
    cli("mark", "ada", "style", "--score", 1.5)
    cli("import", ann, bo)
    assert standing(folder) == (8.5, [])


@pytest.mark.parametrize(("winner", "score"), [("Ann", 9), ("bo2.json", 7)])
def test_a_standing_mark_yields_only_when_told_to(winner, score, folder):
    import_marks(folder, [save(folder, "ann", 1, {"score": 2})])
    bo = save(folder, "bo", 2, {"score": 0})
    assert "ann gave 2 (on record); bo gave 0" in refusal(folder, bo)[0]
    import_marks(folder, [bo], prefer=[winner])
    assert standing(folder) == (score, [])


def test_a_mark_that_the_marker_saw_may_be_replaced(folder):
    import_marks(folder, [save(folder, "ann", 1, {"score": 2})])
    seen = fingerprint(folder.log()["ada"][0])
    import_marks(folder, [save(folder, "bo", 2, {"score": 0, "seen": seen})])
    assert standing(folder) == (7, [])


def test_markers_who_agree_both_keep_their_words(folder):
    ann = save(folder, "ann", 1, {"score": 1, "comment": "terse"})
    import_marks(folder, [ann, save(folder, "bo", 2, {"items": ["no-header"], "comment": "who?"})])
    assert standing(folder) == (8, ["terse\nwho?"])


def test_a_mark_on_a_superseded_source_is_reported_and_then_waits_in_review(folder):
    edits = [{"score": 2}, AT_LINE | {"comment": "unused"}, {"student": "ben", "score": 1}]
    ann = save(folder, "ann", 1, *edits)
    hand_in(folder.path, "ada", text="int main() {}\n")
    assert ["another source" in each for each in refusal(folder, ann)] == [True, True]
    import_marks(folder, [ann], set_aside=True)
    assert (standing(folder), standing(folder, "ben")) == (("review", ["unused"]), (8, []))


def test_a_mark_on_a_superseded_source_displaces_none_on_the_new_one(folder):
    ann = save(folder, "ann", 1, {"score": 2})
    hand_in(folder.path, "ada", text="int main() {}\n")
    import_marks(folder, [save(folder, "bo", 2, {"score": 0})])
    import_marks(folder, [ann], set_aside=True)
    assert standing(folder) == (7, [])


def test_an_item_that_left_the_rubric_strands_nothing_else(folder):
    ann = save(folder, "ann", 1, {"items": ["gone"]}, {"student": "ben", "score": 1})
    assert refusal(folder, ann) == ["ann1.json entry 1, on ada: style has no item called gone"]
    import_marks(folder, [ann], set_aside=True)
    assert (standing(folder), standing(folder, "ben")) == (("review", []), (8, []))


def test_every_problem_is_listed_at_once(folder):
    rows = 'ada,style,1,"two\nlines"\nzed,style,1,\nben,stile,1,\nben,style,3,\nben,style,50%,\n'
    rows += "ben,,1,\nben,style,1,a, b\nada,style,2,\nben;style;1;\n"
    with Path("huge.csv").open("wb") as huge:
        huge.truncate(MOST_BYTES + 1)
    files = [
        put("m.csv", HEADER + rows),
        save(folder, "ann", 1, assignment="queens"),
        save(folder, "ann", 2, format_version=2),
        save(folder, "ann", 3, {"student": "zed", "score": 1}),
        save(folder, "ann", 4, {"stamp": "soon"}),
        put("cut.json", '{"format": "grader ma'),
        put("ann.html", "<!DOCTYPE html>"),
        put("grades.csv", "id,score\nada,9\n"),
        put("empty.csv", ""),
        Path("huge.csv"),
        Path("absent.csv"),
    ]
    starts = [
        "m.csv row 3: no student has the id zed",
        "m.csv row 6: the score 50% is not",
        "m.csv row 8: it has 5 cells",
        "m.csv row 10: no student has the id ben;style;1;",
        "ann1.json holds marks for queens",
        "ann2.json has format version 2",
        "ann3.json entry 1: no student has the id zed",
        "ann4.json is damaged: edits[0].stamp",
        "cut.json is damaged",
        "ann.html is a web page",
        "grades.csv has no column called criterion",
        "empty.csv is empty",
        "huge.csv is over 20 MB",
        "cannot read absent.csv",
        "m.csv row 2 and m.csv row 9 both mark style of ada",
        "m.csv row 4, on ben: there is no criterion called stile",
        "m.csv row 5, on ben: style takes a score from 0 to 2",
        "m.csv row 7, on ben: a score or an item needs a criterion",
    ]
    said = refusal(folder, *files, set_aside=True)
    assert [each[: len(start)] for each, start in zip(said, starts, strict=True)] == starts


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER + '0042,style,1.5,"très, bien"\n0042,,,see me\nada,style,,\n', "utf-8"),
        ("sep=;\r\nID;Criterion;Score;Comment\r\n42;Style;1,5;très, bien\r\n42;;;see me", "cp1252"),
        (
            "HW3\n\ncomment\tscore\tcriterion\tid\ntrès, bien\t1.50\tstyle\t42.0\nsee me\t\t\t42",
            "utf-16",
        ),
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(text, encoding, folder):
    for _ in range(2):
        import_marks(folder, [put("m.csv", text, encoding)], author="cy")
    assert standing(folder, "0042") == (8.5, ["see me", "très, bien"])
    assert [each.by.author for log in folder.log().values() for each in log] == ["cy", "cy"]


def test_an_id_without_its_zeros_is_never_guessed(folder):
    hand_in(folder.path, "42")
    assert refusal(folder, put("m.csv", HEADER + "42,style,1,\n")) == [
        "m.csv row 2: 42 could be 0042 or 42"
    ]
    import_marks(folder, [put("m.csv", HEADER + "42,style,1,\n0042,style,2,\n")])
    assert (standing(folder, "42"), standing(folder, "0042")) == ((8, []), (9, []))


def test_a_corrected_csv_replaces_itself_but_not_another_file(folder):
    import_marks(folder, [put("ann.csv", HEADER + "ada,style,1,\n")])
    import_marks(folder, [put("ann.csv", HEADER + "ada,style,2,\n")])
    assert standing(folder) == (9, [])
    assert "disagree" in refusal(folder, put("bo.csv", HEADER + "ada,style,0,\n"))[0]
