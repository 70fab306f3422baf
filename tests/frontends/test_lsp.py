"""The language server, over real pipes and in Neovim."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import NOTE, PROJECT, ROW, TODAY, WHY, program

from benchmarks.lspclient import Client


class Editor(Client):
    def __init__(self, folder):
        super().__init__(folder.root)
        self.folder, self.texts = folder, {}

    def type(self, name, text):
        """‸ marks the cursor. Returns the parameters of a request made there."""
        file, (before, _, after) = self.folder.path(name), text.partition("‸")
        (self.change if file in self.texts else self.open)(file, before + after)
        self.texts[file] = before + after
        column = len(before.rpartition("\n")[2].encode("utf-16-le")) // 2
        return {
            "textDocument": {"uri": file.as_uri()},
            "position": {"line": before.count("\n"), "character": column},
        }

    def found(self, name, having):
        return self.findings(self.folder.path(name), having=having)

    def offered(self, name, text):
        return [
            one["label"]
            for one in self.ask("textDocument/completion", self.type(name, text))["items"]
        ]

    def fix(self, name, rule, title):
        where = next(one["range"] for one in self.found(name, rule) if one["code"] == rule)
        asked = {"textDocument": {"uri": self.folder.path(name).as_uri()}, "range": where}
        actions = self.ask("textDocument/codeAction", asked | {"context": {"diagnostics": []}})
        command = next(one["command"] for one in actions if title in one["title"])
        self.tell(
            "workspace/executeCommand",
            {key: command[key] for key in ("command", "arguments")},
            id="fix",
        )
        request = self.until(
            lambda message: message.get("method") in ("workspace/applyEdit", "window/showMessage")
        )
        self.save(request["params"]["edit"])

    def save(self, edit):
        for file in self.folder.root.glob("notes/*.yaml"):
            lines = self.texts.get(file, file.read_text()).split("\n")
            for change in edit["changes"].get(file.as_uri(), ()):
                lines[change["range"]["start"]["line"] : change["range"]["end"]["line"] + 1] = [
                    change["newText"]
                ]
            file.write_text("\n".join(lines))


@pytest.fixture
def editor(moss):
    with Editor(moss.commit()) as editor:
        yield editor


def test_findings_follow_unsaved_text_into_other_files_and_survive_bad_messages(editor, moss):
    editor.type("NOTE-4", NOTE.replace("between shoots.", "𝒲 LIT-77."))
    where = next(
        one["range"] for one in editor.found("NOTE-4", "LIT-77") if "LIT-77" in one["message"]
    )
    assert (where["start"], where["end"]) == (
        {"line": 7, "character": 27},
        {"line": 7, "character": 33},
    )
    for bad in (
        b"{not json",
        b"[]",
        b'{"jsonrpc": "2.0", "id": 99, "method": "textDocument/hover", "params": 3}',
    ):
        editor.send(bad)
    editor.type("NOTE-4", NOTE + "  - id: [")
    assert editor.found("NOTE-4", "yaml")
    editor.type("NOTE-4", NOTE)
    editor.found("NOTE-4", None)
    editor.type("ROW-12", ROW.replace("P1", "P3"))
    assert editor.found("NOTE-4", "ROW-12.P1") and moss.git("status", "--short").stdout == ""
    editor.tell("textDocument/didClose", {"textDocument": {"uri": moss.path("ROW-12").as_uri()}})
    editor.found("NOTE-4", None)


def test_the_disk_and_a_checkout_are_followed(editor, moss):
    moss.git("checkout", "-b", "other")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.commit()
    assert editor.found("ROW-12", "stale")
    moss.git("checkout", "main")
    editor.found("ROW-12", None)
    moss.write(
        "record.yaml", "format: 1\nkinds: {IDEA: {fields: {mood: {values: [glad, glum]}}}}\n"
    )
    moss.write("notes/IDEA-1.yaml", "id: IDEA-1\ndate: 2026-04-01\ntitle: T\nmood: sad\n")
    assert editor.found("notes/IDEA-1.yaml", "glad")
    assert editor.offered("notes/IDEA-1.yaml", "id: IDEA-1\nmood: gl‸") == ["glad", "glum"]


def test_completion_of_keys_words_and_ids_in_half_written_text(editor):
    bearing = NOTE + "  - id: B2\n    row: 12\n    "
    for text, offers in (
        (NOTE + "ver‸", ["version"]),
        (bearing + "res‸", ["rests_on"]),
        (bearing + "role: p‸", ["precedes"]),
        (bearing + "part: ‸", ["P1", "P2"]),
        (NOTE + "  - {id: B2, row: 12, role: ow‸}", ["owns"]),
        (NOTE + "  - {id: B2, rol‸}", ["role"]),
        (bearing + "rests_on: [C‸]", ["C1"]),
        (bearing + "rests_on:\n      - recovers within‸", ["ROW-12.P2"]),
        (bearing + "rests_on: [C1, ROW-12.‸]", ["ROW-12.P1", "ROW-12.P2"]),
        (bearing + "text: Compare LIT-vale‸", ["LIT-7"]),
        (NOTE.replace("LIT-7", "Torre‸"), ["LIT-7"]),
        (NOTE.replace("LIT-7", "water storage‸"), ["LIT-7"]),
    ):
        assert (text[-40:], editor.offered("NOTE-4", text)) == (text[-40:], offers)


def test_hover_definition_references_and_symbols(editor, moss):
    editor.type(
        "LIT-7", moss.read("LIT-7") + "notices: [{id: N1, date: 2026-04-01, kind: retraction}]\n"
    )
    on_a_claim = editor.type("NOTE-4", NOTE.replace("[C1]", "[C‸1]"))
    hover = editor.ask("textDocument/hover", on_a_claim)["contents"]["value"]
    assert "twenty times" in hover and "[retracted]" in hover
    assert editor.ask("textDocument/definition", on_a_claim)["range"]["start"]["line"] == 9
    part = editor.ask("textDocument/definition", editor.type("NOTE-4", NOTE.replace("P1", "P‸1")))
    assert (part["uri"], part["range"]["start"]["line"]) == (moss.path("ROW-12").as_uri(), 5)
    on_a_work = editor.type("NOTE-4", NOTE.replace("LIT-7", "LI‸T-7"))
    uses = editor.ask(
        "textDocument/references", on_a_work | {"context": {"includeDeclaration": False}}
    )
    assert [(Path(one["uri"]).stem, one["range"]["start"]["line"]) for one in uses] == [
        ("NOTE-4", 3),
        ("ROW-12", 8),
    ]
    outline = editor.ask("textDocument/documentSymbol", {"textDocument": on_a_work["textDocument"]})
    assert [one["name"].split()[0] for one in outline] == [
        "NOTE-4",
        "NOTE-4.key-insight",
        "NOTE-4.C1",
        "NOTE-4.B1",
    ]
    assert (
        editor.ask("workspace/symbol", {"query": "sponge"})[0]["name"]
        == "ROW-12 Moss as a roof sponge"
    )


def test_rename_keeps_unsaved_words_and_refuses_a_bad_id(editor, moss):
    at = editor.type("NOTE-4", "# Unsaved.\n" + NOTE.replace("LIT-7", "LIT‸-7"))
    assert "ROW-1" in editor.ask("textDocument/rename", at | {"newName": "ROW-1"})["message"]
    editor.save(editor.ask("textDocument/rename", at | {"newName": "LIT-vale"}))
    assert moss.read("NOTE-4") == "# Unsaved.\n" + NOTE.replace("LIT-7", "LIT-vale")
    assert "[LIT-vale]" in moss.read("ROW-12") and moss.errors() == []


def test_an_item_is_dated_and_its_work_cited_by_quick_fixes(editor, moss):
    editor.type(
        "NOTE-4",
        NOTE + "  - id: B2\n    row: 12\n    part: P2\n    role: precedes\n    text: Slower.\n",
    )
    editor.fix("NOTE-4", "silent-edit", "Date B2")
    assert f"  - id: B2\n    date: {TODAY}\n" in moss.read("NOTE-4")
    editor.type("NOTE-4", moss.read("NOTE-4"))
    editor.fix("ROW-12", "uncited-prior-art", "Cite LIT-7")
    assert "uncited-prior-art" not in moss.rules() and moss.silent() == []


def test_a_review_by_quick_fix_waits_for_its_reason(editor, moss):
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    editor.fix("NOTE-4", "stale", "Review")
    assert moss.errors()
    moss.replace("NOTE-4", 'why: ""', "why: Twelve is still storage.")
    assert moss.errors() == [] and not moss.stale()


def test_a_manuscript_gets_keys_hover_and_findings(editor):
    assert (
        editor.offered("paper.tex", r"\citep[p. 2]{x, cushion‸}")
        == editor.offered("a.md", "[@val‸")
        == ["vale2019water"]
    )
    at = editor.type("paper.tex", r"\cite{vale20‸19water,vale2019watr}")
    assert "Water storage" in editor.ask("textDocument/hover", at)["contents"]["value"]
    assert editor.found("paper.tex", "did you mean vale2019water?")


def test_in_neovim_an_edit_becomes_a_correction(moss, tmp_path):
    moss.commit()
    settings = {f"XDG_{name}_HOME": str(tmp_path) for name in ("CONFIG", "DATA", "CACHE", "STATE")}
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        [
            program("nvim"),
            "--headless",
            "-n",
            "-u",
            PROJECT / "editors/neovim.lua",
            "-S",
            PROJECT / "tests/frontends/neovim.lua",
        ],
        cwd=moss.root,
        env=os.environ | settings | path,
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert done.returncode == 0, done.stderr
    (change,) = moss.json("log")["changes"]
    assert (change["was"], change["now"], change["why"]) == (
        "twenty",
        "twelve",
        "Misread.",
    ) and moss.silent() == []


@pytest.mark.parametrize(
    ("command", "package", "extra"), [("lsp", "pygls", "editor"), ("mcp", "mcp", "agent")]
)
def test_without_its_extra_a_server_names_the_install_line(
    moss, monkeypatch, command, package, extra
):
    monkeypatch.setitem(sys.modules, package, None)
    result = moss.run(command)
    assert result.code == 1 and f"pip install 'litrecord[{extra}]'" in result.err
