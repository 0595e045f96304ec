"""sample_submissions/, graded through the command line, and the reports that result."""

import csv
import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import xmlschema

from grader.course.store.results_file import dump_results, parse_results
from tests.support import SAMPLES, cli, stored

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

HERE = Path(__file__).parent
EXPECTED = tomllib.loads((HERE / "samples.toml").read_text())


@pytest.fixture(scope="module")
def out(sandbox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    before = {path: path.stat().st_mtime_ns for path in SAMPLES.rglob("*")}
    done = cli("check", SAMPLES, "--sandbox", sandbox.name, cwd=folder)
    assert "\x1b" not in done.stdout + done.stderr
    assert before == {path: path.stat().st_mtime_ns for path in SAMPLES.rglob("*")}
    (folder / "table.txt").write_text(done.stdout)
    return folder / "grader-results"


def test_every_sample_gets_its_declared_score_and_codes(out):
    actual = {}
    for student, entry in stored(out).items():
        findings = [found for part in entry["criteria"] for found in part["findings"]]
        codes = sorted({found["code"] for found in findings + entry["notes"]})
        actual[student] = {"score": entry["score"], "status": entry["status"], "codes": codes}
    assert actual == EXPECTED


def test_what_students_and_instructors_read(out, snapshot):
    if not json.loads((out / "results.json").read_text())["compiler"].startswith("g++ 12"):
        pytest.skip("the snapshots quote g++ 12")
    texts = [path.read_text() for path in sorted((out / "feedback").iterdir())]
    assert max(len(line) for text in texts for line in text.splitlines()) <= 80
    snapshot("sample-feedback", f"{'=' * 80}\n".join(texts))
    snapshot("sample-table", (out.parent / "table.txt").read_text())


def test_results_json_has_the_published_fields(out, sandbox):
    results = json.loads((out / "results.json").read_text())
    assert (results["format_version"], results["assignment"]) == (2, "queens")
    assert (results["sandbox"], results["compiler"]) == (sandbox.name, sandbox.toolchain.compiler)
    assert [entry["id"] for entry in results["submissions"]] == sorted(EXPECTED)
    tilly = stored(out)["tilly_trailing"]
    assert (tilly["name"], tilly["late"], tilly["max_score"]) == (None, False, 10)
    (finding,) = tilly["criteria"][2]["findings"]
    assert (finding["line"], finding["column"], finding["count"]) == (2, 16, 736)


def test_results_json_reads_back_whole(out):
    path = out / "results.json"
    with path.open("rb") as stream:
        assert b"".join(dump_results(parse_results(path, stream))) == path.read_bytes()


def test_scores_csv_agrees(out):
    rows = csv.DictReader((out / "scores.csv").read_text().splitlines())
    assert {row["id"]: float(row["score"]) for row in rows} == {
        key: value["score"] for key, value in EXPECTED.items()
    }


def test_junit_has_a_suite_per_student_and_a_case_per_criterion(out):
    xmlschema.validate(out / "junit.xml", HERE / "junit.xsd")
    suites = {suite.get("name"): suite for suite in ElementTree.parse(out / "junit.xml").getroot()}
    assert list(suites) == sorted(EXPECTED)
    for student, suite in suites.items():
        assert [case.get("name") for case in suite.iter("testcase")] == [
            f"{name} ({student})" for name in ("build", "run", "format", "solutions", "recursion")
        ]
        assert float(suite.find("testcase").get("time")) > 0
        assert (suite.get("failures") == "0") == (EXPECTED[student]["score"] == 10)
    assert "736 lines end with a space" in suites["tilly_trailing"].find(".//failure").text
