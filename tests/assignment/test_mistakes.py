"""A mistake in assignment.toml is refused with its line, and with the key that was meant."""

import pytest

from grader.assignment.bundled import bundled_assignments
from grader.checks import load_plan
from grader.errors import InputError
from grader.files.settings import read_settings

BUILD = '[build]\nsources = ["a.cpp"]\n'
CASE = '[[cases]]\nname = "one"\nexpected = ""\npoints = 1\n'
DECOYS = (
    '[[cases]] # [[cases]]\nname = "it\'s \\" = ["\npoints = 1.5\n'
    'expected = """\n[[cases]]\npoints = "x" \\"""\n"""""\n'
    "stdin = '''\n# '' [build]\n'''\n"
)


def refusal(folder, toml, **saving):
    (folder / "Makefile").touch()
    (folder / "assignment.toml").write_text(toml, **saving)
    with pytest.raises(InputError) as caught:
        load_plan(folder)
    return caught.value


@pytest.mark.parametrize(
    "toml",
    [
        BUILD + CASE + "[limits.run]\ncpu_seconds = 0 # here\n",
        BUILD + CASE + '[[cases]]\nname = "two"\nexpected = ""\npoints = "1" # here\n' + DECOYS,
        BUILD + DECOYS + '[[cases]] # here\nname = "two"\nexpected = ""\n' + CASE,
        BUILD + DECOYS + CASE + "[cases.deductions]\nnothing = 1 # here\n",
        'build.sources = ["a.cpp"]\nlimits.build.processes = 9\nlimits . run.x = 1 # here\n' + CASE,
        'build.sources = ["a.cpp"]\ncases = [\n{ name = "a", expected = "}", points = 1 },\n'
        '{ name = "b", expected = "" }, # here\n]',
        BUILD + CASE + '[criteria."a.\\u0062"]\ncheck = "memory"\n\'points\' = -1 # here\n',
        BUILD + CASE + "[criteria.run.deductions] # here\ncrash = 1\n",
        '\n[build] # here\nprogram = "a"\n' + CASE,
        BUILD + "[limits.run]\noutput_kib = 1 # here\n" + CASE.replace('""', repr("x" * 2000)),
    ],
)
@pytest.mark.parametrize("saving", [{}, {"encoding": "utf-16", "newline": "\r\n"}])
def test_the_line_is_that_of_the_key_or_else_of_its_table(toml, saving, tmp_path):
    line = toml[: toml.index("# here")].count("\n") + 1
    assert f"assignment.toml line {line}: " in str(refusal(tmp_path, toml, **saving))


def test_a_table_that_is_nowhere_has_no_line(tmp_path):
    assert "assignment.toml: cases: missing" in str(refusal(tmp_path, BUILD))


@pytest.mark.parametrize("folder", bundled_assignments().values(), ids=lambda path: path.name)
def test_every_key_of_a_bundled_assignment_is_found_on_its_line(folder):
    lines = (folder / "assignment.toml").read_text().splitlines()
    tables = [read_settings(folder / "assignment.toml", 1)]
    for table in tables:
        for key, value in table.values.items():
            with pytest.raises(InputError, match=r"toml line \d+: ") as caught:
                table.refuse(key, "wrong")
            number = int(str(caught.value).partition("toml line ")[2].partition(":")[0])
            assert key in lines[number - 1]
            if isinstance(value, dict):
                tables.append(table.table(key))
            elif key in ("cases", "examples"):
                tables += table.tables(key)


@pytest.mark.parametrize(
    ("toml", "hint"),
    [
        (BUILD + 'title = "x"\n' + CASE, "`title` belongs at the top of the file"),
        (BUILD + CASE + 'provided = ["b.h"]', "`provided` belongs under [build]"),
        (BUILD + CASE + "[limits]\nmemory_mib = 64", "`memory_mib` belongs under [limits.run]"),
        (BUILD + "memory_mb = 64\n" + CASE, "did you mean memory_mib? It belongs under [limits"),
        (BUILD + CASE + 'input = "1"', "did you mean stdin?"),
        (BUILD + CASE + 'Stdin-File = "x"', "did you mean stdin_file?"),
        (BUILD + CASE.replace("name", "nmae"), "did you mean name, where line 4 has nmae?"),
        (BUILD + CASE.replace("cases", "tests"), "did you mean cases?"),
        (BUILD + 'flags = "-Wall"\n' + CASE, "go in the Makefile"),
        (BUILD + CASE + "[run]\npoints = 1", "[criteria.run] or [limits.run]"),
        (BUILD + CASE + "[criteria.leaks]\npoints = 1", "give its kind with `check`"),
        (BUILD + "zzz = 1\n" + CASE, "the keys here are: sources,"),
    ],
)
def test_the_hint_gives_the_key_that_was_meant_and_its_table(toml, hint, tmp_path):
    assert hint in refusal(tmp_path, toml).hint
