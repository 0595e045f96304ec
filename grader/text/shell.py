"""Quote the words of a command that someone will paste into a shell."""

from __future__ import annotations

import shlex


def shell_word(word: str) -> str:
    """Quote for a shell without putting a control character on the clipboard."""
    if word.isprintable():
        return shlex.quote(word)
    try:
        data = word.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        data = word.encode("utf-8", "surrogatepass")
    spelled = (chr(byte) if bytes([byte]).isalnum() else f"\\x{byte:02x}" for byte in data)
    return f"$'{''.join(spelled)}'"
