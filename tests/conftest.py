"""This file holds the shared fixtures, and chooses the tests that `make test` runs."""

import os
import re
import signal

import pytest

from grader.errors import GraderFault
from grader.files.cache import Cache, cache_folder
from grader.sandbox.choose import Request, open_sandbox
from grader.sandbox.docker.engine import connect

COSTLY_FIXTURES = {"open_real", "browser"}  # every sandbox fixture uses open_real
# `make test` runs these although they open a sandbox. Each is a pattern for a test's id.
END_TO_END = (
    r"product/test_samples.py::.*\[local",
    r"sandbox/test_engine_faults.py::test_a_remote_engine_needs_no_shared_files",
    r"checks/suite/test_grading.py::test_doctest_vendored\[local",
    r"checks/build/test_cmake.py::test_warnings_errors_and_bugs",
    r"packaging/test_handout.py::test_it_grades_on_a_bare_python.*\[local",
)


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="rewrite snapshots/*.txt")


def pytest_configure():
    """Undo what `&` or `nohup` did to signals, which the processes of a test would inherit."""
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(config, items):
    """Mark as `quick` the tests that need no sandbox or browser, and those in END_TO_END."""
    unmatched = set(END_TO_END)
    for item in items:
        chosen = {pattern for pattern in END_TO_END if re.search(pattern, item.nodeid)}
        unmatched -= chosen
        costly = item.get_closest_marker("slow") or COSTLY_FIXTURES & set(item.fixturenames)
        if chosen or not costly:
            item.add_marker("quick")
    lists_all = config.option.collectonly and config.args_source is config.ArgsSource.TESTPATHS
    if lists_all and unmatched:
        raise pytest.UsageError(f"no test matches these of END_TO_END: {sorted(unmatched)}")


@pytest.fixture
def snapshot(request):
    """Compare text with snapshots/NAME.txt beside the test file."""

    def compare(name, text):
        path = request.path.parent / "snapshots" / f"{name}.txt"
        if request.config.getoption("--update-snapshots"):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8")

    return compare


@pytest.fixture(scope="session")
def require():
    """Skip for want of a tool, or fail if GRADER_TEST_REQUIRE lists it, as it does in CI."""

    def check(tool, problem):
        if problem and tool in os.environ.get("GRADER_TEST_REQUIRE", "").split():
            pytest.fail(f"{tool} is required here, but: {problem}")
        if problem:
            pytest.skip(f"needs {tool}: {problem}")

    return check


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """Keep the tests away from the user's cache, and from a CI system that runs them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GRADER_ASSIGNMENT", "NO_COLOR"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def open_real(require):
    """Open a sandbox by name, or skip with the reason why it does not work here."""
    opened = {}

    def opener(name):
        if name not in opened:
            base = os.environ.get("GRADER_BASE_IMAGE")
            try:
                opened[name] = open_sandbox(name, Request(cache_folder(), print, (), base))
            except GraderFault as fault:
                opened[name] = str(fault)
        require(name, opened[name] if isinstance(opened[name], str) else "")
        return opened[name]

    return opener


@pytest.fixture(scope="session", params=["docker", "local"])
def sandbox(request, open_real):
    return open_real(request.param)


@pytest.fixture(scope="session")
def local(open_real):
    return open_real("local")


@pytest.fixture(scope="session")
def engine(open_real):
    """Return a client of the real Docker engine, on which our image exists."""
    open_real("docker")
    return connect()


@pytest.fixture(scope="session")
def oldest_python(require):
    path = os.environ.get("GRADER_TEST_PYTHON_3_10")
    require("python3.10", "" if path else "GRADER_TEST_PYTHON_3_10 does not name one")
    return os.path.join(path, "bin/python3") if os.path.isdir(path) else path


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """Return a cache with no evidence, which still shares the compiler's runtime."""
    runtimes = cache_folder() / "runtimes"
    runtimes.mkdir(exist_ok=True)
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "runtimes").symlink_to(runtimes)
    monkeypatch.setenv("GRADER_CACHE_DIR", str(tmp_path / "cache"))
    return Cache(tmp_path / "cache")
