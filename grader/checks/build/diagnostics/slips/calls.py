"""Say which arguments a call gives, and which member a type lacks."""

from __future__ import annotations

import difflib
import re

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.type_names import kind_of, spelt
from grader.checks.build.diagnostics.words import Words
from grader.text.shown import clip, plural

# Each pattern is for a library function's name and the kinds of its arguments.
_CALL_HINTS = (
    (r"(sort|reverse) (container|string)", "give the range, as in `(v.begin(), v.end())`"),
    (r"(max|min) container", "`*{0}_element(v.begin(), v.end())` finds it among the elements"),
    (r"erase whole", "it takes a position, as in `v.erase(v.begin() + i)`"),
    (r"getline string whole", "read a line into a `string` with `getline(cin, text)`"),
    (r"getline istream (whole|decimal)", "it reads text; a number is read with `>>`"),
    (r"sto(i|l|ll) char", "a digit's value is `c - '0'`"),
    (r"append char", "add one character with `+=`"),
)
# Each pattern is for a library type and the member that was asked of it.
_MEMBER_HINTS = (
    (r"(vector|deque|list|set|map|queue|stack)<.* (length|len|lenght)|string (len|lenght)",
     "write `size()`"),
    (r"(vector|deque|list)<.* (push|add|append)", "add an element with `push_back`"),
    (r"(stack|queue|priority_queue)<.* (push_back|add)", "add an element with `push`"),
    (r"(set|multiset)<.* (push|push_back|add)", "add an element with `insert`"),
    (r"(?:vector<.*|string) (sort|reverse)",
     "write `{0}(v.begin(), v.end())`, from <algorithm>"),
)  # fmt: skip


def argument_count(site: Site) -> Advice | None:
    match = site.says(r"too (few|many) arguments to function '(?:[^'(]*[ :*&])?(\w+)(\(.*\))?'")
    if not match:
        return None
    name = clip(match[2], 30)
    message = f"this call gives `{name}` too {match[1]} arguments"
    if match[3] and match[1] == "many":
        message = f"`{name}` takes {plural(len(_listed(match[3][1:-1])), 'argument')}, not more"
    words = site.words
    outer = words.bracket(site.at)
    is_bare = words.spaced(range(site.at, site.at + 3)) == "( ) )"
    if is_bare and outer and words[outer - 1] in ("sort", "stable_sort", "qsort"):
        message = f"`{words[outer - 1]}` takes the function itself, not a call of it"
        return Advice(message, message, f"write `{name}`, without `()`")
    if name in ("printf", "scanf") and match[1] == "few":
        message = f"the `( )` of this `{name}` are empty"
        return Advice(message, message, "it needs a format in quotes, then a value for each `%`")
    lines = [at.line for at, _ in site.diagnostic.noted if at.file == site.place.file]
    hint = f"the call and the declaration on line {lines[0]} must agree" if lines else ""
    return Advice(message, message, hint)


def no_version(site: Site) -> Advice | None:
    match = site.says(r"no matching function for call to '(?:[^(]*::)?(\w+)\((.*)\)(?: const)?'")
    if not match or site.diagnostic.in_library:
        return None
    name, given = clip(match[1], 30), [spelt(each) for each in _listed(match[2])]
    if name in ("max", "min") and "deduced conflicting types" in site.diagnostic.notes:
        message = f"`{name}` needs two arguments of the same type"
        if not (len(given) == 2 and all(given)):
            return Advice(message, message, "")
        message += f", not `{given[0]}` and `{given[1]}`"
        kinds = {kind_of(each) for each in given}
        wide = "double" if "decimal" in kinds else "long long"
        wide = "long double" if "long double" in given else wide
        is_numeric = kinds <= {"whole", "decimal", "char"}
        return Advice(message, message, f"write `{name}<{wide}>(...)`" if is_numeric else "")
    listed = ", ".join(given)
    message = f"no version of `{name}` takes "
    if not given:
        message = f"`{name}` needs arguments here"
    else:
        message += f"`({listed})`" if all(given) and len(listed) < 60 else "these arguments"
    if name in site.program.symbols.names:
        hint = "compare the number, order and types with its declaration"
        return Advice(message, message, hint)
    kinds_given = " ".join((name, *map(kind_of, given)))
    hints = (hint for pattern, hint in _CALL_HINTS if re.fullmatch(pattern, kinds_given))
    return Advice(message, message, next(hints, "").format(name))


