"""Marks, comments and adjustments: how they stack, and what a regrade does to them."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from grader.checks import make_plan
from grader.course.store.folder import OutFolder
from grader.errors import InputError
from grader.model import CriterionResult, LatePolicy
from tests.course.marking.classroom import ITEMS, QUESTION, hand_in
from tests.course.store.desk import contents, run, store
from tests.support import cli, edit, make_result, one_case, stored, write_class


@pytest.fixture
def out(tmp_path):
    return hand_in(tmp_path / "out", "ada", "bo").path


def standing(out):
    return stored(out)["ada"]["score"], stored(out)["ada"]["status"]


def criterion(name, score, most=4, **fields):
    status = "passed" if score == most else "failed"
    return replace(CriterionResult(name, status, Fraction(score), Fraction(most)), **fields)


def test_decisions_stack_and_each_keeps_its_author_time_and_reason(out):
    said = run(out, "mark", "ada", "style", "--item=no-header", "--item=vague-names", "--author=al")
    assert "ada: 7/10 -> 7.5/10" in said
    run(out, "mark", "ada", "--at=main.cpp:3", "--comment=why?\nreally", "--author=bea")
    run(out, "adjust", "ada", "--by=3.1", "--reason=a slip of ours", "--author=cy")
    run(out, "adjust", "ada", "--by=-0.2", "--reason=wrong name", "--author=al")
    assert standing(out) == (10.4, "passed")
    log = OutFolder(out).log()
    assert [(each.by.author, each.reason) for each in log["ada"]] == [
        ("al", ""),
        ("bea", "why?\nreally"),
        ("cy", "a slip of ours"),
        ("al", "wrong name"),
    ]
    assert all(each.by.time.startswith("20") for each in log["ada"])
    assert list(log) == ["ada"]


def test_the_total_is_never_below_zero_but_the_debt_is_remembered(out):
    run(out, "adjust", "ada", "--by=-8", "--reason=copied")
    assert standing(out) == (0, "review")
    run(out, "mark", "ada", "style", "--score=2")
    assert standing(out) == (1, "failed")


@pytest.mark.parametrize(
    ("items", "words", "score"),
    [
        ({"a": -1.5, "b": -1}, ["--item=a", "--item=b"], 0),
        ({"a": -0.5}, ["--item=a", "--item=a"], 1.5),
        ({"a": -0.5}, ["--item=a", "--score=1"], 0.5),
        ({"a": 0.5, "b": 1}, ["--item=a"], 0.5),
        ({"a": 1.5, "b": 1}, ["--item=a", "--item=b"], 2),
        ({"a": -1, "b": 0.5}, ["--item=a", "--item=b"], 1.5),
        ({"fine": 0}, ["--item=fine"], 2),
    ],
)
def test_items_count_once_and_within_the_criterion(out, items, words, score):
    hand_in(out, "ada", items={name: Fraction(value) for name, value in items.items()})
    run(out, "mark", "ada", "style", *words)
    assert standing(out) == (7 + score, "failed")


def test_a_mark_settles_its_own_review_and_nothing_else_does(out):
    hand_in(out, "ada", doubtful=True, notes=(QUESTION,))
    run(out, "adjust", "ada", "--by=1", "--reason=a bonus")
    said = run(out, "mark", "ada", "output", "--comment=I will look")
    assert said.endswith("Still to decide: output, style, source-not-built.")
    assert run(out, "mark", "ada", "output", "--score=6").endswith(": style, source-not-built.")
    assert run(out, "mark", "ada", "style", "--score=0").endswith(": source-not-built.")
    assert standing(out) == (7, "review")
    run(out, "mark", "ada", "--accept=source-not-built")
    assert standing(out) == (7, "failed")
    hand_in(out, "ada", text="// new\n", notes=(QUESTION,))
    assert OutFolder(out).student("ada").open_questions == ["output", "style", "source-not-built"]


def test_a_changed_item_moves_the_total_and_a_dropped_one_asks_again(out):
    run(out, "mark", "ada", "style", "--item=no-header")
    hand_in(out, "ada", items=ITEMS | {"no-header": Fraction(-1, 4)})
    assert standing(out) == (8.75, "failed")
    hand_in(out, "ada", items={"vague-names": Fraction(-1)})
    assert standing(out)[1] == "review"
    assert "no longer has the item no-header" in stored(out)["ada"]["criteria"][1]["doubt"]
    hand_in(out, "ada")
    assert standing(out) == (8, "failed")


def test_a_regrade_moves_what_is_not_marked_and_a_new_maximum_asks_again(tmp_path):
    out = store(tmp_path, make_result("ada", (criterion("a", 1), criterion("b", 1))))
    run(out, "mark", "ada", "a", "--score=3")
    run(out, "adjust", "ada", "--by=-1", "--reason=untidy")
    store(out, make_result("ada", (criterion("a", 1), criterion("b", 4))))
    assert standing(out) == (6, "failed")
    store(out, make_result("ada", (criterion("a", 1, most=2), criterion("b", 4))))
    assert standing(out) == (5, "review")
    run(out, "withdraw", "ada", 1)
    assert standing(out) == (4, "failed")


def test_marks_on_a_changed_source_return_to_review_and_are_not_lost(out):
    run(out, "mark", "ada", "style", "--score=1.5", "--comment=who?", "--at=main.cpp:5")
    run(out, "adjust", "ada", "--by=1", "--reason=a bonus")
    log = OutFolder(out).log()
    hand_in(out, "ada", text="int main() {}\n")
    assert (standing(out), OutFolder(out).log()) == ((9.5, "review"), log)
    hand_in(out, "ada")
    assert standing(out) == (9.5, "failed")
    hand_in(out, "ada", text="int main() {}\n")
    run(out, "mark", "ada", "style", "--score=2")
    assert standing(out) == (10, "passed")


@pytest.mark.parametrize(("first", "mark"), [(0, 4), (4, 0)])
def test_marking_a_requirement_asks_about_what_depends_on_it(tmp_path, first, mark):
    later = criterion("b", first, requires=("a",), status="passed" if first else "skipped")
    out = store(tmp_path, make_result("ada", (criterion("a", first), later)))
    assert run(out, "mark", "ada", "a", f"--score={mark}").endswith("Still to decide: b.")
    run(out, "withdraw", "ada", 1)
    assert OutFolder(out).student("ada").criteria == (criterion("a", first), later)


def test_decisions_on_ungraded_work_wait_for_its_grade(tmp_path):
    nothing = replace(criterion("a", 0), status="ungraded", score=None)
    out = store(tmp_path, make_result("ada", (nothing,), error="the engine stopped"))
    assert "not graded yet" in run(out, "mark", "ada", "a", "--score=3")
    run(out, "adjust", "ada", "--by=1", "--reason=a bonus")
    assert standing(out) == (None, "ungraded")
    store(out, make_result("ada", (criterion("a", 0),)))
    assert standing(out) == (4, "passed")


def test_extensions_stack_and_one_that_changes_nothing_says_so(tmp_path):
    late = make_result("ada", (criterion("a", 10, 10),), download_time="2026-03-04T12:00:00+00:00")
    out = store(tmp_path, late, late=LatePolicy("2026-03-02T23:59:00+00:00", Fraction(1, 10)))
    extend = ("adjust", "ada", "--extend=1", "--reason")
    assert run(out, *extend, "illness") == "ada: 8/10 -> 9/10. The reports are up to date."
    assert run(out, *extend, "still ill").endswith("Their extensions add up to 2 days.")
    assert standing(out) == (10, "passed")
    assert "No late penalty applies" in run(out, *extend, "a match")


@pytest.mark.parametrize("amount", ["--by=-1", "--extend=2"])
def test_the_same_adjustment_is_refused_until_it_is_withdrawn(out, amount):
    run(out, "adjust", "ada", amount, "--reason=no name", "--author=al")
    hand_in(out, "ada", text="// new\n")
    with pytest.raises(InputError, match="that is decision 1 already, by al"):
        run(out, "adjust", "ada", amount, "--reason=No  name.", "--author=bea")
    run(out, "adjust", "bo", amount, "--reason=no name")
    run(out, "withdraw", "ada", 1)
    run(out, "adjust", "ada", amount, "--reason=no name")
    assert len(OutFolder(out).student("ada").decisions) == 1


def test_the_same_comment_is_shown_once(out):
    for score in (1, 2):
        run(out, "mark", "ada", "style", f"--score={score}", "--at=main.cpp:3", "--comment=why?")
    assert (run(out, "show", "ada").count("why?"), standing(out)) == (1, (9, "failed"))


def test_a_mark_says_which_it_replaces_and_the_list_shows_which_counts(out):
    assert "replaces" not in run(out, "mark", "ada", "style", "--score=0.5", "--author=al")
    assert "replaces" not in run(out, "mark", "ada", "style", "--comment=untidy")
    said = run(out, "mark", "ada", "style", "--item=vague-names")
    assert "This replaces al's mark of 0.5/2 for style." in said
    first, rest = run(out, "withdraw", "ada").split(" 2 comment")
    assert (first.endswith("; replaced by entry 3"), "replaced" in rest) == (True, False)
    run(out, "withdraw", "ada", 3)
    assert "replaced" not in run(out, "withdraw", "ada")


def test_a_withdrawal_brings_back_what_was_before_and_stays_on_record(out):
    assert run(out, "withdraw", "ada") == "There are no decisions."
    run(out, "mark", "ada", "style", "--score=1", "--author=al")
    run(out, "mark", "ada", "style", "--score=2", "--author=bea")
    run(out, "withdraw", "ada", 2, "--author=cy")
    assert standing(out) == (8, "failed")
    with pytest.raises(InputError, match="cy has already withdrawn"):
        run(out, "withdraw", "ada", 2)
    run(out, "withdraw", "ada", 1)
    assert standing(out) == (7, "review")
    listed = run(out, "withdraw", "ada")
    assert "2 style: 2, by bea" in listed
    assert "withdrawn by cy" in listed


def test_an_override_replaces_all_of_it_until_it_is_removed(out):
    run(out, "override", "ada", "--score=5", "--reason=agreed")
    assert run(out, "withdraw", "ada").startswith("An override sets the total.")
    assert "An override sets the total" in run(out, "mark", "ada", "style", "--score=2")
    run(out, "adjust", "ada", "--by=0.5", "--reason=a bonus")
    assert standing(out) == (5, "failed")
    run(out, "override", "ada", "--remove")
    assert standing(out) == (9.5, "failed")


def test_a_student_is_found_by_a_name_or_an_alias_that_is_theirs_alone(out):
    hand_in(out, "ada", "bo", name="Mara Quill")
    hand_in(out, "cy", name="Zoë Inkwell", aliases=("zoe@example.org",))
    for wanted in ("ZOË inkwell", "zoe@example.org"):
        assert run(out, "mark", wanted, "--comment=tidy").startswith("Zoë Inkwell (cy):")
    with pytest.raises(InputError, match="could be ada or bo"):
        run(out, "mark", "Mara Quill", "--comment=tidy")


NO_NUMBERS = ("nan", "inf", "-inf", "1e999")
REFUSED = [
    *((f"mark ada style --score={bad}", "from 0 to 2") for bad in (*NO_NUMBERS, "-1", "2.01")),
    *((f"adjust ada --by={bad} --reason=x", "from -10 to 10") for bad in (*NO_NUMBERS, "0", "11")),
    *((f"adjust ada --extend={bad} --reason=x", "above 0") for bad in (*NO_NUMBERS, "0", "367")),
    *((f"override ada --score={bad} --reason=x", "from 0 to 10") for bad in (*NO_NUMBERS, "-1")),
    ("mark adda --comment=x", "did you mean ada?"),
    ("mark ada stile --score=1", "did you mean style?"),
    ("mark ada style --item=no-heder", "did you mean no-header?"),
    ("mark ada output --item=no-header", "there are no items"),
    ("mark ada --score=1", "needs a criterion"),
    ("mark ada style", "nothing to record"),
    ("mark ada --accept=crash", "no note crash"),
    ("mark ada style --score=1 --at=main.cpp:1", "needs a comment"),
    ("mark ada --comment=x --at=mane.cpp:1", "did you mean main.cpp?"),
    ("mark ada --comment=x --at=main.cpp:0", "no line 0"),
    ("mark ada style --score=1 --comment=x --at=main.cpp:6", "5 lines, so no line 6"),
    ("mark ada --comment=x --at=main.cpp", "a file and a line"),
    ("mark ada --comment=x --at=main.cpp:-1", "a file and a line"),
    ("mark ada --comment=x --at=main.cpp:" + "9" * 5000, "a file and a line"),
    ("mark ada --comment=" + "x" * 10_001, "10,000 characters"),
    ("adjust ada --by=1", "needs a reason"),
    ("adjust ada --reason=x", "either --by"),
    ("adjust ada --by=1 --extend=1 --reason=x", "either --by"),
    ("override ada --remove", "has no override"),
    ("withdraw ada 0", "no decision 0"),
    ("withdraw ada 1", "no decision 1"),
]


def test_bad_input_is_refused_by_its_cause_and_changes_nothing(out):
    before = contents(out)
    for command, cause in REFUSED:
        with pytest.raises(InputError) as refusal:
            run(out, *command.split())
        assert cause in f"{refusal.value} {refusal.value.hint}", command
        assert contents(out) == before, command


def test_a_comment_on_a_source_that_is_gone_names_that_as_the_cause(out):
    (out / "sources" / "ada" / "main.cpp").unlink()
    with pytest.raises(InputError, match="does not hold a graded source of ada"):
        run(out, "mark", "ada", "--comment=x", "--at=main.cpp:1")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.unlink(), "is missing"),
        (lambda path: path.write_text(path.read_text()[:-9]), "is damaged"),
        (lambda path: edit(path, ('"3/2"', '"lots"')), "'lots' is not a number"),
        (lambda path: edit(path, ('version": 2', 'version": 3')), "format version 3"),
        (lambda path: edit(path, ('"3/2"', '"1e999999999"')), "is not a number"),
        (lambda path: path.write_text("[" * 100_000), "nested too deeply"),
    ],
)
def test_a_damaged_log_stops_every_decision_and_is_left_alone(out, damage, cause):
    run(out, "mark", "ada", "style", "--score=1.5")
    damage(out / "decisions.json")
    before = contents(out)
    with pytest.raises(InputError, match=cause):
        run(out, "mark", "bo", "style", "--score=1")
    assert contents(out) == before


def test_a_reformatted_log_keeps_even_students_who_are_not_in_the_results(out):
    run(out, "mark", "ada", "style", "--score=1.5")
    log = json.loads((out / "decisions.json").read_text())
    log["decisions"]["gone"] = log["decisions"]["ada"]
    (out / "decisions.json").write_text(json.dumps(log, indent=4), encoding="utf-16")
    run(out, "mark", "bo", "style", "--score=1")
    assert [*OutFolder(out).log()] == ["ada", "bo", "gone"]


MANUAL = 'expected = ""\n[criteria.style]\ncheck = "manual"\npoints = 2\n'


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        *((f"items.a = {bad}", "items.a: .* out of range") for bad in ("nan", "-inf", "-2.5", "3")),
        ('items.a = "-1"', "wrong type"),
        ('items = ["a"]', "wrong type"),
        ("deduction = 0.5", "unknown key"),
    ],
)
def test_a_bad_manual_criterion_is_refused(tmp_path, line, cause):
    with pytest.raises(InputError, match=cause):
        make_plan(one_case(tmp_path, MANUAL + line))


def test_a_manual_criterion_holds_a_class_in_review_but_not_a_self_check(local, tmp_path):
    one_case(tmp_path / "rules", MANUAL + "items.vague = -0.1")
    write_class(tmp_path / "class", {each: {"main.cpp": "int main() {}"} for each in ("ada", "bo")})
    check, out = ("check", "--assignment=rules", "--sandbox=local"), tmp_path / "grader-results"
    assert "marked by staff" in cli(*check, "class/ada", cwd=tmp_path).stdout
    cli(*check, "class", cwd=tmp_path)
    assert standing(out) == (10, "review")
    run(out, "mark", "ada", "style", "--item=vague")
    assert standing(out) == (11.9, "failed")
