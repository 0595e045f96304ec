"""The two ways in which grading can fail. A student's mistake is neither: it is a `Finding`."""


class InputError(Exception):
    """Something the user gave us is unusable. The message names the cause (exit 2)."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


class GraderFault(Exception):
    """We, or the machine, failed. The submission is `ungraded`, never a zero (exit 3)."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


class NoEngine(GraderFault):
    """No Docker engine can be reached, which is usual on a student's machine."""


def as_fault(error: Exception) -> GraderFault:
    if isinstance(error, GraderFault):
        return GraderFault(str(error), error.hint)  # without the frames, which hold evidence
    return GraderFault(f"a bug in the grader: {type(error).__name__}: {error}", "please report it")
