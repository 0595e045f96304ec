"""Advice on a missing `;`, and on code outside every function."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.complaint import SEMICOLON, Advice, Complaint, Program

OUTSIDE_FUNCTION = Advice(
    "outside",
    "this code is outside every function",
    "look above it for a `}` too many or a missing `{`",
    upsets="file",
)
_NO_SEMICOLON = re.compile(r"expected (?:(?:',' or )?';'|initializer before)")


def punctuation(complaint: Complaint, _: Program) -> Advice | None:
    if re.match(
        r"expected unqualified-id before '(for|if|else|while|do|return|switch)'"
        r"|expected declaration before '}'|extraneous closing brace",
        complaint.text,
    ):
        return OUTSIDE_FUNCTION
    if not _NO_SEMICOLON.match(complaint.text):
        return None
    rest = complaint.after.strip()
    if complaint.before.strip() and rest and not rest.startswith("}"):
        message = "something is missing here, such as a `;`"
        hint = "end the statement with `;`, or join its parts with an operator such as `<<`"
        if complaint.before.lstrip().startswith("for"):
            hint = "a `for` has three parts with `;` between them: `for (start; test; step)`"
        return Advice("joint", message, hint, upsets="statement")
    hint = "every statement ends with `;`, and so does the `}` of a class or struct"
    return Advice(SEMICOLON, "a `;` is missing", hint, upsets="statement")
