"""List the commands in `grader --help`, by who is asking and in the order that they need them."""

from __future__ import annotations

from typing import Any

from typer.core import TyperGroup

COMMANDS = {
    "Students": {
        "check": "Grade the work in this folder, and say what to fix.",
        "verify": "Check output alone: ./program | grader verify",
        "expected": "Print the output that is expected.",
    },
    "Instructors, to grade and mark": {
        "check": "Grade a class: grader check DOWNLOAD.zip",
        "report": "See the class again, and what remains to do.",
        "show": "Print one student's feedback.",
        "mark": "Mark a criterion, settle a review, or comment on a line.",
        "assign": "Share the class out, with a page for each marker.",
        "import": "Merge the marks that markers send back.",
        "adjust": "Add or take points, or give an extension.",
        "override": "Replace a student's whole total.",
        "withdraw": "List a student's decisions, or take one back.",
    },
    "Instructors, to hand back": {
        "export": "Fill in the grades in your LMS's gradebook.",
        "feedback": "Zip everyone's feedback, for upload to your LMS.",
    },
    "Authors of assignments": {
        "init": "Start an assignment of your own.",
        "record": "Write the expected output from your solution.",
        "selftest": "Check that its examples get the scores that you declare.",
        "handout": "Build one file with which students check their work.",
        "gradescope": "Build a Gradescope autograder.",
    },
    "This machine": {
        "doctor": "Say which sandboxes work here, and how to fix the others.",
        "image": "Build the Docker image now, rather than on first use.",
        "clean": "Remove old images, volumes and cached files.",
    },
}


class Directory(TyperGroup):
    # Their types are click's or typer's own, depending on typer's version.
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, commands in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), job) for name, job in commands.items()])
