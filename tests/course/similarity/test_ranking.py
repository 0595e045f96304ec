"""Which pairs come first, and what is shown of them."""

import pytest

from grader.course.similarity import index
from grader.course.similarity.fingerprints import read
from grader.course.similarity.overlap import overlap
from grader.course.similarity.ranking import Corpus, compare
from grader.model import Student
from grader.model.similarity import Work
from tests.course.similarity.programs import classmates, disguised, functions, program

STARTER = program("starter", 12)


def corpus_of(sources, earlier=None, starter=""):
    works = [
        Work((Student(id),), {"main.cpp": text.encode()}, term)
        for term, texts in (("", sources), ("old", earlier or {}))
        for id, text in texts.items()
    ]
    return Corpus(works, {"main.cpp": starter.encode()})


def flagged(*given, **more):
    pairs = compare(corpus_of(*given, **more)).worth_reading
    return [(*pair.a.labels, *pair.b.labels) for pair in pairs]


@pytest.mark.parametrize("seed", range(5))
def test_a_renamed_reordered_and_reformatted_copy_alone_stands_out(seed):
    sources = classmates(12) | {"ada": program(seed), "bo": disguised(seed)}
    assert flagged(sources) == [("ada", "bo")]


def test_fingerprints_ignore_names_but_not_which_are_the_same():
    def of(text):
        return read(text).fingerprints

    assert of("a = b + a * c[b] - f(a);") == of("x = y + x * z[y] - this->g(x);")
    assert of("a = b + a * c[b] - f(a);") != of("a = b + b * c[a] - f(a);")


@pytest.mark.parametrize("text", ["", "std::", "/* open", '"open', "#include <", "\0\udcff"])
def test_broken_code_is_read_as_far_as_it_goes(text):
    assert set(read(program(1) + text).fingerprints) >= set(read(program(1)).fingerprints)


def test_named_starter_code_is_no_match():
    two = classmates(2, STARTER)
    assert flagged(two) == [("s0000", "s0001")]
    assert flagged(two, starter=STARTER) == []


@pytest.mark.parametrize("size", [3, 30])
def test_starter_code_that_nobody_named_is_no_match(size):
    idle = {"idle": STARTER, "idler": STARTER + "// soon\n"}
    found = compare(corpus_of(classmates(size, STARTER) | idle))
    assert found.worth_reading == []
    assert [work.labels for work in found.too_short] == [["idle"], ["idler"]]


def test_this_terms_starter_is_found_among_many_earlier_works():
    assert flagged(classmates(6, STARTER), {f"e{n}": program(n) for n in range(30)}) == []


def test_what_many_share_counts_for_less_than_what_two_share():
    sources = classmates(40)
    for id in list(sources)[:15]:
        sources[id] += program("from a lecture", 3)
    sources |= {id: program(id) + program("theirs", 3) for id in ("ada", "bo")}
    assert flagged(sources) == [("ada", "bo")]


def test_two_earlier_works_are_no_pair():
    earlier = {"x": program(1), "y": program(1), "s0000": disguised("s3")}
    assert flagged(classmates(8), earlier) == [("s0003", "earlier: old: s0000")]


def test_a_crowd_of_identical_works_is_one_group_with_few_pairs():
    crowd = {f"c{number}": program("leak") for number in range(150)}
    found = compare(corpus_of(crowd | classmates(8) | {"bo": disguised("s3")}))
    assert [len(group) for group in found.groups] == [150]
    assert len(found.worth_reading) < 2 * 150
    assert (["s0003"], ["bo"]) in [(pair.a.labels, pair.b.labels) for pair in found.worth_reading]


def test_a_third_work_raises_its_copies_only_if_they_overlap():
    parts = functions("source", 10)

    def between_copies(one, other):
        copies = {"ada": "".join(parts), "bo": "".join(one), "cy": "".join(other)}
        pairs = compare(corpus_of(classmates(12) | copies)).worth_reading
        return [pair.through.labels for pair in pairs if pair.a.labels == ["bo"]]

    assert between_copies(parts[:7], parts[3:]) == [["ada"]]
    assert between_copies(parts[:5], parts[5:]) == []


def test_a_sample_of_a_large_class_gives_nearly_the_same_share(monkeypatch):
    sources = classmates(10) | {id: program(id, 10) + program(0, 10) for id in ("ada", "bo")}
    whole = compare(corpus_of(sources)).pairs[0]
    monkeypatch.setattr(index, "_MOST_HASHES", 2000)
    sampled = compare(corpus_of(sources)).pairs[0]
    assert sampled.code != whole.code
    assert sampled.code == pytest.approx(whole.code, abs=0.06)


def test_it_says_when_it_cannot_tell():
    def cautions(sources):
        return " ".join(compare(corpus_of(sources)).cautions)

    sums = {f"s{n}": f"int f(int a) {{ return a{' + a * 2' * n}{' - 1' * n}; }}" for n in range(9)}
    assert "too small to tell" in cautions(sums)
    assert "too few different submissions" in cautions(classmates(3))
    assert cautions(classmates(6)) == ""


def test_passages_are_the_copied_lines_and_not_the_starter():
    copied, own = program("copied", 2), program("bo", 1)
    sources = classmates(8, STARTER) | {"ada": STARTER + copied, "bo": own + copied + STARTER}
    corpus = corpus_of(sources)
    shown = []
    for passage in overlap(corpus, compare(corpus).pairs[0]).passages:
        ada, bo = (
            sources[id].split("\n")[lines.first - 1 : lines.last]
            for id, lines in (("ada", passage.a), ("bo", passage.b))
        )
        assert ada == bo
        assert (passage.a.first > STARTER.count("\n"), passage.others) == (True, 0)
        shown += ada
    assert len(shown) > 0.8 * copied.count("\n")


def test_equal_names_and_comments_are_evidence_only_if_unusual():
    given, odd = "// write your code here\nint given;\n", "/* dont ask me why */ int wibble;\n"
    copies = {"ada": given + odd + program(1), "bo": given + odd + disguised(1)}
    corpus = corpus_of(classmates(8, given) | copies)
    common = overlap(corpus, compare(corpus).pairs[0])
    assert (common.names, common.comments) == (("wibble",), ("dont ask me why",))


def test_a_long_table_is_matched_once():
    table = "int table[] = {" + "1, 2,\n" * 20_000 + "};\n"
    corpus = corpus_of(classmates(6) | {"ada": table + program(1), "bo": table + program(1)})
    (passage,) = overlap(corpus, compare(corpus).pairs[0]).passages
    assert passage.a == passage.b
    assert passage.a.last > 20_000
