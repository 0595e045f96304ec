"""The probe changes no program, and patching sees the calls that -finstrument-functions reports."""

from dataclasses import replace

import pytest

from grader.calls import Flag, read_calls
from grader.collect.build import Builder
from grader.collect.run import Runner
from grader.model import Case
from grader.sandbox.base import Room
from tests.programs import generated
from tests.support import QUEENS

PROGRAMS, PER_SOURCE = 330, 55
ASSIGNMENT = replace(QUEENS, makefile="CXXFLAGS += -std=c++11\n")


def observed(sandbox, seeds):
    """For each seed: the plain run, the patched run and the instrumented run."""
    cases = [Case(str(seed), (str(seed),)) for seed in seeds]
    files = {"queens.cpp": generated.source(seeds).encode()}
    limits = ASSIGNMENT.build_limits
    with sandbox.session(Room(limits.memory_bytes, limits.processes)) as session:
        builder = Builder(session, sandbox.toolchain, ASSIGNMENT, files)
        runner = Runner(session, sandbox.toolchain, ASSIGNMENT, threaded=False)
        build, _ = builder.build()
        assert build.succeeded, build.stdout.decode()
        runs = {case.name: runner.run(case) for case in cases}
        patched = [runner.probe(case, runs[case.name], False) for case in cases]
        assert builder.build_instrumented().succeeded
        instrumented = [runner.probe(case, runs[case.name], True) for case in cases]
    return zip(seeds, runs.values(), patched, instrumented, strict=True)


def outcome(execution):
    return execution.ending, execution.status, execution.stdout


def shape(probe):
    calls = read_calls(probe)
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