def third_value(site: Site) -> Advice | None:
    """Advise on `max(a, b, c)`, whose third argument the library tries to call."""
    if not site.says("'__comp' cannot be used as a function"):
        return None
    name = site.words[site.at - 1]
    if name not in ("max", "min"):
        return Advice("comparison", "the last argument must be a function that compares two", "")
    message = f"`{name}` compares two values, not three"
    return Advice(message, message, f"write `{name}(a, {name}(b, c))`")


def called_member(site: Site) -> Advice | None:
    words, at = site.words, site.at
    is_member = words[at - 2] in (".", "->") and words[at + 1] == ")"
    if not (is_member and site.says("expression cannot be used as a function")):
        return None
    message = f"`{clip(words[at - 1], 30)}` is a value, not a function"
    return Advice(message, message, "leave out the `()`")


def missing_member(site: Site) -> Advice | None:
    if match := site.says(r"request for member '(\w+)' in '.*', which is of non-class type '(.*)'"):
        member, owner = clip(match[1], 30), spelt(match[2])
    elif match := site.says(r"'(.*)' has no member named '(\w+)'"):
        owner, member = spelt(match[1]), clip(match[2], 30)
    if not (match and owner):
        return None
    message = f"a value of type `{owner}` has no member `{member}`"
    if owner.endswith("]"):
        return Advice(message, f"this is a plain array, `{owner}`, which has no `.{member}`", "")
    asked = f"{owner.removeprefix('const ')} {member}"
    hints = (hint.format(member) for each, hint in _MEMBER_HINTS if re.fullmatch(each, asked))
    guess = re.search(r"did you mean '(\w+)'", site.diagnostic.text)
    guess = None if member in site.program.declarations else guess
    is_close = guess and difflib.get_close_matches(member.lower(), [guess[1].lower()], 1, 0.8)
    spelling = f"did you mean `{clip(guess[1], 30)}`?" if guess and is_close else ""
    return Advice(message, message, next(hints, spelling or _members(site.words, owner)))


def _members(words: Words, owner: str) -> str:
    """List the members of a small type that is defined in this file and has no base class."""
    name = owner.removeprefix("const ")
    heads = (at for at in words.find(name) if words[at - 1] in ("struct", "class"))
    opening = next((at + 1 for at in heads if words[at + 1] == "{"), None)
    if opening is None:  # It may be named by a `typedef`, after its `}`.
        closings = (at - 1 for at in words.find(name) if words[at - 1] == "}")
        openings = (words.partners.get(at, 0) for at in closings)
        opening = next((at for at in openings if "struct" in (words[at - 1], words[at - 2])), None)
    if opening is None or words.partners.get(opening, 0) not in range(opening + 1, opening + 200):
        return ""
    ends = (
        at
        for at in range(opening + 1, words.partners[opening])
        if words[at + 1] in (";", ",", "[", "(", "=", "{") and words[at].isidentifier()
    )
    own = [at for at in ends if words.block(at) == opening and words.bracket(at) is None]
    named = [words[at] for at in own if words[at] not in (name, "operator", "const")]
    if any(words[at - 1] in ("=", "<", "::") or words[at] in ("union", "struct") for at in own):
        return ""
    members = [f"`{clip(each, 20)}`" for each in dict.fromkeys(named)]
    return f"its members are: {', '.join(members)}" if 0 < len(members) <= 8 else ""


def _listed(types: str) -> list[str]:
    """Split a list of types at the commas that are outside every bracket."""
    listed, depth = [""], 0
    for char in types:
        depth += (char in "<({") - (char in ">)}")
        if char == "," and not depth:
            listed.append("")
        else:
            listed[-1] += char
    return [each.strip() for each in listed if each]
