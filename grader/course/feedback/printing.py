"""Put plain text into a PDF, a Word file or a web page, for an LMS that shows it as one."""

from __future__ import annotations

import html
import textwrap

from grader.files.packing import zipped

_COLUMNS, _ROWS = 100, 64
"""This much 9-point Courier fits on both A4 and Letter paper."""
_OFFICE = "http://schemas.openxmlformats.org"


def as_html(text: str) -> bytes:
    return f'<!DOCTYPE html><meta charset="utf-8"><pre>{html.escape(text)}</pre>\n'.encode()


def as_docx(text: str) -> bytes:
    font = (
        '<w:rPr><w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/><w:sz w:val="16"/></w:rPr>'
    )
    paragraphs = "".join(
        f'<w:p><w:r>{font}<w:t xml:space="preserve">{html.escape(line)}</w:t></w:r></w:p>'
        for line in text.splitlines()
    )
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
        '<Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Override PartName="/word/document.xml" ContentType="application/'
        'vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
        f'<Relationship Id="rId1" Target="word/document.xml" '
        f'Type="{_OFFICE}/officeDocument/2006/relationships/officeDocument"/></Relationships>',
        "word/document.xml": f'<w:document xmlns:w="{_OFFICE}/wordprocessingml/2006/main">'
        f"<w:body>{paragraphs}</w:body></w:document>",
    }
    return zipped({name: part.encode() for name, part in parts.items()})


def as_pdf(text: str) -> bytes:
    """Write a PDF in a font that every reader has. A letter that it lacks is spelled `\\u0398`."""
    spelled = text.encode("cp1252", "backslashreplace").decode("cp1252")
    lines = [
        part
        for line in spelled.splitlines()
        for part in textwrap.wrap(line, _COLUMNS, drop_whitespace=False) or [""]
    ]
    pages = [lines[at : at + _ROWS] for at in range(0, len(lines), _ROWS)]
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 792] "
        "/Resources << /Font << /F 3 0 R >> >> >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        shown = "".join(f"<{line.encode('cp1252').hex()}> '\n" for line in page)
        stream = f"BT /F 9 Tf 11 TL 28 756 Td\n{shown}ET"
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    body, index = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{index}{trailer}".encode()
