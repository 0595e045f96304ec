"""Archives as tools really write them, and as they arrive damaged."""

import gzip
import lzma
import random
import stat
import subprocess
import sys
import tarfile
import zipfile

import pytest

from grader.course.intake.files import limits
from grader.errors import InputError
from tests.course.intake.downloads import tarred, write_folder, write_zip, zipped
from tests.course.intake.programs import A, B, outcomes, read
from tests.support import ROOT

TWO = {"ada/queens.cpp": A, "bob/queens.cpp": B}
NOISE = random.Random(1).randbytes(100_000)


def encrypted(data):
    """Set the flag in the index, which is all that can be seen without the password."""
    flags = data.index(b"PK\1\2") + 8
    return data[:flags] + bytes([data[flags] | 1]) + data[flags + 1 :]


def linked_zip():
    link = zipfile.ZipInfo("queens.cpp")
    link.create_system, link.external_attr = 3, (stat.S_IFLNK | 0o777) << 16
    return zipped({link: b"../ada/queens.cpp"})


def tar_member(kind):
    member = tarfile.TarInfo()
    member.type, member.linkname = kind, "../ada/queens.cpp"
    return tarred({"queens.cpp": member})


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth else {"queens.cpp": B})


@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz"])
def test_a_class_may_come_as_a_tar(tmp_path, compression):
    files = {**TWO, "ada/queens": b"\0" + NOISE, "cy/a.zip": zipped({"x": NOISE, "queens.cpp": A})}
    path = tmp_path / f"term.tar.{compression}".rstrip(".")
    path.write_bytes(tarred(files, compression))

    assert outcomes(read(path)) == {"ada": A, "bob": B, "cy": A}


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_backslashes_and_unflagged_names_are_mended(tmp_path, encoding):
    name = "Zoë".encode(encoding)
    data = zipped({f"{'#' * len(name)}\\queens.cpp": A, "bob\\": b"", "bob\\queens.cpp": B})
    path = tmp_path / "term.zip"
    path.write_bytes(data.replace(b"#" * len(name), name))

    assert outcomes(read(path)) == {"Zoë": A, "bob": B}


def test_a_path_that_leads_out_is_listed_and_nothing_is_written(tmp_path):
    path = write_zip(tmp_path / "in" / "term.zip", {**TWO, "../cy/queens.cpp": A})
    before = path.read_bytes()

    intake = read(path)

    assert outcomes(intake) == {"ada": A, "bob": B}
    assert [entry.path for entry in intake.entries if entry.fate == "ignored"] == [
        f"{path}/../cy/queens.cpp"
    ]
    assert (sorted(tmp_path.rglob("*")), path.read_bytes()) == ([path.parent, path], before)


BAD_ARCHIVES = {
    "cut short": (zipped({"queens.cpp": B})[:-30], "source-missing", "damaged"),
    "empty": (b"", "source-missing", "damaged"),
    "tar cut short": (tarred({"x": NOISE, "queens.cpp": B})[:5000], "source-missing", "damaged"),
    "encrypted": (encrypted(zipped({"queens.cpp": B})), "source-missing", "password"),
    "zip link": (linked_zip(), "source-missing", "is a link"),
    "tar link": (tar_member(tarfile.SYMTYPE), "source-missing", "is a link"),
    "tar hard link": (tar_member(tarfile.LNKTYPE), "source-missing", "is a link"),
    "tar pipe": (tar_member(tarfile.FIFOTYPE), "source-missing", "not an ordinary file"),
    "huge source": (zipped({"queens.cpp": b" " * 3_000_000}), "source-too-large", "1 MiB"),
    "huge tar source": (tarred({"queens.cpp": b" " * 3_000_000}), "source-too-large", "1 MiB"),
    "huge name": (tarred({"x" * 2_000_000: b""}), "source-too-large", "too long"),
    "too deep": (nested(3), "source-too-large", "depth of archives"),
}


@pytest.mark.parametrize(("data", "code", "cause"), BAD_ARCHIVES.values(), ids=BAD_ARCHIVES)
def test_a_bad_archive_affects_only_its_student(tmp_path, data, code, cause):
    intake = read(write_zip(tmp_path / "term.zip", {"ada/queens.cpp": A, "bob/work.zip": data}))

    assert outcomes(intake) == {"ada": A, "bob": code}
    assert cause in intake.submissions[1].problem.message


