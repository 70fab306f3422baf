"""Commands that look for passages and for prior art."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from record.frontends.cli.app import Format, app, named, opened, word_option
from record.frontends.cli.output import fail_if_unsound, progress, remark, show
from record.model.errors import UsageError
from record.model.kinds import ROW
from record.model.vocabulary import STRENGTHS
from record.text.plain import bracketed, shorten, words

if TYPE_CHECKING:
    from record.engine.snapshot import Snapshot
    from record.search.alike import AlikeClaim, AlikeWork
    from record.search.hits import Hit
    from record.search.meaning import Ranker


@app.command()
def search(
    asked: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORDS]...", help='All must occur. "Quotes" make a phrase.'),
    ] = None,
    meaning: Annotated[
        bool, typer.Option("--meaning", help="Find what says the like, in any words.")
    ] = False,
    kinds: Annotated[
        list[str] | None,
        typer.Option("--kind", metavar="KIND", help="Only this kind of entry or item."),
    ] = None,
    tags: Annotated[
        list[str] | None, typer.Option("--tag", metavar="TAG", help="Only entries with this tag.")
    ] = None,
    strengths: Annotated[
        list[str] | None, word_option("--strength", STRENGTHS, "Only claims of this strength")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most results to show.")] = 20,
    form: Format = "text",
) -> None:
    """Search the full text, best match first."""
    from record.engine.arguments import kind_called
    from record.search.passages import Filters
    from record.search.words import listed
    from record.search.words import search as search_words

    record, _ = opened()
    query = " ".join(asked or ())
    filters = Filters(
        [kind_called(record, kind) for kind in kinds or ()], tags or [], strengths or []
    )
    if not asked and not any(filters):
        raise UsageError("give some words, or --tag, --kind or --strength")
    if meaning:
        _require_words(query, "--meaning")
        ranker = _ranker(record)
        matches = ranker.rank(query, lambda ref: filters.admit(record, ref), limit)
        results = [
            one.hit._asdict() | {"score": one.score, "reason": one.reason} for one in matches
        ]
        blocks = [f"{_hit_text(one.hit)}\n    Why: {one.reason}" for one in matches]
        show(form, {"results": results, "model": ranker.model}, lambda: "\n".join(blocks))
    else:
        hits = (
            search_words(record, query, filters, limit) if asked else listed(record, filters, limit)
        )
        blocks = list(map(_hit_text, hits))
        show(form, {"results": [hit._asdict() for hit in hits]}, lambda: "\n".join(blocks))
    if not blocks:
        remark(
            "Nothing found."
            + " With --meaning, not every word has to occur." * bool(asked and not meaning)
        )
    fail_if_unsound(record)


@app.command()
def suggest(
    row: Annotated[
        str | None, typer.Option("--row", metavar="N", help="A row: what it may have missed.")
    ] = None,
    idea: Annotated[
        str | None, typer.Option("--idea", metavar="TEXT", help="An idea that is not filed yet.")
    ] = None,
    claim: Annotated[
        str | None, typer.Option("--claim", metavar="ID", help="A claim: its like in other works.")
    ] = None,
    online: Annotated[bool, typer.Option("--online", help="For a row: also ask OpenAlex.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most works, or claims, to show.")] = 15,
    form: Format = "text",
) -> None:
    """Find prior art for a row, an idea or a claim."""
    if [row, idea, claim].count(None) != 2:
        raise UsageError("give one of --row, --idea and --claim")
    if online and row is None:
        raise UsageError("--online follows the citations of a row's works, so it needs --row")
    record, _ = opened()
    problems = []
    if row is not None:
        problems = _suggest_for_row(record, named(record, row, ROW), online, limit, form)
    elif claim is not None:
        _suggest_for_claim(record, named(record, claim), limit, form)
    else:
        _suggest_for_idea(record, idea or "", limit, form)
    for problem in problems:
        remark(problem)
    fail_if_unsound(record)
    if problems:
        raise typer.Exit(1)


def _suggest_for_row(
    record: "Snapshot", row: str, online: bool, limit: int, form: str
) -> list[str]:
    from record.search.alike import CLAIMS_A_PART, claims_for_row
    from record.search.suggest import suggest as offline

    found, problems = offline(record, row), list[str]()
    if online:
        from record.lookup.neighbours import suggest_online

        found, problems = suggest_online(record, row, found, progress("Asking OpenAlex"))
    ranker = _ranker(record)
    claims = claims_for_row(ranker, row, min(limit, CLAIMS_A_PART))
    lines = [
        f"{rank}. {one.id or one.doi or '(not held)'}  {shorten(one.title, 90)}\n    {one.reason}"
        for rank, one in enumerate(found[:limit], 1)
    ]
    for part in dict.fromkeys(one.part for one in claims):
        lines += _section(
            f"Claims like {part} that it does not use", [one for one in claims if one.part == part]
        )
    data = {
        "row": row,
        "suggestions": [one._asdict() for one in found[:limit]],
        "problems": problems,
    }
    more = {"claims": [one._asdict() for one in claims], "model": ranker.model}
    show(
        form, {**data, **more}, lambda: "\n".join(lines).strip() or f"Nothing to suggest for {row}."
    )
    return problems


def _suggest_for_idea(record: "Snapshot", idea: str, limit: int, form: str) -> None:
    from record.search.alike import claims_like_idea, works_like_idea

    _require_words(idea, "--idea")
    ranker = _ranker(record)
    claims, works = claims_like_idea(ranker, idea, limit), works_like_idea(ranker, idea, limit)
    lines = [*_section("Claims like it", claims), *_section("Works like it", works)]
    data = {
        "idea": idea,
        "claims": [one._asdict() for one in claims],
        "works": [one._asdict() for one in works],
    }
    nothing = "Nothing like it was found in this record. That does not show that it is new."
    show(form, {**data, "model": ranker.model}, lambda: "\n".join(lines).strip() or nothing)


def _suggest_for_claim(record: "Snapshot", claim: str, limit: int, form: str) -> None:
    from record.search.alike import claims_like_claim

    ranker = _ranker(record)
    claims = claims_like_claim(ranker, claim, limit)
    lines = _section(
        f"Claims in other works that are like {claim}. They may agree with it or not", claims
    )
    data = {"claim": claim, "claims": [one._asdict() for one in claims], "model": ranker.model}
    show(
        form,
        data,
        lambda: "\n".join(lines).strip() or f"No claim like {claim} was found in another work.",
    )


def _ranker(record: "Snapshot") -> "Ranker":
    from record.search.meaning import Ranker

    return Ranker(
        record, remark, progress("Indexing entries by meaning (Ctrl-C keeps what is done)")
    )


def _require_words(text: str, flag: str) -> None:
    if not words(text):
        raise UsageError(f"{flag} needs some words")


def _source(work: str | None, published: str) -> str:
    return f" ({work}, {published or 'undated'})" if work else ""


def _hit_text(hit: "Hit") -> str:
    heading = f"{hit.id}  {hit.kind}{bracketed(hit.marks)}  {shorten(hit.title, 80)}{_source(hit.work, hit.published)}"
    return f"{heading}\n    {hit.snippet}".rstrip()


def _section(heading: str, found: "Sequence[AlikeClaim | AlikeWork]") -> list[str]:
    from record.search.alike import AlikeClaim

    lines = [f"\n{heading}:"] * bool(found)
    for rank, one in enumerate(found, 1):
        text, command = (
            (one.statement, one.command) if isinstance(one, AlikeClaim) else (one.title, None)
        )
        lines.append(
            f"{rank}. {one.id}{bracketed(one.marks)}  {one.label}{_source(one.work, one.published)}"
        )
        lines += [
            f"    {line}" for line in (shorten(text, 300), f"Why: {one.reason}", command) if line
        ]
    return lines
