"""Attempts that no download dates, and stored files that cannot be right."""

import json
import shutil

import pytest

from tests.course.intake.downloads import write_folder, write_zip
from tests.support import cli, edit, queens, scores, stored, unwrapped, write_class

pytestmark = pytest.mark.usefixtures("local")
RIGHT, FLAWED = queens().encode(), queens(row_end=" ").encode()


@pytest.fixture
def check(tmp_path):
    def run(path, *options):
        done = cli(
            "check", path, "--out=out", "--sandbox=local", "--fail-under=0", *options, cwd=tmp_path
        )
        return unwrapped(done.stdout + done.stderr), stored(tmp_path / "out")

    return run


def standing(result):
    return result["score"], result["status"]


def test_an_email_and_a_download_that_differ_go_to_a_person(check, tmp_path):
    write_folder(tmp_path, {"mail/queens.cpp": RIGHT})
    write_class(tmp_path / "class", {"ann": FLAWED, "ben": FLAWED})
    check("mail/queens.cpp", "--id=ann")
    for _ in range(2):
        assert standing(check("class")[1]["ann"]) == (10, "review")
    assert "class/ann/queens.cpp" in unwrapped(cli("show", "ann", "--out", tmp_path / "out").stderr)
    check("class/ann")
    assert standing(check("class")[1]["ann"]) == (9, "failed")


def test_an_old_text_in_a_new_download_goes_to_a_person(check, tmp_path):
    for day, source in (("mon", FLAWED), ("tue", RIGHT), ("wed", FLAWED)):
        write_class(tmp_path / day, {"ann": source, "ben": RIGHT})
    seen = [standing(check(day)[1]["ann"]) for day in ("mon", "tue", "mon", "wed")]
    assert seen == [(9, "failed"), (10, "passed"), (10, "passed"), (10, "review")]


def test_an_undated_download_lowers_no_grade_unseen(check, tmp_path):
    write_class(tmp_path / "late", {"ann": RIGHT, "ben": FLAWED})
    write_class(tmp_path / "first", {"ann": FLAWED, "ben": RIGHT})
    check("late")
    for _ in range(2):
        assert list(map(standing, check("first")[1].values())) == [(9, "review"), (10, "passed")]


def test_a_choice_that_the_first_release_stored_still_stands(check, tmp_path):
    names = ("quill_LATE_4101_88001_queens.cpp", "reed_4102_88002_queens.cpp")
    write_zip(tmp_path / "all.zip", dict.fromkeys(names, FLAWED))
    write_folder(tmp_path, {"mail/queens.cpp": RIGHT})
    check("all.zip")
    check("mail/queens.cpp", "--id=4101")
    data = json.loads((path := tmp_path / "out" / "results.json").read_bytes())
    for result in data["submissions"]:
        for key in ("former_digest", "order", "by_hand", "passed_over", "unbuilt_matters"):
            del result[key]
    path.write_text(json.dumps(data | {"format_version": 1}))
    for _ in range(2):
        assert standing(check("all.zip")[1]["4101"]) == (10, "passed")


def test_a_kept_attempt_that_loses_points_in_a_regrade_has_its_other_source_reviewed(
    check, tmp_path
):
    late = write_zip(
        tmp_path / "a" / "quill_LATE_4101_88050_hw.zip", {"queens.cpp": RIGHT, "b.cpp": FLAWED}
    )
    write_zip(tmp_path / "all.zip", {"quill_4101_88001_queens.cpp": FLAWED})
    assert standing(check(late)[1]["4101"]) == (10, "passed")
    cli("init", tmp_path / "rules" / "queens", "--from=queens")
    edit(tmp_path / "rules/queens/assignment.toml", ('"X"', '"Q"'))
    assert standing(check("all.zip", "--assignment=rules/queens")[1]["4101"]) == (9, "review")


def test_only_id_goes_back_to_an_attempt_that_is_dated_earlier(check, tmp_path):
    first, late = "quill_4101_88001_queens.cpp", "quill_LATE_4101_87000_queens.cpp"
    write_folder(tmp_path, {f"a/{first}": FLAWED, f"b/{late}": RIGHT})
    write_zip(tmp_path / "all.zip", {late: RIGHT, "reed_4102_88002_queens.cpp": RIGHT})
    check("all.zip")
    said, results = check(f"a/{first}")
    assert (results["4101"]["score"], "with --id" in said) == (10, True)
    check(f"a/{first}", "--id=4101")
    assert check("all.zip")[1]["4101"]["score"] == 9


