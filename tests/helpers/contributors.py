"""A record in which a person and an agent both write."""

SETTINGS = """\
format: 1
contributors:
  owner: {name: The owner, email: test@example.org}
  assistant: {agent: true}
"""
# Without these arguments a command is the owner's, whose address is git's in the tests.
AS_AGENT = ("--by", "assistant")
