"""A failed quotation, a retraction and "unchecked" are said wherever their thing is shown.

They are also said wherever anything is shown that depends on it. Each thing's text has a word of
its own. Every output is cut into the pieces that are read as one, such as a line of a table or a
search result, and a piece that has the word must have the warning.
"""

import asyncio
import csv
import io
import json
import random
import re

import pytest
from generate import random_record
from mcp import Client
from sites import built, files_matching
from support import seeds

from record.frontends.mcp.server import open_server

PAPER = "Turf takes up rain again within six hours, as xylophagous beetles found to their cost."
# What counts as saying so, for each kind of trouble.
WARNINGS = {
    "failed": r"quote-not-found|quotation.{0,40}not\s+found",
    "retracted": "retracted",
    "unchecked": "unchecked",
}
# Where a piece starts, in each format of text.
STARTS = {
    "html": r'<div class="item|<p class="(?:line|about)|<header|<tr|<li>|<a [^>]*"node|<entry>',
    "text": r"\n(?= *(?:• )?NOTE-\d\.[CB]\d|  P\d|  .*\(NOTE-\d\.B1,|  ROW-|\d+\. |\d{4}-)",
    "markdown": r"\n(?=- |#|\| )",
    "latex": r"\\item|\\paragraph|\\tabularnewline",
    "dot": r"\n",
    "mermaid": r"\n",
    "graphml": "<node ",
}


def word_of(ref):
    return "zq" + re.sub(r"\W", "", ref).lower()


def troubled_record(folder, seed):
    """Writes a record with one trouble of each kind, and returns the id of each."""
    rng = random.Random(seed)
    entries = random_record(seed, size=4)
    claims = {}
    for name, entry in entries.items():
        for key in ("notices", "corrections", "reviews", "supersedes"):
            entry.pop(key, None)
        if name.startswith("LIT"):
            entry |= {"title": word_of(name), "authors": ["Vale"], "file": "paper.txt"}
        for item in (*entry.get("claims", ()), *entry.get("parts", ())):
            item["statement"] = f"Moss {word_of(name + item['id'])} holds."
            claims[f"{name}.{item['id']}"] = item
        for bearing in entry.get("bearings", ()):
            bearing["text"] = f"Moss {word_of(name + bearing['id'])} holds."
            bearing["rests_on"] = list({*bearing["rests_on"], f"{name}.C1"})
            bearing["rests_on"].sort()

    failed, unchecked = rng.sample([ref for ref in claims if ref.endswith(".C1")], 2)
    claims[failed]["quote"] = "Turf takes up rain again within a week"
    claims[unchecked]["by"] = "scribe"
    retracted = entries[f"NOTE-{rng.randint(1, 4)}"]["work"]
    entries[retracted]["notices"] = [{"id": "N1", "date": "2026-03-10", "kind": "retraction"}]
    # With these reviews nothing is stale, so staleness cannot speak for the retraction.
    for name, entry in entries.items():
        if name.startswith(("NOTE", "ROW")):
            entry["reviews"] = [{"date": "2026-03-11", "of": f"{retracted}.N1", "why": "Holds."}]
    for ref in (failed, unchecked):
        note, claim = ref.split(".")
        change = {"id": "K1", "date": "2026-03-12", "kind": "clarification", "why": "So."}
        entries[note]["corrections"] = [change | {"target": f"{claim}.statement", "was": "Moss."}]

    folder.append("record.yaml", "contributors: {ines: {}, scribe: {agent: true}}\n")
    folder.write("paper.txt", PAPER)
    folder.add(*[entry | {"by": "ines"} for entry in entries.values()])
    return {"failed": failed, "retracted": retracted, "unchecked": unchecked}


def pieces_of_json(value):
    """Each object or array that holds text, with what is nested in it left out but for words."""
    if isinstance(value, dict | list):
        members = list(value.values()) if isinstance(value, dict) else value
        for member in members:
            yield from pieces_of_json(member)
        flat = [member for member in members if isinstance(member, str) or is_words(member)]
        yield json.dumps(flat)


def is_words(value):
    return isinstance(value, list) and all(isinstance(member, str) for member in value)


def pieces_of(text, form):
    if form == "json":
        return list(pieces_of_json(json.loads(text)))
    if form == "csv":
        return [" ".join(cells) for cells in csv.reader(io.StringIO(text))]
    body = re.sub(r"(?s)<head>.*</head>|<pre data-copy.*</pre>|<aside.*</aside>", "", text)
    return re.split(STARTS[form], body)


def outputs_of_commands(folder, troubles):
    notes = [troubles[kind].partition(".")[0] for kind in ("failed", "unchecked")]
    for form in ("text", "markdown", "latex", "html", "csv", "json"):
        yield "render", folder.ok("render", "--format", form).out, form
        for note in notes:
            yield note, folder.ok("render", "--note", note, "--format", form).out, form
    for form in ("dot", "mermaid", "graphml", "json"):
        yield "graph", folder.ok("graph", "--format", form).out, form
    yield "graph", folder.ok("graph", "--format", "svg").out.replace("<g ", '<a "node '), "html"
    queries = [("search", "moss", "--limit", 50), ("next", "--unchecked")]
    queries += [("show", ref) for ref in troubles.values()]
    for query in queries:
        yield query[0], folder.ok(*query, "--format", "json").out, "json"


def outputs_of_the_site(site):
    for name, text in site.items():
        # No quotation has failed on a past day, nor was anything retracted on these.
        if name.endswith((".html", ".xml")) and "-on." not in name:
            yield name, text, "html"
        elif re.fullmatch(r"search/(\d+|works)\.js", name):
            yield name, re.search(r'recordData\("\w+",(.*)\);', text)[1], "json"


def outputs_of_tools(folder, troubles):
    calls = [
        ("search", {"query": "moss"}),
        ("row", {"row": "ROW-1"}),
        ("next", {"unchecked": True}),
    ]
    for ref in troubles.values():
        calls += [("show", {"id": ref}), ("impact", {"id": ref})]

    async def call_all():
        async with Client(open_server(folder.root, "scribe", read_only=True)) as client:
            return [await client.call_tool(tool, arguments) for tool, arguments in calls]

    for (tool, _), result in zip(calls, asyncio.run(call_all()), strict=True):
        assert not result.is_error, result.content
        yield f"the tool {tool}", json.dumps(result.structured_content), "json"


@pytest.mark.parametrize("seed", seeds(usual=1, long=5))
def test_each_trouble_is_said_wherever_its_thing_is_shown_or_depended_on(empty, seed):
    troubles = troubled_record(empty, seed)
    assert not any(cause.startswith("LIT") for cause, _ in empty.stale())
    site = built(empty)
    assert files_matching(site, "xylophagous") == [], "the paper's own text is published"
    assert word_of(troubles["unchecked"]) in site["claims-unchecked.html"]
    assert word_of(troubles["failed"]) not in site["claims-unchecked.html"]

    pieces = []
    for source, text, form in (
        *outputs_of_commands(empty, troubles),
        *outputs_of_the_site(site),
        *outputs_of_tools(empty, troubles),
    ):
        pieces += [(source, form, piece) for piece in pieces_of(text, form)]
    for kind, ref in troubles.items():
        dependents = [line["id"] for line in empty.json("impact", ref)["dependents"]]
        words = re.compile("|".join(rf"{word_of(name)}\b" for name in (ref, *dependents)))
        shown = [(source, form, piece) for source, form, piece in pieces if words.search(piece)]
        assert len(shown) > 20
        silent = [line for line in shown if not re.search(WARNINGS[kind], line[2], re.I | re.S)]
        assert silent == [], kind
