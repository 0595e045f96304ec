"""The [late] table, and what it makes of a time."""

import math
import re
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.course.store.applying import decided
from grader.errors import InputError
from grader.model import CriterionResult, Decision, LatePolicy, Override, Signature
from tests.support import make_result, one_case

POLICY = LatePolicy("2026-03-02T23:59:00-06:00", Fraction(1, 10), 15, 5)
CHICAGO = "America/Chicago"
DUE = "due = 2026-03-02T23:59:00-06:00"


def charged(time="", policy=POLICY, earned=10, extend=0, adjust=0, **fields):
    criteria = (CriterionResult("all", "passed", Fraction(earned), Fraction(10)),)
    amounts = {"extend": extend, "adjust": adjust}
    log = [Decision(k, Signature("", ""), points=Fraction(str(n))) for k, n in amounts.items() if n]
    return decided(make_result("ada", criteria, download_time=time, **fields), log, policy)


def standing(result):
    return result.score, result.status == "review"


@pytest.mark.parametrize(
    ("time", "extend", "score"),
    [
        ("02 23:59:00", 0, 10),
        ("03 00:14:00", 0, 10),
        ("03 00:14:01", 0, 9),
        ("03 23:59:00", 0, 9),
        ("03 23:59:01", 0, 8),
        ("07 23:59:00", 0, 5),
        ("07 23:59:01", 0, 0),
        ("03 06:14:00+00:00", 0, 10),
        ("03 06:14:01+00:00", 0, 9),
        ("03 12:14:00", 0.5, 10),
        ("03 12:14:01", 0.5, 9),
        ("04 02:23:00", 0.1, 9),
        ("08 23:59:00", 1, 5),
    ],
)
def test_each_boundary_belongs_to_the_student(time, extend, score):
    assert standing(charged(f"2026-03-{time}", extend=extend)) == (score, False)


def test_the_penalty_follows_adjustments_and_yields_to_an_override():
    assert charged("2026-03-05 09:00", earned=2).score == 0
    assert charged("2026-03-05 09:00", adjust=2).score == 9
    assert charged("2026-03-20 09:00", adjust=2).score == 0
    assert charged("2026-03-20 09:00", override=Override(Fraction(7), "agreed")).score == 7


@pytest.mark.parametrize(
    ("due", "time", "extend", "without_zone", "with_zone"),
    [
        ("03-07T23:59:00-06:00", "03-09 05:30+00:00", 0, 9, (8, False)),
        ("03-07T23:59:00-06:00", "03-08 23:59", 0, 9, (9, False)),
        ("10-31T23:59:00-05:00", "11-02 05:30+00:00", 0, 8, (9, False)),
        ("10-31T23:59:00-05:00", "11-02 05:30+00:00", 1, 9, (10, False)),
        # A time that is repeated, or skipped, matters only beside a boundary.
        ("10-31T23:59:00-05:00", "11-01 01:30", 0, 9, (9, False)),
        ("11-01T01:45:00-05:00", "11-01 01:30", 0, 10, (10, True)),
        ("03-08T01:45:00-06:00", "03-08 02:30", 0, 9, (10, True)),
        ("11-01T01:15:00-06:00", "11-01 01:50-05:00", 0, 10, (10, False)),
        # So does a day that ends at one.
        ("10-31T01:30:00-05:00", "11-01 07:00+00:00", 0, 8, (9, True)),
        ("10-31T01:30:00-05:00", "11-01 08:00+00:00", 0, 8, (8, False)),
    ],
)
def test_a_zone_follows_the_wall_clock(due, time, extend, without_zone, with_zone):
    policy, time = replace(POLICY, due=f"2026-{due}"), f"2026-{time}"
    assert standing(charged(time, policy, extend=extend)) == (without_zone, False)
    assert standing(charged(time, replace(policy, zone=CHICAGO), extend=extend)) == with_zone


def test_an_offset_settles_a_repeated_time():
    policy = replace(POLICY, due="2026-11-01T01:45:00-05:00", zone=CHICAGO)
    result = charged("2026-11-01 01:30", policy, given_time="2026-11-01T01:30:00-06:00")
    assert (standing(result), result.lateness.handed_in) == ((9, False), "2026-11-01 01:30:00 CST")


