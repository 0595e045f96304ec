"""A sheet of marks that is edited and imported again, beside what people have decided."""

import pytest

from grader.course.marking.importing import MOST_ENTRIES, Refused, import_marks
from tests.course.marking.classroom import hand_in, result_of
from tests.course.marking.test_import import HEADER, put, refusal, save, standing
from tests.course.store.desk import run, store
from tests.course.store.test_decisions import criterion
from tests.support import make_result


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return hand_in(tmp_path / "out", "ada", "ben")


def take(folder, rows, name="m.csv", header=HEADER, **options):
    return import_marks(folder, [put(name, header + rows)], **options)[0]


@pytest.mark.parametrize("author", ["", "al"])
def test_a_sheet_replaces_a_person_s_own_mark_only_when_it_is_named(folder, author):
    run(folder.path, "mark", "ada", "style", "--score=2", f"--author={author}")
    sheet = put("m.csv", HEADER + "ada,style,1,\n")
    assert "disagree" in refusal(folder, sheet, author=author)[0]
    me = folder.log()["ada"][0].by.author
    import_marks(folder, [sheet], author=author, prefer=[me])
    assert standing(folder) == (9, [])
    take(folder, "ada,style,0,\n", author=author, prefer=["m.csv"])
    assert standing(folder) == (7, [])


@pytest.mark.parametrize("names", ["aaaa", "abcd"])
def test_a_sheet_can_go_back_to_an_earlier_score_and_comment(folder, names):
    for name, (score, day) in zip(names, [(1, "Monday"), (2, "Friday")] * 2, strict=True):
        rows = f"ada,style,{score},\nada,,,Come on {day}\n"
        take(folder, rows, f"{name}.csv", author="ann")
        assert standing(folder) == (7 + score, [f"Come on {day}"])


def test_another_file_that_repeats_a_replaced_score_is_a_disagreement(folder):
    take(folder, "ada,style,1,\n")
    take(folder, "ada,style,2,\n")
    assert take(folder, "ada,style,2,\n", "moved.csv").counts["known"] == 1
    assert "disagree" in refusal(folder, put("bo.csv", HEADER + "ada,style,1,\n"))[0]


def test_an_old_sheet_beside_its_correction_changes_nothing(folder):
    files = [put(f"{n}.csv", HEADER + f"ada,style,{n},\nada,,,Come on day {n}\n") for n in (1, 2)]
    for each in ([files[0]], [files[1]], files, files[::-1]):
        import_marks(folder, each, author="ann")
    assert standing(folder) == (9, ["Come on day 2"])


def test_a_corrected_comment_leaves_the_others_and_revives_none_that_was_withdrawn(folder):
    take(folder, "ada,,,rude\nada,,,kept\nada,,,tyop\nada,style,,terse\n", author="ann")
    run(folder.path, "withdraw", "ada", 1)
    take(folder, "ada,,,about the design\n", "design.csv", author="ann")
    take(folder, "ada,,,from bo\n", author="bo")
    take(folder, "ada,,,rude\nada,,,kept\nada,,,typo\nada,style,1,terse\n", author="ann")
    assert standing(folder) == (8, ["kept", "about the design", "from bo", "typo", "terse"])


def test_a_sheet_without_a_column_leaves_what_that_column_said(folder):
    take(folder, "ada,style,1,terse\n")
    take(folder, "ada,style,2\n", header="id,criterion,score\n")
    assert standing(folder) == (9, ["terse"])
    for _ in range(2):
        take(folder, "ada,style,too terse\n", header="id,criterion,comment\n")
        take(folder, "ada,see me\n", header="id,comment\n")
        assert standing(folder) == (9, ["too terse", "see me"])


@pytest.mark.parametrize(
    "header",
    [
        *("id,criterion,Points,comment", "id,critrion,name,comment", "id,question,score,comment"),
        *("id,criterion,style,comment", "id,name,style,score"),
    ],
)
def test_a_column_under_another_name_is_not_dropped(folder, header):
    assert ", but has " in refusal(folder, put("m.csv", f"{header}\nada,style,1,terse\n"))[0]


def with_design(folder, **fields):
    by_hand = {"manual": True, "status": "review"}
    design = criterion("design", 0, **by_hand, **fields)
    criteria = (criterion("output", 4), criterion("style", 0, **by_hand), design)
    store(folder.path, make_result("ada", criteria), make_result("ben", criteria))


