"""The manual holds together, and the contributors' example works."""

import re

import pytest

from grader.checks import KINDS
from tests.product.docs.pages import DOCS, PAGES, blocks
from tests.support import QUEENS, grade, queens, with_criteria


def test_the_kind_of_check_in_the_architecture_page_works(local):
    (code,) = blocks(DOCS / "architecture.md", "python")
    exec(code, names := {})
    rules = with_criteria(QUEENS, steady={"check": "optimised", "points": 3})
    sources = {
        "ann": queens(),
        "ben": queens(last='\n#ifdef __OPTIMIZE__\nputs("fast");\n#endif'),
        "cy": "int main( {",
    }
    results = grade(sources, local, rules, kinds=(*KINDS, names["OptimisedCheck"]))
    assert [(result.score, result.criteria[-1].status) for result in results.values()] == [
        (13, "passed"),
        (10, "failed"),
        (0, "skipped"),
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