@pytest.mark.parametrize(
    ("fields", "score", "doubt"),
    [
        ({"late": True}, 10, "nothing says when"),
        ({"late": True, "extend": 30}, 10, "within the extension"),
        (
            {"time": "2026-03-05 09:00", "order": "dated", "given_time": "2026-03-03 09:00"},
            9,
            "2026-03-05 09:00",
        ),
        ({"time": "2026-03-03 10:00", "given_time": "2026-03-03 09:00"}, 9, ""),
        ({"time": "2026-13-45 09:00:00"}, 10, "not a possible one"),
        ({"time": "9999-12-31 23:59:59"}, 10, "not a possible one"),
        ({"date": "2026-03-03 05:00:00"}, 10, "zone"),
        ({"replaced_time": "2026-03-01 09:00"}, 10, "nothing says when"),
        ({}, 10, "nothing says when"),
        ({"in_time": True}, 10, ""),
        ({"replaced_time": "2026-03-01 09:00", "by_hand": True}, 10, "nothing says when"),
        ({"in_time": True, "order": "7", "given_time": "2026-03-04 09:00"}, 10, "Canvas does not"),
        ({"in_time": True, "repeats": True, "late": True}, 10, ""),
        ({"time": "2027-03-01 09:00"}, 10, "over 60 days"),
        ({"time": "2026-03-09 09:00", "replaced_digests": ("a",)}, 0, "after the cut-off"),
        ({"time": "2026-03-04 09:00", "replaced_digests": ("a",)}, 8, ""),
        ({"time": "2026-03-05 09:00", "own_due": "2026-03-04T23:59:00"}, 9, ""),
        ({"time": "2026-03-05 09:00", "own_due": "2026-03-03T23:59:00", "extend": 1}, 8, ""),
        ({"time": "2026-03-03 09:00", "own_due": "2026-03-01T23:59:00"}, 9, ""),
        ({"replaced_time": "2026-03-04 09:00", "by_hand": True}, 10, "attempt that was late"),
    ],
)
def test_what_the_evidence_leaves_open_goes_to_a_person(fields, score, doubt):
    result = charged(**fields)
    assert standing(result) == (score, bool(doubt))
    assert not doubt or doubt in result.lateness.doubt


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    zone=st.sampled_from([CHICAGO, "Europe/Berlin", "Australia/Lord_Howe", "Asia/Kolkata"]),
    day=st.sampled_from(["03-05", "03-26", "04-02", "10-01", "10-22", "10-29"]),
    hours=st.integers(-48, 200),
    seconds=st.integers(-1, 1),
    extend=st.integers(0, 3),
    earned=st.integers(0, 10),
)
def test_days_are_the_calendars_however_a_time_is_written(
    zone, day, hours, seconds, extend, earned
):
    due = datetime.fromisoformat(f"2026-{day} 17:00").replace(tzinfo=ZoneInfo(zone))
    policy = LatePolicy(due.isoformat(), Fraction(1, 10), zone=zone)
    moment = due.astimezone(timezone.utc) + timedelta(hours=hours, seconds=seconds)
    clock = moment.astimezone(due.tzinfo).replace(tzinfo=None)
    days = math.ceil((clock - due.replace(tzinfo=None)) / timedelta(days=1)) - extend
    for time in (moment, clock):
        result = charged(time.isoformat(), policy, earned, extend)
        assert standing(result) == (max(0, earned - max(0, days)), False)


def test_a_zone_gives_the_due_date_its_offset(tmp_path):
    table = f'expected = "1"\n[late]\ndue = 2026-07-02 23:59:00\nzone = "{CHICAGO}"\nper_day = 1'
    assert one_case(tmp_path, table).late.due == "2026-07-02T23:59:00-05:00"


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (f"{DUE}\ngrace = 5", "line 9: late.grace: unknown key did you mean grace_minutes?"),
        (f"{DUE}\nper_day = 10", "line 9: late.per_day: 10 is out of range .* write 0.1"),
        (f"{DUE}\nper_day = -0.1", "out of range"),
        (f"{DUE}\nper_day = 0\nzero_after_days = 1.5", "line 10.*whole number"),
        (f"{DUE}\nper_day = 0\ngrace_minutes = -1", "line 10.*out of range"),
        (DUE, "line 7: late.per_day: missing"),
        ("per_day = 0.1", "late.due: missing"),
        ('due = "2026-03-02T23:59:00Z"', "without quotes"),
        ("due = 2026-03-02", "both a date and a time"),
        ("due = 2026-03-02T23:59:00", "which time zone"),
        (f'{DUE}\nzone = "Chicago"', f"line 9.*did you mean {CHICAGO}"),
        (f'{DUE}\nzone = "CST"', "a region and a city"),
        (f'{DUE}\nzone = "America/New_York"', "23:59:00-05:00 for .* 2026-03-03T00:59:00-05:00"),
        (f'due = 2026-03-08T02:30:00\nzone = "{CHICAGO}"', "skip"),
        (f'due = 2026-11-01T01:30:00\nzone = "{CHICAGO}"', "twice .*-05:00 or .*-06:00"),
    ],
)
def test_a_mistake_in_the_table_is_named(lines, said, tmp_path):
    with pytest.raises(InputError) as refusal:
        one_case(tmp_path, f'expected = "1"\n[late]\n{lines}')
    assert re.search(said, f"{refusal.value} {refusal.value.hint}")
