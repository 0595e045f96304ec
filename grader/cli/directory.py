"""List the commands in `grader --help`, by who is asking and in the order that they need them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from typer.core import TyperGroup

from grader.cli import (
    authoring,
    check,
    course,
    deciding,
    machine,
    marking,
    returning,
    review,
    similar,
    verify,
)

COMMANDS: dict[str, dict[Callable[..., None], str]] = {
    "Students": {
        check.check: "Grade the work in this folder, and say what to fix.",
        verify.verify: "Check output alone: ./program | grader verify",
        verify.expected: "Print the output that is expected.",
    },
    "Instructors, to grade and mark": {
        check.check: "Grade a class: grader check DOWNLOAD.zip",
        review.report: "See the class again, and what remains to do.",
        course.course: "See the term: every student, assignment and slip day.",
        review.show: "Print one student's feedback.",
        deciding.mark: "Mark a criterion, settle a review, or comment on a line.",
        marking.assign: "Share the class out, with a page for each marker.",
        marking.import_: "Merge the marks that markers send back.",
        deciding.adjust: "Add or take points, or give an extension.",
        deciding.override: "Replace a student's whole total.",
        deciding.withdraw: "List a student's decisions, or take one back.",
        similar.similar: "Show the submissions that are most alike, side by side.",
    },
    "Instructors, to hand back": {
        returning.export: "Fill in the grades in your LMS's gradebook.",
        returning.feedback: "Zip everyone's feedback, for upload to your LMS.",
    },
    "Authors of assignments": {
        authoring.init: "Start an assignment of your own.",
        authoring.record: "Write the expected output from your solution.",
        authoring.selftest: "Check that its examples get the scores that you declare.",
        authoring.handout: "Build one file with which students check their work.",
        authoring.gradescope: "Build a Gradescope autograder.",
    },
    "This machine": {
        machine.doctor: "Say which sandboxes work here, and how to fix the others.",
        machine.image: "Build the Docker image now, rather than on first use.",
        machine.clean: "Remove old images, volumes and cached files.",
    },
}


def name_of(command: Callable[..., None]) -> str:
    return command.__name__.removesuffix("_")


class Directory(TyperGroup):
    # Their types are click's or typer's own, depending on typer's version.
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, commands in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name_of(c).ljust(width), job) for c, job in commands.items()])
