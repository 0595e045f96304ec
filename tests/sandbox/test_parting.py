"""The grace after the parting signal is spent by computing and by sleeping, and not by load."""

from types import SimpleNamespace

import pytest

from grader.sandbox.runner import parting

ENDS_AFTER = 10


@pytest.mark.parametrize(
    ("share_of_a_processor", "is_runnable", "waited"),
    [(0.01, True, ENDS_AFTER), (1, True, 1), (0, False, 1)],
    ids=["starved", "computing", "asleep"],
)
def test_only_a_starved_command_is_waited_for(
    share_of_a_processor, is_runnable, waited, monkeypatch
):
    steps = []

    def usage():
        cpu_seconds = sum(steps) * share_of_a_processor
        return SimpleNamespace(cpu_seconds=cpu_seconds, pids=[], is_runnable=lambda: is_runnable)

    system = SimpleNamespace(Usage=usage, send=lambda *_: None)
    system.is_alive = lambda _: sum(steps) < ENDS_AFTER
    clock = SimpleNamespace(sleep=steps.append, monotonic=lambda: sum(steps))
    monkeypatch.setattr(parting, "time", clock)
    monkeypatch.setattr(parting, "processes", system)
    monkeypatch.setattr(parting, "channel", SimpleNamespace(heartbeat=lambda: None))
    parting.signal_and_wait(1, 64, "cpu")
    assert sum(steps) == pytest.approx(waited, abs=0.05)