def test_columns_may_be_named_after_manual_criteria(folder):
    with_design(folder)
    header = "ID,Style (4),design,total,Comment\n"
    (remark,) = take(folder, "ada,1,2,3,good\nben,,,,\n", header=header).remarks
    assert remark.message == "m.csv has other columns; not read: total"
    take(folder, "ada,2,2,4,very good\nben,0,,,\n", header=header)
    assert (standing(folder), standing(folder, "ben")) == ((8, ["very good"]), ("review", []))


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("id,style,output", "output, which is graded automatically"),
        ("id,style,style (4)", "two columns for style"),
        ("id,score,comment", "no column called criterion"),
        ("id,style,design,comment", "about design, which is hidden"),
    ],
)
def test_columns_that_leave_a_doubt_are_refused(folder, header, cause):
    with_design(folder, hidden=True)
    assert cause in refusal(folder, put("m.csv", header + "\nada" + ",1" * header.count(",")))[0]


@pytest.mark.parametrize("column", ["style", "score"])
def test_a_comment_beside_a_hidden_criterion_s_column_stays_with_staff(folder, column):
    hand_in(folder.path, "ada", hidden=True)
    take(folder, "ada,0,looks copied\n", header=f"id,{column},comment\n")
    assert standing(folder) == (7, ["looks copied"])
    assert "copied" not in run(folder.path, "show", "ada")


def test_bare_scores_are_for_the_one_manual_criterion_unless_they_may_be_totals(folder):
    assert "may be totals" in refusal(folder, put("m.csv", "id,score\nada,8\nben,1\n"))[0]
    take(folder, "ada,2\nben,1\n", header="id,score\n")
    assert [standing(folder, each)[0] for each in ("ada", "ben")] == [9, 8]


@pytest.mark.parametrize(("name", "author"), [("m (2).csv", ""), ("m.csv", "ann")])
def test_a_sheet_that_is_downloaded_again_or_given_an_author_corrects_its_words(
    folder, name, author
):
    take(folder, "ada,style,1,far too terse\nada,,,come on Tuesday\nada,,,from another\n")
    rows = "ada,style,1,much too terse\nada,,,come on Thursday\n"
    for _ in range(2):
        take(folder, rows, name, author=author)
        score, words = standing(folder)
        assert (score, sorted(words)) == (8, ["come on Thursday", "from another", "much too terse"])


def test_remarks_that_may_be_a_marker_s_own_are_named_and_not_read(folder):
    (remark,) = take(folder, "ada,style,1,hm\n", header="id,criterion,score,remarks\n").remarks
    assert (remark.message, standing(folder)) == (
        "m.csv has no comment; not read: remarks",
        (8, []),
    )


@pytest.mark.parametrize("words", ["looks copied", "This looks copied."])
def test_a_sheet_s_words_for_staff_stay_hidden_when_its_row_changes(folder, words):
    hand_in(folder.path, "ada", hidden=True)
    take(folder, "ada,style,0,looks copied\n")
    hand_in(folder.path, "ada")
    take(folder, f"ada,style,1,{words}\n")
    take(folder, "ada,style,1,fine\n", "bo.csv")
    shown = run(folder.path, "show", "ada")
    assert ("copied" in shown, "fine" in shown) == (False, True)


def test_a_page_s_edits_hold_for_the_rubric_that_it_showed(folder):
    secret = {"score": 1, "comment": "looks copied", "hidden": True}
    part = {"slot": "mark:output", "score": 4, "corrects": "0"}
    import_marks(folder, [save(folder, "ann", 1, secret, part)])
    assert "copied" not in run(folder.path, "show", "ada")
    assert result_of(folder, "ada").open_questions == ["output"]


def test_only_the_first_of_another_class_s_ids_get_a_hint(folder):
    with pytest.raises(Refused) as caught:
        take(folder, "".join(f"z{number},style,1,\n" for number in range(200)))
    assert [bool(each.hint) for each in caught.value.problems] == [True] * 10 + [False] * 190


def test_input_past_a_limit_is_refused(folder):
    rows = "".join(f"ada,,,{number}\n" for number in range(MOST_ENTRIES + 1))
    deep = [put(f"{n}.json", '{"a":' * n + "1" + "}" * n) for n in (21, 100_000)]
    huge = save(folder, "ann", 1, {"score": 1, "out_of": "1e999999999"})
    assert refusal(folder, *deep, huge, put("m.csv", HEADER + rows)) == [
        "21.json is nested more than 20 deep",
        "100000.json is nested more than 20 deep",
        "ann1.json is damaged: edits[0].out_of: '1e999999999' is not a number, 0 or more",
        "there are 501 entries on ada, and the most is 500",
    ]
