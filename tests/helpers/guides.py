"""Reading the examples out of a guide in docs/."""

import re

from support import PROJECT

_CODE_BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
_COMMAND_WITH_OUTPUT = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_NUMBERED_STEP = re.compile(r"^\d+\. (.*\n(?: .*\n)*)", re.MULTILINE)


def code_blocks(guide):
    """Each block's language and text."""
    return _CODE_BLOCK.findall((PROJECT / "docs" / guide).read_text())


def numbered_steps(guide):
    """The text of each, on one line."""
    steps = _NUMBERED_STEP.findall((PROJECT / "docs" / guide).read_text())
    return [" ".join(step.split()) for step in steps]


def commands_in(block):
    """Each command of a console block, with the lines of output under it."""
    return _COMMAND_WITH_OUTPUT.findall(block)


def assert_shows(output, shown):
    """A guide writes an ellipsis where it leaves out the start or the end of a line."""
    for line in shown.splitlines():
        assert line.strip(" …") in output, output
