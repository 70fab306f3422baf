"""How a long job tells its caller how far it has come."""

from collections.abc import Callable

# Is told how many steps of a job are done, and how many there are.
Progress = Callable[[int, int], None]


def ignore_progress(done: int, total: int) -> None:
    """For a caller that has nowhere to show it."""
