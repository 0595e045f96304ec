import functools
import tempfile
from pathlib import Path

import pytest

from tests.compilers import toolchains


@pytest.fixture(scope="session")
def installed(local):
    """By name. These tests are run on purpose, so a missing compiler fails them."""
    with tempfile.TemporaryDirectory(dir=Path.home()) as top:  # a sandbox covers the usual places

        @functools.cache
        def install(name):
            if lack := toolchains.lack(name):
                pytest.fail(f"{lack}: see tests/compilers/toolchains.py", pytrace=False)
            return toolchains.install(name, Path(top, name))

        yield install