@pytest.mark.parametrize(
    "limit", ["STUDENT_DISK_BYTES", "ARCHIVE_ENTRIES", "STUDENT_UNPACKED_BYTES"]
)
def test_an_oversized_archive_affects_only_its_student(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    files = {"ada/queens.cpp": A, "bob/work.tgz": tarred({"x": NOISE, "queens.cpp": B})}

    intake = read(write_folder(tmp_path / "term", files))

    assert outcomes(intake) == {"ada": A, "bob": "source-too-large"}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("term.zip", zipped(TWO)[:-30], "damaged"),
        ("term.zip", b"<html>Please sign in</html>", "damaged"),
        ("term.tar", tarred(TWO, "")[:1024], "damaged"),
        ("term.zip", encrypted(zipped({"queens.cpp": A})), "password"),
        ("term.rar", b"Rar!\x1a", "only zip and tar"),
        ("term.zip", zipped({}), "is empty"),
    ],
    ids=range(6),
)
def test_a_bad_download_is_refused_with_its_cause(tmp_path, name, data, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(write_folder(tmp_path, {name: data}) / name)


def test_a_download_with_too_many_entries_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DOWNLOAD_ENTRIES", 1)

    with pytest.raises(InputError, match="entries"):
        read(write_zip(tmp_path / "term.zip", TWO))


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_damage_anywhere_in_an_archive_never_changes_a_source(tmp_path, pack):
    data = pack({"queens.cpp": B})
    files = {
        f"s{at}/work.zip": data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :]
        for at in range(len(data))
    }

    found = outcomes(read(write_zip(tmp_path / "term.zip", files)))

    assert len(found) == len(data)
    assert set(found.values()) == {B, "source-missing"}


def packed(sizes, pack):
    """A tar of files full of zeros, made without holding them."""
    parts = []
    for number, mebibytes in enumerate(sizes):
        member = tarfile.TarInfo(f"{number}.zip")
        member.size = mebibytes << 20
        parts += [pack(member.tobuf()), pack(bytes(1 << 20)) * mebibytes]
    return b"".join([*parts, pack(bytes(10240))])


def long_headers():
    member = tarfile.TarInfo("x")
    member.pax_headers = {"comment": "x" * 900_000}
    return gzip.compress(member.tobuf()) * 600 + gzip.compress(bytes(10240))


HOSTILE = {
    "one large tar": lambda: {"a.tgz": packed([200, 200], gzip.compress)},
    "many tars": lambda: {f"old{n}.tgz": packed([15, 15], gzip.compress) for n in range(19)},
    "xz": lambda: {"a.txz": packed([200], lzma.compress)},
    "many entries": lambda: dict.fromkeys(
        (f"old{n}.zip" for n in range(19)), zipped({str(n): b"" for n in range(19_000)})
    ),
    "deep paths": lambda: {"a.zip": zipped({f"{n}/" + "d/" * 60: b"" for n in range(19_000)})},
    "long headers": lambda: {"a.tgz": long_headers()},
}
READ_WITHIN_LIMITS = """
import pathlib, resource, sys
from tests.course.intake.programs import read
resource.setrlimit(resource.RLIMIT_FSIZE, (260 << 20,) * 2)
resource.setrlimit(resource.RLIMIT_AS, (300 << 20,) * 2)
for one in read(*map(pathlib.Path, sys.argv[1:])).submissions:
    print(one.id, one.problem and one.problem.review)
"""


@pytest.mark.slow
@pytest.mark.parametrize("upload", HOSTILE.values(), ids=HOSTILE)
def test_a_hostile_upload_costs_its_student_a_review_and_the_grader_little(tmp_path, upload):
    data = zipped(upload())
    folder = write_folder(tmp_path / "term", {"ada/submissions.zip": data, "bob/queens.cpp": B})
    named = [write_folder(tmp_path, {"ada.zip": data}) / "ada.zip", folder / "bob"]

    for paths in ([folder], named):
        command = [sys.executable, "-c", READ_WITHIN_LIMITS, *paths]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
        assert done.stdout == "ada True\nbob None\n", done.stderr
