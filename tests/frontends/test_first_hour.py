"""What a newcomer is told on the command line is true, and says what to do next."""

import re
import shlex

import pytest


def test_the_help_groups_every_command_by_task_with_the_everyday_ones_first(empty):
    text = empty.ok("--help").out
    headings = re.findall(r"(?m)^([A-Z][a-z ]+):$", text)
    commands = re.findall(r"(?m)^  ([a-z]+)  ", text)
    assert headings[:3] == ["Options", "Start", "File what you read"]
    assert "Other commands" not in headings
    assert len(commands) == len(set(commands))
    assert commands.index("import") < commands.index("render") < commands.index("lsp")
    assert "..." not in text.partition("Start:")[2]


def test_the_help_of_new_gives_the_fields_of_the_kind_that_is_named(empty):
    of_a_bearing = empty.ok("new", "bearing", "--help").out
    assert "--role*" in of_a_bearing
    assert "--publisher" not in of_a_bearing
    assert "record new KIND --help" in empty.ok("new", "--help").out


def test_a_new_draft_comes_with_the_command_that_puts_it_on_the_map(empty):
    filed = empty.ok("new", "row", "--title", "Living slates", "--verdict", "open")
    assert "apart from any drafts" in empty.ok("render").out
    advised = filed.err.partition("run: record ")[2]
    empty.ok(*shlex.split(advised))
    assert "Living slates" in empty.ok("render").out


def test_setting_a_list_of_items_leads_to_new_and_remove(empty):
    empty.ok("new", "row", "--title", "Living slates", "--verdict", "open", "--ready")
    refused = empty.run("set", "ROW-1.parts", "--remove", "P2")
    assert refused.code == 2
    assert "record new part ROW-1" in refused.err
    assert "record remove" in refused.err


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        ("new idea", "did you mean row?"),
        ("new paper", "did you mean work?"),
        ("new row 'Living slates'", "if “Living slates” is its title, give it as --title"),
        ("new note LIT-7", "if “LIT-7” is its work, give it as --work"),
        ("new work --title Moss --year 2020", "did you mean --published?"),
        ("set LIT-7.year 2020", "did you mean published?"),
        ("set LIT-7 year=2020", "after a dot, as LIT-7.FIELD"),
        ("add library.bib", "`record import`"),
        ("import 10.5555/moss.7", "`record add`"),
        ("import notes.docx", "save a note as plain text"),
    ],
)
def test_a_slip_is_answered_with_what_was_meant(moss, slip, advice):
    moss.write("notes.docx", b"PK")
    refused = moss.run(*shlex.split(slip))
    assert refused.code
    assert advice in refused.out + refused.err


def test_a_refused_entry_gets_no_advice_that_needs_it_to_exist(empty):
    empty.ok("new", "work", "--title", "Moss", "--key", "vale19", "--ready")
    refused = empty.run("new", "work", "--title", "Ferns", "--key", "vale19", "--ready")
    assert "vale19 is also LIT-1's" in refused.err
    assert "record set LIT-2" not in refused.err


def test_an_unchecked_row_is_not_said_to_rest_on_itself(practice):
    practice.ok("new", "row", "--title", "Dew", "--verdict", "open", "--ready", "--by", "assistant")
    queue = practice.ok("next", "--unchecked").out
    assert "ROW-3  Dew" in queue
    assert "ROW-3 rests on it" not in queue
