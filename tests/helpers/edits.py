"""Random hand edits of every field that the schema declares."""

import copy

from generate import day, random_record, sentence

from record.model.registry import BUILT_IN

_SAMPLES = {
    "doi": "10.5555/x",
    "arxiv": "1705.07800",
    "pmid": "123",
    "part": "P2",
    "key": "k",
    "macros": "\\def\\x{y}",
}


def rich_record(seed):
    """A random record that also has drafts, aliases, errata, corrected links and corrected facts."""
    entries = random_record(seed, size=4)
    entries["LIT-1"] |= {"aliases": ["LIT-one"]}
    entries["LIT-2"].setdefault("corrections", []).append(_was("K1", "published", "1999"))
    entries["LIT-9"] = {"id": "LIT-9", "date": "2026-03-01", "title": "Undated"}
    entries["NOTE-1"]["errata"] = [{"id": "E1", "text": "A slip.", "rests_on": []}]
    entries["ROW-2"] |= {"cites": ["LIT-one"], "summary": "Now.", "rests_on": ["NOTE-1.E1"]}
    entries["ROW-2"].setdefault("corrections", []).append(_was("K20", "summary", "Then."))
    entries["ROW-2"]["corrections"].append(_was("K21", "cites", ["LIT-9"]))
    bearing = {"id": "B1", "row": 1, "role": "owns"}
    draft = {"id": "NOTE-9", "date": "2026-03-02", "draft": True, "work": "LIT-1", "depth": "full"}
    entries["NOTE-9"] = draft | {"bearings": [bearing], "supersedes": ["NOTE-1"]}
    return entries


def _was(name, target, value):
    return {
        "id": name,
        "date": "2026-03-09",
        "target": target,
        "kind": "clarification",
        "was": value,
        "why": "So.",
    }


def places_in(entries):
    """Each entry, the path to a mapping in it, and a field that the mapping may hold."""
    for name, entry in entries.items():
        model = BUILT_IN.model_of(name)
        yield from ((name, (), spec) for spec in model.fields().values())
        for key, element in model.nested().items():
            for index in range(len(entry.get(key, ()))):
                yield from ((name, (key, index), spec) for spec in element.fields().values())


def edited(entries, name, path, spec, rng):
    """A copy with that field changed, emptied or added to."""
    entries = copy.deepcopy(entries)
    holder = entries[name][path[0]][path[1]] if path else entries[name]
    old = holder.pop(spec.name, None)
    if spec.name == "id" and not path:
        del entries[name]
    elif spec.name == "id":
        holder |= {"id": f"{old[0]}77", "date": "2026-03-10"}
    elif (
        spec.element
        or spec.name in ("sections", "allow", "extra", "where")
        or (old and rng.random() < 0.3)
    ):
        if isinstance(old, list) and old:
            del old[rng.randrange(len(old))]
            holder[spec.name] = old
    elif spec.is_list:
        holder[spec.name] = [
            *(old or [])[rng.random() < 0.3 :],
            _value(entries, name, spec, None, rng),
        ]
    else:
        holder[spec.name] = _value(entries, name, spec, old, rng)
    return entries


def _value(entries, owner, spec, old, rng):
    if spec.link:
        refs = [
            *entries,
            *(f"{n}.{i['id']}" for n, e in entries.items() for k in _ITEMS for i in e.get(k, ())),
        ]
        fitting = [
            ref for ref in refs if not spec.link.to or BUILT_IN.kind_name(ref) in spec.link.to
        ]
        return rng.choice([ref for ref in fitting if not (spec.link.narrowed_by and "." in ref)])
    if spec.choices:
        return rng.choice([word for word in spec.choices if word != old])
    if spec.is_flag:
        return not old
    made = {
        "date": day(rng),
        "published": str(rng.randint(1990, 2010)),
        "issued": str(rng.randint(2020, 2027)),
        "aliases": f"{owner}-old",
        "target": rng.choice(["C1", "B1", "P1"]),
    }
    return (_SAMPLES | made).get(spec.name) or sentence(rng)


_ITEMS = ("claims", "bearings", "parts", "notices", "corrections", "errata")
