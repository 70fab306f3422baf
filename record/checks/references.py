"""unknown-reference, unknown-remote, dependency-cycle, and reviews of what is no challenge."""

import graphlib
from collections.abc import Iterator

from record.analysis.dependencies import dependencies_of
from record.analysis.links import written_links
from record.checks.fault import Fault
from record.loading.record import Record
from record.model import ids, mentions
from record.model.outline import Outline
from record.model.text import listing
from record.model.vocabulary import RELATIONS

_WORK = ("work",)
_WANTED: dict[str, dict[str, tuple[str, ...]]] = {
    "work": dict.fromkeys(RELATIONS, _WORK),
    "note": {"work": _WORK, "supersedes": ("note",), "disputes": ("claim",), "row": ("row", "part")},
    "row": {"cites": _WORK},
}
_CHALLENGERS = ("correction", "notice", "claim", "note")
_LOCAL_ONLY = ("work", "row", "reviews")
# Finding the nearest id reads every id, so a record with very many broken links gets only the first few.
_SUGGESTIONS = 200


def references(record: Record) -> Iterator[Fault]:
    suggestions: dict[str, str] = {}

    def missing(ref: str) -> str:
        outline = record.names.get(ids.entry_of(ref))
        if outline and outline.damaged:
            return ""
        if ref not in suggestions:
            suggestions[ref] = record.suggest(ref) if len(suggestions) < _SUGGESTIONS else "check the id"
        return f"there is no {ref}; {suggestions[ref]}"

    for outline in record.outlines.values():
        wanted = _WANTED[ids.kind_of(outline.id)]
        for name, field, ref in written_links(outline):
            target = record.resolve(ref)
            kinds = _CHALLENGERS if field == "reviews" else wanted.get(field)
            if (
                target
                and (not kinds or ids.kind_of(target) in kinds)
                and field not in ("reviews", "supersedes", "disputes")
            ):
                continue
            at = f"{outline.id}.{name}" if name else outline.id
            needle = ids.name_of(ref) if ids.entry_of(ref) == outline.id else ref
            if kinds and ids.kind_of(ref) not in kinds and (target or ids.is_remote(ref)):
                message = f"{ref} is a {ids.kind_of(ref)}, but `{field}` names a {listing(kinds, 'or')}"
                if kinds == _WORK and target and (work := record.work_of(target)):
                    message += f"; did you mean {work}?"
            elif ids.is_remote(ref):
                if field not in _LOCAL_ONLY:
                    yield from _remote(record, ref, at, field)
                    continue
                message = f"{ref} is in another record, but `{field}` names something in this one"
            elif not target:
                message = missing(ref)
                field = "part" if field == "row" and ids.entry_of(ref) in record.names else field
            elif field == "reviews":
                yield from _early_review(record, outline, ref, target)
                continue
            else:
                message = f"{at} names itself in `{field}`; name the other one" if target == at else ""
            if message:
                yield Fault("unknown-reference", at, message, field, needle)
        if not all(map(record.names.__contains__, outline.mentions)):
            for mention, name in zip(outline.mentions, outline.mention_places, strict=True):
                at = f"{outline.id}.{name}" if name in outline.items else outline.id
                for ref, length, must_exist in mentions.readings(mention):
                    if ids.is_remote(ref):
                        if must_exist:
                            yield from _remote(record, ref, at, "", name)
                            break
                    elif record.resolve(ref):
                        break
                    elif must_exist:
                        if message := missing(ref):
                            yield Fault("unknown-reference", at, message, "", mention[:length], at=name)
                        break


def _remote(record: Record, ref: str, at: str, field: str, name: str = "") -> Iterator[Fault]:
    prefix = ref.partition("-")[0]
    if prefix not in record.settings.remotes and all(one.rule == "suspicious-text" for one in record.problems):
        message = f"{ref} belongs to another record, but {prefix} is not declared; add it to `remotes` in record.yaml"
        yield Fault("unknown-remote", at, message, field, ids.entry_of(ref), (ref,), at=name)


def _early_review(record: Record, outline: Outline, ref: str, challenge: str) -> Iterator[Fault]:
    day = record.date_of(challenge)
    if early := next((one.date for one in outline.reviews if one.of == ref and "" < one.date < day), None):
        message = f"the review is dated {early}, before {challenge} ({day}); mend the date"
        yield Fault("bad-correction", outline.id, message, "reviews", early)


def cycles(record: Record) -> Iterator[Fault]:
    dependencies = dependencies_of(record)
    resting = {ref: grounds for ref, grounds in dependencies.rests_on.items() if dependencies.standing.is_live(ref)}
    # `ENTRY.` stands for all that is in an entry.
    graph: dict[str, list[str]] = {}
    for ref, grounds in resting.items():
        if onward := [one if "." in one else f"{one}." for one in grounds if one in resting or "." not in one]:
            graph[ref] = onward
    for whole in {one for grounds in graph.values() for one in grounds if one[-1] == "."}:
        graph[whole] = [ref for ref in dependencies.contents(whole[:-1]) if ref in graph]
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError:
        yield from _circles(graph)


def _circles(graph: dict[str, list[str]]) -> Iterator[Fault]:
    import networkx

    network: networkx.DiGraph[str] = networkx.DiGraph()
    network.add_edges_from((ref, ground) for ref in sorted(graph) for ground in graph[ref])
    for component in networkx.strongly_connected_components(network):
        first = min((ref for ref in component if ref[-1] != "."), key=ids.sort_key, default="")
        if step := next((ground for ground in graph.get(first, ()) if ground in component), None):
            back = networkx.shortest_path(network, step, first)
            circle = [first, *(ref.rstrip(".") for ref in back)]
            shown = circle if len(circle) < 12 else [*circle[:5], f"({len(circle) - 10:,} more)", *circle[-5:]]
            message = f"`rests_on` goes in a circle: {' → '.join(shown)}; remove one of these links"
            yield Fault("dependency-cycle", first, message, "rests_on", items=tuple(dict.fromkeys(circle)))
