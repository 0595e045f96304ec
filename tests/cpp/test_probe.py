"""The probe changes no program, and patching sees the calls that -finstrument-functions reports."""

from dataclasses import replace
from itertools import islice

import pytest

from grader.checks.build import BuildCheck
from grader.checks.run import RunCheck, ordinary_runs
from grader.cpp import probe
from grader.cpp.probe.calls import Flag, read_calls
from grader.grading.collect import collect
from grader.grading.contract.check import Check, Plan
from grader.model import Case
from tests.cpp import generated
from tests.support import QUEENS

PROGRAMS, PER_SOURCE = 330, 55
ASSIGNMENT = replace(QUEENS, makefile="CXXFLAGS += -std=c++11\n")


class BothWays(Check):
    def gather(self, trial):
        for instrumented in (False, True):
            for case, run in ordinary_runs(trial):
                yield from islice(
                    probe.watch(trial, case, run, instrumented), 2 if instrumented else 1
                )


def observed(sandbox, seeds):
    """For each seed: the plain run, the patched run and the instrumented run."""
    assignment = replace(ASSIGNMENT, cases=[Case(str(seed), (str(seed),)) for seed in seeds])
    files = {"queens.cpp": generated.source(seeds).encode()}
    checks = (BuildCheck(()), RunCheck(()), BothWays(()))
    evidence = collect(files, Plan(assignment, checks), sandbox)
    assert not evidence.failed_builds, evidence["build"].stdout.decode()
    names = ("run {}", "probe of build: {}", "probe of instrumented build: {}")
    return [(seed, *(evidence[name.format(seed)] for name in names)) for seed in seeds]


def outcome(execution):
    return execution.ending, execution.status, execution.stdout


def shape(watched):
    calls = read_calls(watched)
    assert Flag.WATCHING in calls.flags
    called = [function for function in calls.functions if function.calls]
    return {
        function.signature.rstrip(b"\0"): replace(function, first_caller=0, signature=b"")
        for function in called
    }


@pytest.mark.parametrize("first", range(0, PROGRAMS, PER_SOURCE))
def test_a_probed_run_prints_the_same_and_both_probes_agree(first, local):
    if not local.toolchain.machine.startswith("x86_64"):
        pytest.skip("only x86-64 code is patched")
    depths = set()
    for seed, run, patched, instrumented in observed(local, range(first, first + PER_SOURCE)):
        assert run.stdout, seed
        assert outcome(instrumented) == outcome(run), seed
        depths.add(depth := max(function.depth for function in shape(instrumented).values()))
        assert seed % 3 or depth == 1, f"program {seed} has no cycle of calls"
        if Flag.NEEDS_REBUILD in read_calls(patched).flags:
            assert "qsort" in generated.program(seed), f"program {seed} could have been patched"
        else:
            assert outcome(patched) == outcome(run), seed
            assert shape(patched) == shape(instrumented), seed
    assert max(depths) > 2
