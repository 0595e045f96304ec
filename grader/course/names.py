"""Compare names and titles without regard to case, accents, punctuation or spacing."""

from __future__ import annotations

import unicodedata

_MOST_WORDS = 20
"""No name has more words, and comparing a longer text with itself would be slow."""


def words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    # Only Latin-style accents go: in other scripts a mark is a vowel that tells names apart.
    kept = (char for char in letters if not "\u0300" <= char <= "\u036f")
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in kept).split()


def squashed(text: str) -> str:
    """Join a name's words as Canvas's file names do, where "Quill, Mara" is "quillmara"."""
    return "".join(words(text))


def orders(name: str) -> set[str]:
    """Squash a name starting from each of its words, since the family name may be at either end."""
    parts = words(name)
    return {"".join(parts[at:] + parts[:at]) for at in range(len(parts[:_MOST_WORDS]))}


def related(one: str, other: str) -> bool:
    """Tell whether two names could be one person's, after a nickname or a change of family name."""
    if squashed(one) in orders(other):
        return True
    return _shares_a_word(one, other) or _shares_a_word(other, one)


def _shares_a_word(name: str, other: str) -> bool:
    """Tell whether a word of `name` is in `other`, or at either end of it if it is squashed."""
    whole, theirs = squashed(other), set(words(other))
    return any(
        word in theirs or whole.startswith(word) or whole.endswith(word)
        for word in words(name)
        if len(word) > 1 and not word.isdigit()
    )
