"""The manual holds together, and the contributors' example works."""

import re
from collections import Counter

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


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.S | re.M)


def anchors(page):
    """Name each heading as GitHub does: lower case, no punctuation, and a number if repeated."""
    seen = Counter()
    for heading in re.findall(r"^#+ +(.*)", prose(page), re.M):
        text = re.sub(r"\]\(.*?\)", "", heading).strip().lower()
        name = re.sub(r"[^\w -]", "", text).replace(" ", "-")
        yield f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


def broken_links(page):
    for link in re.findall(r"\]\(([^):]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


def test_a_link_to_a_missing_page_or_heading_is_noticed(tmp_path):
    good, bad = ["#check--suite", "a.md#check--suite-1"], ["#comment", "a.md#suite", "b.md"]
    headings = '## `check = "suite"`\n' * 2 + "```sh\n# comment\n```\n"
    (tmp_path / "a.md").write_text(headings + " ".join(f"[x]({link})" for link in good + bad))
    assert list(broken_links(tmp_path / "a.md")) == bad
