import pytest
from contributors import SETTINGS
from support import WHY


@pytest.fixture
def shared(moss):
    """The moss record, with a person and an agent as its contributors."""
    moss.write("record.yaml", SETTINGS)
    return moss


@pytest.fixture
def drafted(shared):
    """The shared record, in which the agent wrote the note."""
    shared.replace("NOTE-4", "depth:", "by: assistant\ndepth:")
    return shared


@pytest.fixture
def correct_the_claim(moss):
    """A function that finds an error in NOTE-4.C1 on 1 April, as NOTE-4.K1."""

    def correct():
        passage = ("--was", "twenty", "--now", "twelve")
        moss.ok("correct", "NOTE-4.C1", *passage, *WHY, "--date", "2026-04-01")

    return correct


@pytest.fixture
def marks(moss):
    """A function that gives the marks which `show` gives."""

    def marks_of(ref, *options):
        return moss.json("show", ref, *options)["marks"]

    return marks_of
