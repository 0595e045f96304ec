"""Advise on headers and names that only Windows has."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.cpp.language import Language

_HEADERS = re.compile(
    r"(conio|crtdbg|direct|dos|intrin|mmsystem|sdkddkver|shellapi|synchapi|tchar|ws2tcpip"
    r"|win(base|con|def|dows|dowsx|sock2?|user))\.h"
)
_EVERYDAY_HEADERS = ("io.h", "process.h")
_PROJECT_HEADERS = ("pch.h", "stdafx.h", "targetver.h")
_NAMES = (
    (r"_?getche?|_?kbhit", "read with `{0.stdin}`, or remove it if it only keeps a window open"),
    (r"Sleep", "remove it, if it only slows the program down"),
    (r"(\w*(printf|scanf)|fopen|(str|mem)(n?cpy|n?cat|tok)|localtime|ctime)_s",
     "use the standard function without `_s`, whose arguments may differ"),
    (r"_?(itoa|ltoa)(_s)?", "write the conversion yourself; for base 10, `sprintf` can do it"),
    (r"__int(8|16|32|64)", "write `{1}` in its place"),
    (r"_tmain|wmain|w?WinMain|_TCHAR", "start the program at `{0.main}`"),
    (r"clrscr|gets_s|_countof|_?str(n?icmp|cmpi|lwr|upr|rev)|_Crt[A-Z]\w+|DWORD|HANDLE|COORD"
     r"|GetStdHandle|GetTickCount(64)?|GetAsyncKeyState|[GS]etConsole[A-Z]\w+|ZeroMemory",
     "do its job with standard {0.name}, or with code of your own"),
)  # fmt: skip
_INTEGERS = {"__int8": "signed char", "__int16": "short", "__int32": "int", "__int64": "long long"}


def windows_header(header: str, quoted: bool) -> Advice | None:
    name = header.lower()
    if name in _PROJECT_HEADERS:
        message = f"{header} belongs to a Visual Studio project"
        hint = "remove this line, and include the standard headers that you use"
    elif _HEADERS.fullmatch(name) or (name in _EVERYDAY_HEADERS and not quoted):
        message = f"{header} exists only on Windows"
        hint = "remove this line, and replace any call that needs it, such as `getch()`"
    else:
        return None
    return Advice(header, message, hint, upsets="file", certain=True)


def windows_name(name: str, language: Language, source: str = "") -> Advice | None:
    for pattern, hint in _NAMES:
        if len(name) <= 40 and re.fullmatch(pattern, name):
            told = hint.format(language, _INTEGERS.get(name))
            if name == "__int64" and "%I64d" in source:
                told += ", and `%lld` in place of `%I64d`"
            return Advice(pattern, f"`{name}` exists only on Windows", told, certain=True)
    return None
