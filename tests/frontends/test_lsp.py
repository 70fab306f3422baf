"""The language server, over real pipes and in Neovim."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import NOTE, PROJECT, ROW, TODAY, WHY, Folder, program

from benchmarks.lspclient import Client

BAD_MESSAGES = (
    b"{not json",
    b"[]",
    b'{"jsonrpc": "2.0", "id": 99, "method": "textDocument/hover", "params": 3}',
)
FULL_SYNC = 1
HALF_A_BEARING = NOTE + "  - id: B2\n    row: 12\n    "
# A note with ‸ at the cursor, and what is offered there.
COMPLETIONS = (
    (NOTE + "ver‸", ["version"]),
    (HALF_A_BEARING + "res‸", ["rests_on"]),
    (HALF_A_BEARING + "role: p‸", ["precedes"]),
    (HALF_A_BEARING + "part: ‸", ["P1", "P2"]),
    (NOTE + "  - {id: B2, row: 12, role: ow‸}", ["owns"]),
    (NOTE + "  - {id: B2, rol‸}", ["role"]),
    (HALF_A_BEARING + "rests_on: [C‸]", ["C1"]),
    (HALF_A_BEARING + "rests_on:\n      - recovers within‸", ["ROW-12.P2"]),
    (HALF_A_BEARING + "rests_on: [C1, ROW-12.‸]", ["ROW-12.P1", "ROW-12.P2"]),
    (HALF_A_BEARING + "text: Compare LIT-vale‸", ["LIT-7"]),
    (NOTE.replace("LIT-7", "Torre‸"), ["LIT-7"]),
    (NOTE.replace("LIT-7", "water storage‸"), ["LIT-7"]),
)


class Editor(Client):
    def __init__(self, folder, workspace=None, **options):
        super().__init__(workspace or folder.root, **options)
        self.folder = folder
        # The text of each open file.
        self.texts = {}

    def document(self, name):
        return {"textDocument": {"uri": self.folder.path(name).as_uri()}}

    def type(self, name, text):
        """‸ marks the cursor. Gives the parameters of a request made there."""
        file = self.folder.path(name)
        before, _, after = text.partition("‸")
        if file in self.texts:
            self.change(file, before + after)
        else:
            self.open(file, before + after)
        self.texts[file] = before + after
        # The protocol counts columns in units of UTF-16.
        column = len(before.rpartition("\n")[2].encode("utf-16-le")) // 2
        position = {"line": before.count("\n"), "character": column}
        return self.document(name) | {"position": position}

    def diagnostics(self, name, having):
        """Waits for those that have this rule or these words, or with None for there to be none."""
        return self.findings(self.folder.path(name), having=having)

    def offered(self, name, text):
        completion = self.ask("textDocument/completion", self.type(name, text))
        return [item["label"] for item in completion["items"]]

    def quick_fixes(self, name, rule):
        diagnostics = self.diagnostics(name, rule)
        diagnostic = next(diagnostic for diagnostic in diagnostics if diagnostic["code"] == rule)
        params = {"range": diagnostic["range"], "context": {"diagnostics": []}}
        return self.ask("textDocument/codeAction", self.document(name) | params)

    def fix(self, name, rule, title):
        """Takes the first quick fix that has these words in its title, and saves the result."""
        actions = self.quick_fixes(name, rule)
        command = next(action["command"] for action in actions if title in action["title"])
        params = {"command": command["command"], "arguments": command["arguments"]}
        self.tell("workspace/executeCommand", params, id="fix")
        replies = ("workspace/applyEdit", "window/showMessage")
        reply = self.until(lambda message: message.get("method") in replies)
        assert "edit" in reply["params"], reply
        self.save(reply["params"]["edit"])

    def save(self, edit):
        """Applies an edit of whole lines, and writes every entry to disk."""
        for file in self.folder.root.glob("notes/*.yaml"):
            lines = self.texts.get(file, file.read_text()).split("\n")
            for change in edit["changes"].get(file.as_uri(), ()):
                first = change["range"]["start"]["line"]
                last = change["range"]["end"]["line"]
                lines[first : last + 1] = [change["newText"]]
            file.write_text("\n".join(lines))


@pytest.fixture
def editor(moss):
    with Editor(moss.commit()) as editor:
        yield editor


def file_and_line(location):
    return Path(location["uri"]).stem, location["range"]["start"]["line"]


def test_findings_follow_unsaved_text_into_other_files_and_survive_bad_messages(editor, moss):
    editor.type("NOTE-4", NOTE.replace("between shoots.", "𝒲 LIT-77."))
    diagnostics = editor.diagnostics("NOTE-4", "LIT-77")
    broken_link = next(shown for shown in diagnostics if "LIT-77" in shown["message"])
    assert broken_link["range"]["start"] == {"line": 7, "character": 27}
    assert broken_link["range"]["end"] == {"line": 7, "character": 33}

    for message in BAD_MESSAGES:
        editor.send(message)
    editor.type("NOTE-4", NOTE + "  - id: [")
    assert editor.diagnostics("NOTE-4", "yaml")
    editor.type("NOTE-4", NOTE)
    assert editor.diagnostics("NOTE-4", None) == []

    editor.type("ROW-12", ROW.replace("P1", "P3"))
    assert editor.diagnostics("NOTE-4", "ROW-12.P1")
    assert moss.git("status", "--short").stdout == ""
    editor.tell("textDocument/didClose", editor.document("ROW-12"))
    assert editor.diagnostics("NOTE-4", None) == []


def test_the_editor_follows_a_command_a_checkout_and_new_settings(editor, moss):
    moss.git("checkout", "-b", "other")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.commit()
    assert editor.diagnostics("ROW-12", "stale")
    moss.git("checkout", "main")
    assert editor.diagnostics("ROW-12", None) == []

    moss.append("record.yaml", "kinds: {IDEA: {fields: {mood: {values: [glad, glum]}}}}\n")
    moss.write("IDEA-1", "id: IDEA-1\ndate: 2026-04-01\ntitle: T\nmood: sad\n")
    assert editor.diagnostics("IDEA-1", "glad")
    assert editor.offered("IDEA-1", "id: IDEA-1\nmood: gl‸") == ["glad", "glum"]


def test_keys_words_and_ids_are_completed_in_half_written_text(editor):
    for text, offers in COMPLETIONS:
        assert editor.offered("NOTE-4", text) == offers, text


def test_an_id_gives_its_hover_definition_references_and_symbols(editor, moss):
    retraction = "notices: [{id: N1, date: 2026-04-01, kind: retraction}]\n"
    editor.type("LIT-7", moss.read("LIT-7") + retraction)
    on_a_claim = editor.type("NOTE-4", NOTE.replace("[C1]", "[C‸1]"))
    hover = editor.ask("textDocument/hover", on_a_claim)["contents"]["value"]
    assert "twenty times" in hover
    assert "[retracted]" in hover
    assert file_and_line(editor.ask("textDocument/definition", on_a_claim)) == ("NOTE-4", 9)

    on_a_part = editor.type("NOTE-4", NOTE.replace("P1", "P‸1"))
    part = editor.ask("textDocument/definition", on_a_part)
    assert part["uri"] == moss.path("ROW-12").as_uri()
    assert part["range"]["start"]["line"] == 5

    on_a_work = editor.type("NOTE-4", NOTE.replace("LIT-7", "LI‸T-7"))
    context = {"context": {"includeDeclaration": False}}
    uses = editor.ask("textDocument/references", on_a_work | context)
    assert [file_and_line(use) for use in uses] == [("NOTE-4", 3), ("ROW-12", 8)]

    outline = editor.ask("textDocument/documentSymbol", editor.document("NOTE-4"))
    refs = [symbol["name"].split()[0] for symbol in outline]
    assert refs == ["NOTE-4", "NOTE-4.key-insight", "NOTE-4.C1", "NOTE-4.B1"]
    symbols = editor.ask("workspace/symbol", {"query": "sponge"})
    assert symbols[0]["name"] == "ROW-12 Moss as a roof sponge"


def test_rename_keeps_unsaved_words_and_refuses_a_bad_id(editor, moss):
    on_a_work = editor.type("NOTE-4", "# Unsaved.\n" + NOTE.replace("LIT-7", "LIT‸-7"))
    refusal = editor.ask("textDocument/rename", on_a_work | {"newName": "ROW-1"})
    assert "ROW-1" in refusal["message"]
    editor.save(editor.ask("textDocument/rename", on_a_work | {"newName": "LIT-vale"}))
    assert moss.read("NOTE-4") == "# Unsaved.\n" + NOTE.replace("LIT-7", "LIT-vale")
    assert "[LIT-vale]" in moss.read("ROW-12")
    assert moss.errors() == []


def test_an_item_is_dated_and_its_work_cited_by_quick_fixes(editor, moss):
    editor.type("NOTE-4", HALF_A_BEARING + "part: P2\n    role: precedes\n    text: Slower.\n")
    editor.fix("NOTE-4", "silent-edit", "Date B2")
    assert f"  - id: B2\n    date: {TODAY}\n" in moss.read("NOTE-4")
    editor.type("NOTE-4", moss.read("NOTE-4"))
    editor.fix("ROW-12", "uncited-prior-art", "Cite LIT-7")
    assert "uncited-prior-art" not in moss.rules()
    assert moss.silent() == []


def test_a_review_by_quick_fix_waits_for_its_reason(editor, moss):
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    editor.fix("NOTE-4", "stale", "Review")
    assert moss.errors()
    moss.replace("NOTE-4", 'why: ""', "why: Twelve is still storage.")
    assert moss.errors() == []
    assert not moss.stale()


def test_a_quick_fix_is_offered_only_if_it_needs_no_answer_but_a_reason(editor, moss):
    editor.type("LIT-8", "id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\nkey: vale2019water\n")
    assert editor.quick_fixes("LIT-8", "duplicate-id") == []
    editor.type("ROW-12", ROW.replace("verdict: known", "verdict: novel"))
    titles = [action["title"] for action in editor.quick_fixes("ROW-12", "verdict-conflict")]
    assert "Hold ROW-12.P1 known" in titles


def test_a_manuscript_gets_keys_hover_and_findings(editor):
    assert editor.offered("paper.tex", r"\citep[p. 2]{x, cushion‸}") == ["vale2019water"]
    assert editor.offered("a.md", "[@val‸") == ["vale2019water"]
    on_a_key = editor.type("paper.tex", r"\cite{vale20‸19water,vale2019watr}")
    assert "Water storage" in editor.ask("textDocument/hover", on_a_key)["contents"]["value"]
    assert editor.diagnostics("paper.tex", "did you mean vale2019water?")


def test_lines_are_counted_as_the_protocol_counts_them(editor):
    assert editor.capabilities["textDocumentSync"]["change"] == FULL_SYNC
    # YAML alone ends a line at each of the first three. A form feed is an error in it.
    odd = "# a\u2028# b\u2029# c\x85# d\n" + NOTE.replace("between shoots", "as\u2028    LIT-77")
    on_a_claim = editor.type("NOTE-4", odd.replace("[C1]", "[C‸1]"))
    lines = odd.split("\n")

    diagnostics = editor.diagnostics("NOTE-4", "LIT-77")
    span = next(shown["range"] for shown in diagnostics if "LIT-77" in shown["message"])
    start, end = span["start"], span["end"]
    assert lines[start["line"]][start["character"] : end["character"]] == "LIT-77"
    _, line = file_and_line(editor.ask("textDocument/definition", on_a_claim))
    assert lines[line] == "  - id: C1"

    odd = "# a\u2028# b\u2029# c\x85# d\n" + NOTE
    editor.type("NOTE-4", odd + "  - {id: B2, row: 12, role: related, text: So.}\n")
    editor.diagnostics("NOTE-4", "B2")
    editor.fix("NOTE-4", "silent-edit", "Date B2")
    assert editor.folder.read("NOTE-4").startswith(odd + "  - {id: B2, date: ")

    editor.type("paper.tex", "One\ftwo\u2028three\n\\cite{vale2019watr}")
    (unknown_key,) = editor.diagnostics("paper.tex", "vale2019watr")
    assert unknown_key["range"]["start"] == {"line": 1, "character": 6}


@pytest.mark.parametrize("is_a_linked_worktree", [False, True])
def test_a_record_in_a_subfolder_is_found_and_its_commits_are_noticed(
    moss, tmp_path_factory, is_a_linked_worktree
):
    project = Folder(tmp_path_factory.mktemp("project"))
    shutil.copytree(moss.root, project.root / "docs/lit", ignore=shutil.ignore_patterns(".*"))
    project.write("notes/meeting.md", "Not a record.")
    project.commit()
    project.git("config", "core.logAllRefUpdates", "false")
    shutil.rmtree(project.root / ".git/logs")
    if is_a_linked_worktree:
        linked = tmp_path_factory.mktemp("linked")
        project.git("worktree", "add", str(linked))
        project = Folder(linked)
    record = Folder(project.root / "docs/lit")
    record.replace("NOTE-4", "twenty", "twelve")

    with Editor(record, workspace=project.root) as editor:
        assert editor.diagnostics("NOTE-4", "silent-edit")
        # Once this is reported, the server has had its first look at the disk, and only watches.
        record.replace("NOTE-4", "twelve", "thirty")
        record.replace("ROW-12", "LIT-7", "LIT-77")
        editor.diagnostics("ROW-12", "silent-edit")
        project.git("commit", "-am", "Past the hook")
        assert editor.diagnostics("NOTE-4", None) == []


def test_vs_code_starts_the_extension_for_a_record_in_a_subfolder():
    manifest = json.loads((PROJECT / "editors/vscode/package.json").read_text())
    assert "workspaceContains:**/record.yaml" in manifest["activationEvents"]


def test_an_editor_that_takes_no_edits_gets_each_in_its_action_under_a_persons_name(moss):
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.append("record.yaml", "contributors: {ines: {}, bo: {}, scribe: {agent: true}}\n")

    with Editor(moss.commit(), takes_edits=False) as editor:
        actions = editor.quick_fixes("NOTE-4", "stale")
        reviews = [action for action in actions if action["title"].startswith("Review")]
        assert [review["title"].rpartition(" (")[2] for review in reviews] == ["as ines)", "as bo)"]
        assert "command" not in reviews[1]
        editor.save(reviews[1]["edit"])

    assert moss.entries()["NOTE-4"]["reviews"][0]["by"] == "bo"


def test_a_quick_fix_that_nobody_can_make_says_what_to_set(moss):
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.append("record.yaml", "contributors: {scribe: {agent: true}}\n")

    with Editor(moss.commit(), takes_edits=False) as editor:
        command = editor.quick_fixes("NOTE-4", "stale")[0]["command"]
        params = {"command": command["command"], "arguments": command["arguments"]}
        editor.tell("workspace/executeCommand", params, id="fix")
        warning = editor.until(lambda message: message.get("method") == "window/showMessage")

    assert "RECORD_BY" in warning["params"]["message"]
    assert "contributors" in warning["params"]["message"]


def test_in_neovim_an_edit_becomes_a_correction(moss, tmp_path):
    moss.commit()
    environment = dict(os.environ)
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for name in ("CONFIG", "DATA", "CACHE", "STATE"):
        environment[f"XDG_{name}_HOME"] = str(tmp_path)
    settings = PROJECT / "editors/neovim.lua"
    script = PROJECT / "tests/frontends/neovim.lua"
    done = subprocess.run(
        [program("nvim"), "--headless", "-n", "-u", settings, "-S", script],
        cwd=moss.root,
        env=environment,
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert done.returncode == 0, done.stderr
    (change,) = moss.json("log")["changes"]
    assert (change["was"], change["now"], change["why"]) == ("twenty", "twelve", "Misread.")
    assert moss.silent() == []


@pytest.mark.parametrize(
    ("command", "package", "extra"), [("lsp", "pygls", "editor"), ("mcp", "mcp", "agent")]
)
def test_without_its_extra_a_server_names_the_install_line(
    moss, monkeypatch, command, package, extra
):
    monkeypatch.setitem(sys.modules, package, None)
    result = moss.run(command)
    assert result.code == 1
    assert f"`{extra}`; run: {sys.executable} -m pip install '{package}" in result.err


def test_under_pipx_the_install_line_needs_neither_pip_nor_uv(moss, monkeypatch, tmp_path):
    environment = tmp_path / "venvs/litrecord"
    environment.mkdir(parents=True)
    (environment / "pipx_metadata.json").write_text("{}")
    monkeypatch.setattr(sys, "prefix", str(environment))
    monkeypatch.setitem(sys.modules, "pygls", None)
    assert "run: pipx inject litrecord 'pygls" in moss.run("lsp").err
