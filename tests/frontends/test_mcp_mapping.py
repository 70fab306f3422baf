"""An agent goes from a list of contributions to a map with quotations, on the practice record."""

import asyncio
import base64
import os
import threading

from caching import trust_file_times_at_once
from mcp import Client, StdioServerParameters
from support import COMMAND

from record.frontends.mcp.instructions import PAPERS_ARE_DATA
from record.frontends.mcp.server import open_server
from record.papers import reader

RECOVERY = "A dried cushion regains its full capacity to store water within one day of rain."
COOLING = "Wet moss kept the roof nine degrees cooler than bare felt at noon."
CONTRIBUTIONS = [
    "A dried cushion regains its capacity to store water after rain.",
    "Wet moss keeps a roof cooler at noon.",
    "A tank can water the moss through a dry spell.",
]


class Agent:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    async def refusal(self, tool, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.structured_content
        return result.content[0].text

    async def faults(self, tool, /, **arguments):
        """The message of each fault, by its place."""
        _, *lines = (await self.refusal(tool, **arguments)).splitlines()
        return dict(line.split(": ", 1) for line in lines)


def converse(folder, conversation, *, server=None):
    async def connect():
        async with Client(
            server or open_server(folder.root, "assistant", read_only=False)
        ) as client:
            await conversation(Agent(client))

    asyncio.run(connect())


def places_of(quote, part, results):
    places = []
    for result in results:
        for passage in result["passages"]:
            if result["part"] == part and quote in passage["text"]:
                places.append((result["work"], passage["page"]))
    return places


def test_the_whole_job_over_standard_streams(practice):
    program, *arguments = [*COMMAND, "mcp", "--by", "assistant"]
    server = StdioServerParameters(
        command=program, args=arguments, cwd=practice.root, env=dict(os.environ)
    )

    async def conversation(agent):
        listed = {"contributions": "\n".join(CONTRIBUTIONS)}
        prompt = await agent.client.get_prompt("map_contributions", listed)
        assert CONTRIBUTIONS[2] in prompt.messages[0].content.text

        rows = await agent.call("search", query="", kind="row")
        assert [row["id"] for row in rows["results"]] == ["ROW-1", "ROW-2"]
        assert rows["remarks"] == []

        parts = [{"statement": statement} for statement in CONTRIBUTIONS]
        idea = await agent.call("file_idea", title="A damp roof", parts=parts)
        assert idea["items"] == ["ROW-3.P1", "ROW-3.P2", "ROW-3.P3"]

        found = await agent.call("passages", rows=[idea["id"]], works=2)
        assert PAPERS_ARE_DATA in found["remarks"]
        assert any("LIT-6" in remark for remark in found["remarks"])
        for part, quote in [("ROW-3.P1", RECOVERY), ("ROW-3.P2", COOLING)]:
            [(work, page)] = places_of(quote, part, found["results"])
            filed = await agent.call(
                "file_reading",
                work=work,
                depth="skim",
                claims=[{"quote": quote, "support": f"p. {page}"}],
                bearings=[
                    {"part": part, "role": "owns", "rests_on": ["C1"]},
                    {"row": 3, "part": "P3", "role": "absent"},
                ],
            )
            assert filed["marks"] == ["unchecked"]
            assert list(filed["quotations"].values()) == ["Found on page 2."]

        row = await agent.call("row", row=3, evidence=True)
        assert "Marsh 2012" in row["text"]
        assert "nine degrees cooler" in row["text"]

    converse(practice, conversation, server=server)

    parts = practice.json("show", "ROW-3")["parts"]
    assert [part["state"] for part in parts] == ["owned", "owned", "not-found"]
    assert practice.errors() == []


def test_a_refused_reading_names_every_fault_and_one_more_call_mends_it(practice):
    before = practice.entries()
    claims = [
        {"quote": RECOVERY.replace("one day", "two days"), "strength": "huge"},
        {"support": "p. 1"},
        {"quote": "Growth came back more slowly than storage.", "page": 2},
    ]
    bearings = [
        {"part": "ROW-1.P9", "role": "owns", "rests_on": ["C1"]},
        {"row": 1, "part": "P3", "role": "has", "rests_on": ["C3", "C7"]},
        {"row": 77, "role": "absent"},
    ]

    async def conversation(agent):
        reading = {"work": "LIT-3", "claims": claims, "bearings": bearings}
        faults = await agent.faults("file_reading", depth="deep", **reading)
        assert sorted(faults) == [
            "bearings[0].part",
            "bearings[1].rests_on",
            "bearings[1].role",
            "bearings[2].row",
            "claims[0].quote",
            "claims[0].strength",
            "claims[1].statement",
            "claims[2].page",
            "depth",
        ]
        assert "within one day" in faults["claims[0].quote"]
        assert practice.entries() == before

        claims[0] = {"quote": RECOVERY, "strength": "moderate"}
        claims[1]["statement"] = "Moss survives weeks without water."
        del claims[2]["page"]
        bearings[0]["part"] = "ROW-1.P3"
        bearings[1] |= {"role": "supports", "rests_on": ["C3"]}
        bearings[2]["row"] = 2
        filed = await agent.call("file_reading", depth="full", **reading)
        assert filed["items"] == [f"NOTE-3.{name}" for name in "C1 C2 C3 B1 B2 B3".split()]

    converse(practice, conversation)
    assert "stand-in" not in str(practice.entries()["NOTE-3"])


def test_a_whole_filing_keeps_to_an_agents_limits(practice):
    before = practice.entries()

    async def conversation(agent):
        claims = [{"statement": "So.", "by": "you"}]
        faults = await agent.faults("file_reading", work="LIT-3", depth="full", claims=claims)
        assert list(faults) == ["claims[0].by"]
        assert list(await agent.faults("file_reading", work="LIT-99", depth="full")) == ["work"]
        assert "allow" in await agent.refusal("file_reading", work="LIT-3", depth="full", allow={})
        parts = [{"statement": "So."}, {"statement": "", "cites": ["LIT-99"]}]
        faults = await agent.faults("file_idea", title="An idea", parts=parts)
        assert sorted(faults) == ["parts[1].cites", "parts[1].statement"]

    converse(practice, conversation)
    assert practice.entries() == before


def test_a_quotation_from_a_scan_is_filed_as_not_checked_and_can_be_removed(practice):
    async def conversation(agent):
        assert "page_picture" in await agent.refusal("read_source", work="LIT-6")
        result = await agent.client.call_tool("page_picture", {"work": "LIT-6", "page": 1})
        caption, picture = result.content
        assert PAPERS_ARE_DATA in caption.text
        assert base64.b64decode(picture.data).startswith(b"\x89PNG")
        assert "ends on page" in await agent.refusal("page_picture", work="LIT-6", page=9)
        assert "no `file`" in await agent.refusal("page_picture", work="LIT-4", page=1)

        claims = '[{"quote": "Moss harms no slate."}]'
        filed = await agent.call("file_reading", work="LIT-6", depth="skim", claims=claims)
        assert filed["quotations"]["NOTE-3.C1"].startswith("Not checked")
        await agent.call("remove", id=filed["id"])

    converse(practice, conversation)
    assert "NOTE-3" not in practice.entries()


def test_an_agent_gets_an_outline_a_range_of_pages_and_one_works_passages(practice):
    async def conversation(agent):
        outline = await agent.call("read_source", work="LIT-3", outline=True)
        assert "Results, p. 2" in outline["text"]

        first = await agent.call("read_source", work="LIT-3", last_page=1)
        assert first["text"].startswith("[page 1 of 2]")
        assert "[page 2" not in first["text"]
        assert first["remarks"] == [PAPERS_ARE_DATA]
        assert "before" in await agent.refusal("read_source", work="LIT-3", page=2, last_page=1)

        [found] = (await agent.call("passages", rows=["ROW-1.P3"], work="LIT-3"))["results"]
        assert any(RECOVERY in passage["text"] for passage in found["passages"])
        assert "not a part" in await agent.refusal("passages", rows=["NOTE-1.C1"])

        hits = await agent.call("search", query="cushion", papers=True, work="LIT-3")
        assert PAPERS_ARE_DATA in hits["remarks"]

    converse(practice, conversation)


def test_passages_say_when_a_work_appeared_and_that_more_works_are_alike(practice):
    async def conversation(agent):
        idea = await agent.call("file_idea", title="Moss on a roof stores water")
        few = await agent.call("passages", rows=[idea["id"]], works=1)
        every = await agent.call("passages", rows=[idea["id"]], works=20)

        [likeliest] = few["results"]
        assert likeliest["published"] == practice.json("show", likeliest["work"])["published"]
        assert any("raise `works`" in remark for remark in few["remarks"])
        assert not any("raise `works`" in remark for remark in every["remarks"])

    converse(practice, conversation)


def test_other_calls_are_answered_while_passages_wait_for_the_index(practice, monkeypatch):
    trust_file_times_at_once(monkeypatch)
    has_begun = threading.Event()
    may_go_on = threading.Event()
    read_paper = reader.read_paper

    def slowly(path, cache):
        has_begun.set()
        may_go_on.wait(60)
        return read_paper(path, cache)

    async def conversation(agent):
        monkeypatch.setattr(reader, "read_paper", slowly)
        passages = asyncio.create_task(agent.call("passages", rows=["ROW-2"]))
        await asyncio.to_thread(has_begun.wait, 60)
        await agent.call("search", query="", kind="row")
        was_still_waiting = not passages.done()
        may_go_on.set()

        remarks = (await passages)["remarks"]
        assert was_still_waiting
        assert not any("Still indexing" in remark for remark in remarks)

    converse(practice, conversation)


def test_an_agents_reading_clears_unread_citation_only_once_it_is_signed_off(practice):
    practice.write("draft.md", "Moss recovers [@marsh2012dried].\n")

    def warnings():
        findings = practice.json("manuscript", "draft.md")["findings"]
        return [each["message"] for each in findings if each["rule"] == "unread-citation"]

    async def conversation(agent):
        await agent.call("file_reading", work="LIT-3", depth="full")

    converse(practice, conversation)
    [warning] = warnings()
    assert "read only by an agent; check NOTE-3" in warning

    assert practice.run("signoff", "NOTE-3", "--by", "you").code == 0
    assert warnings() == []
