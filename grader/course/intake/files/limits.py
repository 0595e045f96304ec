"""Set how much we are willing to read.

docs/reference/submissions.md lists these limits for users.
"""

MIB = 1 << 20

SOURCE_BYTES = MIB
PROGRAM_BYTES = 4 * MIB
"""This limits a student's sources together with everything that they include."""
PROGRAM_FILES = 200

DOCUMENT_BYTES = 50 * MIB
STUDENT_DOCUMENT_BYTES = 100 * MIB
STUDENT_DOCUMENTS = 50

STUDENT_ENTRIES = 5_000
STUDENT_DEPTH = 16
STUDENT_ARCHIVES = 20
ARCHIVE_NESTING = 3
ARCHIVE_ENTRIES = 20_000
"""The limits on entries, disk and unpacked bytes cover all of a student's archives together."""
STUDENT_DISK_BYTES = 256 * MIB
STUDENT_UNPACKED_BYTES = 1024 * MIB
"""Only a tar is unpacked whole. From a zip we read just the members that we need, each up to its
own limit, so the compression ratio needs no limit."""

DOWNLOAD_ENTRIES = 200_000
DOWNLOAD_BYTES = 64 * 1024 * MIB
METADATA_BYTES = 256 * MIB
DISK_ENTRIES = 1_000_000
CLASS_SOURCE_BYTES = 200 * MIB
