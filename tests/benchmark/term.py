"""A stored course of any size, a tenth of whose students are late each week."""

from dataclasses import replace
from fractions import Fraction

from grader.model import LatePolicy
from tests.benchmark.stored import store_class


def store_course(graded, folder, students, weeks):
    """Return the folders of its results, each made by `store_class` inside the course."""
    listed = [f"results/hw{week}" for week in range(1, weeks + 1)]
    (folder / "results").mkdir(parents=True)
    toml = f'roster = "roster.csv"\nslip_days = 3\nresults = {listed}\n'
    (folder / "course.toml").write_text(toml)
    rows = (f"{n},Invented Person {n},student{n:05},{n % 8}\n" for n in range(students))
    (folder / "roster.csv").write_text("id,name,login,section\n" + "".join(rows))
    for week, entry in enumerate(listed, 1):

        def dated(attempt, number, week=week):
            day = 12 if (number + week) % 10 == 0 else 9
            return replace(attempt, given_time=f"2026-{week:02}-{day:02}T12:00:00+00:00")

        late = LatePolicy(f"2026-{week:02}-10T23:59:00+00:00", Fraction(1, 10))
        store_class(graded, folder / entry, students, late, dated)
    return [folder / entry for entry in listed]
