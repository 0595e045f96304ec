"""The code that a handout and a Gradescope bundle carry."""

import subprocess
import sys

import pytest

from grader.errors import GraderFault
from grader.packaging.code import code_for
from grader.packaging.libraries import libraries_for
from tests.course.intake.downloads import write_folder

EVERY_IMPORT = """
import ast, importlib, pathlib, sys
sys.path.insert(0, ".")
for path in pathlib.Path("grader").rglob("*.py"):
    if "runner" not in path.parts:
        importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                exec(ast.unparse(node), {})
"""


@pytest.fixture(scope="module")
def handout():
    return code_for("grader.self_check")


@pytest.mark.slow
@pytest.mark.parametrize("start", ["self_check", "packaging.gradescope.autograder"])
def test_every_import_statement_works_on_a_bare_python_3_10(start, oldest_python, tmp_path):
    write_folder(tmp_path, code_for(f"grader.{start}").files)
    command = [oldest_python, "-I", "-S", "-c", EVERY_IMPORT]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_self_check_leads_to_no_code_that_is_only_for_staff(handout):
    ours = [name.split("/")[1:] for name in handout.files if name.startswith("grader/")]
    assert not {"cli", "packaging", "_bundled"} & {name[0] for name in ours}
    assert {name[1] for name in ours if name[0] == "actions"} == {"__init__.py", "check"}
    of_course = {"/".join(name[1:]) for name in ours if name[0] == "course" and name[1] != "intake"}
    assert of_course == {"__init__.py", "store/__init__.py"}
    assert not [name for name in handout.files if name.endswith((".js", ".html", ".so"))]


def test_a_self_check_needs_few_libraries_beside_those_for_docker(handout):
    of_docker = {library.name for library in libraries_for(["docker"])}
    others = {library.name for library in handout.libraries} - of_docker
    assert others == {"PyYAML", "tomli", "junit-xml", "six"}


def test_files_that_are_not_imported_go_with_their_package(handout):
    files = ("build/wrapper.sh", "cpp/runtime/Makefile", "sandbox/image/Dockerfile")
    assert {f"grader/{name}" for name in (*files, "sandbox/runner/serve.py")} <= set(handout.files)


def test_an_import_that_no_dependency_provides_is_our_fault():
    with pytest.raises(GraderFault, match="pytest"):
        libraries_for(["pytest"])


@pytest.mark.parametrize(
    ("declared", "oldest"),
    [
        ("Requires-Python: >=3.12", (3, 12)),
        ('Requires-Dist: absent-backport; python_version < "3.11"', sys.version_info[:2]),
        ("", (3, 0)),
    ],
)
def test_a_library_knows_the_oldest_python_that_it_can_serve(
    declared, oldest, tmp_path, monkeypatch
):
    files = {
        "tomli/__init__.py": "",
        "tomli-9.dist-info/METADATA": f"Name: tomli\nVersion: 9\n{declared}\n",
        "tomli-9.dist-info/RECORD": "tomli/__init__.py,,\n",
    }
    write_folder(tmp_path, {name: text.encode() for name, text in files.items()})
    monkeypatch.syspath_prepend(tmp_path)
    assert [library.oldest_python for library in libraries_for(["tomli"])] == [oldest]
