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
        verify.verify: "Check only the output: ./program | grader verify",
        verify.expected: "Print the expected output.",
    },
    "Teaching assistants": {
        review.show: "Print one student's feedback.",
        deciding.mark: "Score a criterion, settle a review, or comment on a line.",
        deciding.withdraw: "List a student's marks and comments, or take one back.",
    },
    "Instructors": {
        check.check: "Grade a class: grader check DOWNLOAD.zip",
        review.report: "Show the class's scores again, and what is left to do.",
        similar.similar: "Find similar submissions, and show them side by side.",
        marking.assign: "Divide the class among markers, with a marking page for each.",
        marking.import_: "Merge the marks that markers send back.",
        deciding.adjust: "Add or deduct points, or give an extension.",
        deciding.override: "Replace a student's total score.",
        returning.export: "Fill in the scores in your LMS's gradebook.",
        returning.feedback: "Zip everyone's feedback, for upload to your LMS.",
        course.course: "Show the term's scores and slip days for every student.",
    },
    "Assignment authors": {
        authoring.init: "Create an assignment, from your solved project or an example.",
        authoring.record: "Write the expected output by running your solution.",
        authoring.selftest: "Check that example submissions get the scores you expect.",
        authoring.handout: "Build one file with which students check their work.",
        authoring.gradescope: "Build a Gradescope autograder.",
    },
    "Anyone, to set up a machine": {
        machine.doctor: "Say which sandboxes work here, and how to fix the others.",
        machine.image: "Build the Docker image now, rather than on first use.",
        machine.clean: "Remove old Docker images, volumes and cached files.",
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