def test_later_work_whose_sources_are_gone_keeps_its_grade_and_is_not_passed_off_as_regraded(
    check, tmp_path
):
    write_class(tmp_path / "class", {"ann": FLAWED, "ben": FLAWED})
    write_folder(tmp_path, {"mail/queens.cpp": RIGHT})
    check("class")
    check("mail/queens.cpp", "--id=ann")
    shutil.rmtree(tmp_path / "out" / "sources")
    said, results = check("class")
    assert (standing(results["ann"]), "no longer holds" in said) == ((10, "passed"), True)
    assert standing(check("class", "--time-limit=5")[1]["ann"]) == (10, "review")
    write_class(tmp_path / "later", {"ann": RIGHT, "ben": FLAWED})
    assert standing(check("later")[1]["ann"]) == (10, "passed")


@pytest.fixture(scope="module")
def graded(tmp_path_factory, local):
    home = tmp_path_factory.mktemp("graded")
    write_class(home / "class", {"ann": RIGHT, "ben": FLAWED})
    cli("check", "class", "--out=out", "--sandbox=local", cwd=home)
    (home / "book.csv").write_text("Username,Queens |1\nann,\nben,\n")
    return home


@pytest.mark.parametrize(
    ("criterion", "key", "value", "cause"),
    [
        (2, "exact_score", "99", "submissions[1].criteria[2]: 99 of 2 points is impossible"),
        (2, "exact_score", "-1", "criteria[2].score: '-1' is not a number, 0 or more"),
        (2, "exact_score", "1/0", "criteria[2].score"),
        (2, "exact_score", None, "criteria[2]: its score does not go with"),
        (2, "score", 2, "criteria[2]: its score is 2, but its parts make 1"),
        (2, "status", "fine", "criteria[2].status"),
        (2, "id", "run", "submissions[1]: the criterion run appears 2 times"),
        (None, "id", "ann", "the id ann appears 2 times"),
        (None, "id", 4101, "submissions[1].id: 4101 is not text"),
        (None, "id", "", "its id is empty"),
        (2, "cases", [{"name": "a", "share": "99"}], "share is above 1"),
        (None, "late", "no", "submissions[1].late"),
        (None, "score", 10, "submissions[1]: its score is 10"),
        (None, "criteria", [], "submissions[1]: it must have criteria"),
        (None, "file_stem", "../ann", "is not a file name"),
        (None, "file_stem", "ann", "the file_stem ann appears 2 times"),
    ],
)
def test_impossible_results_are_refused_by_their_place(
    graded, criterion, key, value, cause, tmp_path
):
    data = json.loads((graded / "out" / "results.json").read_bytes())
    ben = data["submissions"][1]
    (ben if criterion is None else ben["criteria"][criterion])[key] = value
    (tmp_path / "results.json").write_text(json.dumps(data))
    refusal = cli(
        "export", graded / "book.csv", "--to", tmp_path / "up", "--out", tmp_path, exits=2
    )
    assert cause in unwrapped(refusal.stderr)
    assert not (tmp_path / "up").exists()


@pytest.mark.parametrize("name", ["results.json", "overrides.toml", "sources/ann/queens.cpp"])
@pytest.mark.parametrize("command", [("export", "book.csv", "--out=out"), ("gradescope",)])
def test_no_output_replaces_a_stored_file(graded, command, name, tmp_path):
    (tmp_path / "link").symlink_to(graded / "out")
    before = (graded / "out" / name).read_bytes()
    refusal = cli(*command, "--to", tmp_path / "link" / name, cwd=graded, exits=2)
    assert "belongs to the results" in unwrapped(refusal.stderr)
    assert (graded / "out" / name).read_bytes() == before
    cli(*command, "--to", "out/upload", cwd=graded)
    assert scores(graded / "out") == {"ann": 10, "ben": 9}
