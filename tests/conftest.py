import os

import pytest


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="rewrite snapshots/*.txt")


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
