"""These searches have the bugs that beginners write. Each returns the boards it would print."""

ENOUGH = 800
"""Some bugs let through millions of boards."""


def sound(r, c, row, column):
    return c == column or abs(c - column) == row - r


def by_columns(
    size=8,
    attacks=sound,
    above=range,
    tries=None,
    first=None,
    full=None,
    start=0,
    prints=1,
    enough=ENOUGH,
):
    """Run the usual search, with any of its parts replaced."""
    printed = []
    queens = [None] * size

    def place(row):
        if len(printed) > enough:
            return
        if row == (full or size):
            printed.extend([tuple(queens)] * prints)
            return
        for column in first if first and row == 0 else tries or range(size):
            placed = [(r, queens[r]) for r in above(row) if queens[r] is not None]
            if not any(attacks(r, c, row, column) for r, c in placed):
                queens[row] = column
                place(row + 1)
                queens[row] = None

    place(start)
    return printed


def by_rays(size=8, rays=(-1, 0, 1), inside=lambda r, c, size: r >= 0 and 0 <= c < size):
    """Make a safety check that walks up the board from the square, as with a 2-D array."""

    def attacks(r, c, row, column):
        return any(
            c == column + ray * (row - r) and (not ray or inside(r, c, size)) for ray in rays
        )

    return by_columns(size, attacks)


def never_removing(size=8, copies=False):
    """The check uses its own records, so only the drawing keeps the old queens."""
    printed = []

    def place(board, queens):
        row = len(queens)
        if row == size:
            printed.append([set(columns) for columns in board])
            return
        for column in range(size):
            if not any(sound(r, c, row, column) for r, c in enumerate(queens)):
                board[row].add(column)
                place([set(each) for each in board] if copies else board, [*queens, column])

    place([set() for _ in range(size)], [])
    return printed


def returning_on_success(size=8, starts=(None,)):
    """Success is passed all the way up, from an empty board or from each given first queen."""

    def place(queens):
        row = len(queens)
        if row == size:
            return queens
        for column in range(size):
            safe = not any(sound(r, c, row, column) for r, c in enumerate(queens))
            if safe and (found := place([*queens, column])):
                return found
        return None

    return [board for start in starts if (board := place([] if start is None else [start]))]


def printing_every_step(size=8):
    steps = (board for full in range(1, size + 1) for board in by_columns(size, full=full))
    return sorted(steps, key=lambda board: [column for column in board if column is not None])


def from_positions(boards):
    """Draw boards from an array of positions, in which a row that was never set holds 0."""
    return [tuple(column or 0 for column in board) for board in boards]


def piling_up(boards):
    """Mark every board on one grid, which is never cleared."""
    return [[set(row) for row in zip(*boards[: at + 1], strict=True)] for at in range(len(boards))]


def transposed(boards):
    size = len(boards[0])
    return [[{r for r in range(size) if board[r] == c} for c in range(size)] for board in boards]


def without_rotations(boards):
    kept, seen = [], set()
    for board in boards:
        if board not in seen:
            kept.append(board)
        for _ in range(4):
            board = tuple(len(board) - 1 - board.index(c) for c in range(len(board)))
            seen |= {board, board[::-1]}
    return kept
