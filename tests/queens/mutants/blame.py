"""These helpers tell where feedback sends a student, by the parts that label a program."""

import re

PARTS = {
    # Boards that are wrong
    "every attack involves a queen in": "check",
    "see that your safety check (includes|follows)": "check",
    "how your safety check tests for that, and how any flags": "check mark",
    "try your safety check by hand .* the queens or flags that it reads": "check place mark",
    "the base case comes|print only in the base case": "base",
    "printed in the base case, and that this is not true at the first call": "base start",
    "the first call starts one": "start",
    "the recursive call should move on by one": "call",
    "the loop that tries each square": "loop",
    "put each on the board .* and take it off": "place undo",
    "take the queen off again": "undo",
    "placed before the board is printed, is drawn .* taken off": "base place print undo",
    "print while the queens are still in place": "print place base list",
    "where a square is printed, and where a queen is stored": "print place",
    "the test that chooses the symbol .* what an empty square holds": "print start undo",
    "clear the grid that you print": "print",
    "the bounds of the loops that print it": "print",
    "set the board's size": "size",
    "the size of the board wherever it is used": "size base loop print",
    # Boards that are repeated or missing
    "a second call that prints it|a test for the base case, that stands inside": "base list",
    "start the search once": "start list",
    "a second place that prints or searches": "base start list",
    "something ends the search there": "base loop call list counter",
    "a limit or a return that ends the search early": "base loop call list counter",
    "a return, a break or a flag": "base loop call start",
    "where a stored list is printed from, or any test of the counter": "list counter",
    # Layout
    "on a line of its own before this board|print exactly .* one space and the number": "counter",
    "(start|add 1 to) the counter|keep one counter|the counter gains 1|the count after": "counter",
    "no header counts its board|keep the count in an int": "counter",
    "what is printed here, and what is passed along to here": "counter base call start",
    "headers but no squares|spare squares|between squares|for an empty square": "print",
    "end the line after the|the loop that prints|loop over a row's": "print",
    "every empty square is set to": "start undo print",
    "draw the board only when it is full": "print base",
    "print each solution as a header|draw each board as": "print counter",
    "'\\\\n' too many|a header has a line to itself|after every row, the last": "print counter",
    "print only the (headers and the boards|squares)": "print counter",
    # How the program ended
    "check that the base case can be reached": "base call start",
    "check how deep the calls go, .* a large local array": "start base call",
    # These give the symptom, or a way to find the cause, and fit any part.
    "fix (that|what stopped the program|the wrong or repeated boards) first": "",
    "print the row and column of each queen as it is placed": "",
    "either the search never fills the board, or a full board is not printed": "",
    "see whether the search finds it again and again": "",
    "follow your search by hand towards this board": "",
    "Print each square that is tried for it": "",
    "find out how this one comes to be printed without": "",
    "find what prints this in the middle of a row": "",
    "a loop or a recursion that never ends": "",
    "(printing|allocating) that never stops": "",
    "Recursion that never runs|an instructor will read the code": "",
}
"""This maps phrases to the parts that they blame. A hint blames those of all its phrases."""


def named_parts(hint):
    named = [parts for words, parts in PARTS.items() if re.search(words, hint)]
    assert named, f"add this hint to PARTS, with the parts that it speaks of: {hint}"
    return set(" ".join(named).split())


def suspects(findings):
    """Return the parts of each hint that names any. What a tool saw at a line is no guess."""
    hints = (each.hint for each in findings if each.hint and not each.file)
    return [parts for hint in hints if (parts := named_parts(hint))]


def blames_innocent(mutant, findings):
    return any(mutant.line.part not in parts for parts in suspects(findings))


def is_located(mutant, findings):
    """A finding in the changed function locates a bug, as does a hint at one part or function."""
    lines, changed = mutant.program.lines, mutant.line
    for number in (each.line for each in findings if each.file and each.line in lines):
        if number == mutant.number or "" != lines[number].function == changed.function:
            return True
    for parts in suspects(findings):
        named = [line for line in lines.values() if line.part in parts]
        narrow = (
            len({line.part for line in named}) == 1 or len({line.function for line in named}) == 1
        )
        if changed.part in parts and narrow:
            return True
    return False
