"""Start a handout, as its __main__.py. Until it knows the version, it uses only plain Python 3."""

import json
import os
import sys
import zipfile
from pathlib import Path


def cache_folder() -> str:
    """Choose the cache's folder before any library is at hand, and for the grader to use too."""
    if not os.environ.get("GRADER_CACHE_DIR"):
        caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        os.environ["GRADER_CACHE_DIR"] = os.path.join(caches, "queens-grader")
    return os.environ["GRADER_CACHE_DIR"]


def unpacked(archive: zipfile.ZipFile, key: str) -> Path:
    """Unpack the handout once: the sandbox needs real files, and Python caches bytecode by them."""
    home = Path(cache_folder(), "handouts", key).absolute()
    if not home.is_dir():
        import tempfile

        home.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=str(home.parent)) as scratch:
            draft = os.path.join(scratch, key)
            archive.extractall(draft)
            try:
                os.rename(draft, str(home))
            except OSError:
                if not home.is_dir():  # otherwise, another run got there first
                    raise
    return home


def stop(problem: str, hint: str) -> None:
    print("error: " + problem + "\n  hint: " + hint, file=sys.stderr)
    sys.exit(3)


def main() -> None:
    path = Path(__file__).parent
    try:
        with zipfile.ZipFile(str(path)) as archive:
            facts = json.loads(archive.read("handout.json").decode())
            if list(sys.version_info) < facts["python"]:
                version = ".".join(map(str, facts["python"]))
                stop("this needs Python " + version + " or later", "try python" + version)
            home = unpacked(archive, facts["key"])
    except OSError as error:
        stop("cannot unpack: " + str(error), "set GRADER_CACHE_DIR to a folder that you can write")
    except Exception as error:  # whatever a damaged zip raises
        stop("this file is damaged: " + str(error), "download it again")
    sys.path[0] = str(home)
    from grader import self_check

    self_check.main(path, home / "assignment", facts["notice"])


if __name__ == "__main__":
    main()
