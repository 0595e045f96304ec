"""Neither the reference nor a bug reaches a student, and tests cannot tell variants apart."""

import sys
import zipfile

from grader.checks.mutation.library import HOLLOW, LOADED
from grader.grading.collect import collect
from grader.grading.contract.requests import Run
from tests.checks.mutation.planted import (
    SECRET,
    SIZE,
    asserting,
    planted,
    read,
    scores,
    work,
)
from tests.packaging.test_handout import run
from tests.support import cli, grade, prepared, write_class

WITH_TEXT = {"staff/size.cpp": f'{SIZE}const char *motto = "{SECRET}";\n'}
PRINTING = f"""#include <fstream>
#include <iostream>
#include <sstream>
std::string library() {{
    std::stringstream all;
    all << std::ifstream("{LOADED}").rdbuf();
    return all.str();
}}
extern const char *motto;
"""


def test_nothing_that_a_build_or_a_run_prints_of_the_reference_is_shown(sandbox, tmp_path):
    names = (
        f"{PRINTING}int main(int, char **words) {{ std::cout << motto; return words[1][0] != 45; }}"
    )
    sources = {
        "includes": work(asserting("size_of();", '#include "size.cpp"\nint size_of(int) {}')),
        "by path": work(asserting("", '#include "staff/size.cpp"')),
        "assembles": work(asserting("", f'asm(".include \\"{HOLLOW}\\"");')),
        "prints": work(asserting("std::cout << library() << motto; return 1;", PRINTING)),
        "names": work(names),
    }
    given = planted(tmp_path, 'list_arguments = ["-n"]', files=WITH_TEXT)
    results = grade(sources, sandbox, given, explain="always")
    for result in results.values():
        assert result.score == 0
        assert SECRET not in read(result)
        assert "77441" not in read(result)
    assert "your test number 1 fails" in read(results["names"])


def test_the_runs_differ_only_in_the_librarys_bytes_and_have_no_source(local, tmp_path):
    plan, sandbox = prepared(planted(tmp_path, files=WITH_TEXT), local)
    files = {"my_tests.cpp": asserting("return size_of(0);").encode(), "size.cpp": b""}
    build, *runs = collect(files, plan, sandbox).requests.values()
    assert not any(SECRET.encode() in data for data in build.files.values())
    assert all(isinstance(each, Run) and [*each.files] == [LOADED] for each in runs)
    looks = {(r.build, r.arguments, *r.environment.items(), len(r.files[LOADED])) for r in runs}
    assert len(looks) == 1
    assert not any(b".debug_" in each.files[LOADED] for each in runs)


def test_a_header_of_the_references_own_lies_beside_no_build(local, tmp_path):
    files = {"staff/size.cpp": '#include "inner.h"\n', "staff/inner.h": SIZE}
    sources = {
        "ann": work(asserting("return size_of(0);")),
        "prying": work(asserting("int size_of;", header="inner.h")),
    }
    results = grade(sources, local, planted(tmp_path, files=files))
    assert scores(results) == {"ann": 3, "prying": 0}
    assert "inner.h: No such file" in read(results["prying"])


def test_a_checksum_of_the_library_catches_nothing(local, tmp_path):
    given = planted(tmp_path)
    known = prepared(given, local)[0].checks[-1].mutation.right.library
    checksum = sum(at * byte for at, byte in enumerate(known))
    body = "long sum = 0, at = 0;\nfor (unsigned char c : library()) sum += at++ * c;\n"
    results = grade(
        {"ann": work(asserting(f"{body}return sum != {checksum};", PRINTING))}, local, given
    )
    assert scores(results) == {"ann": 0}
    assert "sometimes fails" in read(results["ann"])


def test_the_handout_only_compiles_the_tests_and_the_bundle_has_the_reference(local, tmp_path):
    build = 'sources = ["my_tests.cpp"]\nprovided = ["size.h", ".staff/size.cpp"]'
    reference = 'reference = { "size.cpp" = ".staff/size.cpp" }'
    planted(tmp_path / "lab", build=build, reference=reference, files={".staff/size.cpp": SIZE})
    handout = ("handout", "--assignment=lab", "--to=check.pyz", "--sandbox=local")
    assert (
        "always hidden" in cli(*handout, "--include=.staff/size.cpp", cwd=tmp_path, exits=2).stderr
    )
    assert "nothing that earns points" in cli(*handout, cwd=tmp_path).stderr
    with zipfile.ZipFile(tmp_path / "check.pyz") as archive:
        inside = b"".join(
            archive.read(n) for n in archive.namelist() if n.startswith("assignment/")
        )
    assert not any(word in inside for word in (SECRET.encode(), b"77441", b"negative", b"staff"))
    write_class(tmp_path, {"ann": {"my_tests.cpp": asserting("return size_of(0);")}})
    said = run(sys.executable, "../check.pyz", "--sandbox=local", cwd=tmp_path / "ann").stdout
    assert "graded-later" in said
    assert "compile-error" not in said
    assert "Only staff check the other 6 of the 6 points" in said
    assert "No score: nothing that earns points can be checked here." in said
    assert "0/0" not in said
    (tmp_path / "ann/my_tests.cpp").write_text("not C++")
    run(sys.executable, "../check.pyz", "--sandbox=local", cwd=tmp_path / "ann", exits=1)
    cli("gradescope", "--assignment=lab", "--to=bundle.zip", cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "bundle.zip") as archive:
        assert archive.read("assignment/.staff/size.cpp") == SIZE.encode()
