"""What students read is held in snapshots."""

from grader.reports.findings import finding_lines
from reference.queens.checker import stored_answers
from tests.queens.boards.test_stored import WAYS, source
from tests.queens.format.test_damage import DAMAGE
from tests.queens.format.test_one_cause import abreast, traced
from tests.queens.outputs import ONE, VARIANT, brute_force, case, drawn, findings, in_form, judge
from tests.queens.reading.test_layouts import LAYOUTS
from tests.queens.reading.test_unread import LAYOUTS as UNREAD
from tests.queens.reading.test_unread import written
from tests.queens.test_diagnosis import BUGS
from tests.queens.test_forms import SURPLUS, WRONG


def page(sections):
    lines = []
    for title, found in sections.items():
        lines.append(f"== {title}")
        for finding in found:
            lines += [*finding_lines(finding), ""]
    assert max(map(len, lines)) <= 80
    return "\n".join(lines)


def test_single_faults(snapshot):
    snapshot("damage", page({name: findings(judge(each[0])) for name, each in DAMAGE.items()}))


def test_layouts(snapshot):
    names = [
        *("blog post", "CRLF", "slash n", "from zero", "zeros in front", "header without a number"),
        *("header after the board", "1 0", "swapped", "checkered", "packed", "ruled grid"),
        *("worded labels", "colours", "a row too many", "no newlines", "chess squares"),
    ]
    outputs = {name: LAYOUTS[name][0](brute_force()) for name in names}
    outputs["counter passed by value"] = drawn(header="solution 1\n")
    outputs["side by side"] = abreast(2)
    outputs["debug drawings"] = traced()
    outputs["a square to a line"] = drawn(between="\n")
    outputs["letter in a row"] = drawn().replace("X - -", "X -a -", 1)
    outputs["count in a char"] = drawn().replace("solution 10\n", "solution :\n")
    outputs["silence"] = ""
    outputs["only a count"] = "There are 92 solutions\n"
    outputs["big squares"] = written(UNREAD["blocks"], brute_force())
    snapshot("layouts", page({name: findings(judge(text)) for name, text in outputs.items()}))


def test_bugs_in_the_search(snapshot):
    names = [
        *("no abs", "rays stop beside 0", "copy never cleared", "base case too soon"),
        *("base case and caller", "searched twice", "returns on success", "fundamental only"),
    ]
    sections = {name: findings(judge(drawn(BUGS[name][1](8)))) for name in names}
    sections["another size"] = findings(judge(drawn(size=6)))
    sections["stored"] = [stored_answers(case(), source(brute_force(), WAYS["table"]))]
    snapshot("bugs", page(sections))


def test_a_variant_is_explained_in_its_own_terms(snapshot):
    sections = {
        "default symbols": findings(judge(drawn(brute_force(6)[:2], size=6), **VARIANT)),
        "no board": findings(judge("4\n", **VARIANT)),
    }
    snapshot("variant", page(sections))


def test_one_solution_is_explained_in_its_own_terms(snapshot):
    outputs = {name: in_form(ONE, boards) for name, boards in (SURPLUS | WRONG).items()}
    outputs["title"] = "Solution:\n" + in_form(ONE)
    outputs["says that there is none"] = "Sorry, no solution\n"
    outputs["only a count"] = "92\n"
    sections = {name: findings(judge(text, **ONE)) for name, text in outputs.items()}
    sections["from zero"] = findings(
        judge(drawn(brute_force()[:1], header="solution 0\n"), solutions="one")
    )
    sections["stored"] = [stored_answers(case(**ONE), source(brute_force()[:1], WAYS["table"]))]
    snapshot("one", page(sections))
