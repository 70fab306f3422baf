"""Random hand edits of every field that the schema declares."""

import copy

from generate import day, random_record, sentence

from record.model.registry import BUILT_IN

# A valid value for each field that takes neither free text nor a random value.
_SAMPLES = {
    "doi": "10.5555/x",
    "arxiv": "1705.07800",
    "pmid": "123",
    "part": "P2",
    "key": "k",
    "macros": "\\def\\x{y}",
}
_ITEM_LISTS = ("claims", "bearings", "parts", "notices", "corrections", "errata")
_MAPPINGS = ("sections", "allow", "extra", "where")


def rich_record(seed):
    """A random record with a draft, an alias, an erratum, and corrected links and facts."""
    entries = random_record(seed, size=4)
    entries["LIT-1"]["aliases"] = ["LIT-one"]
    _add_correction(entries["LIT-2"], "K1", target="published", was="1999")
    entries["LIT-9"] = {"id": "LIT-9", "date": "2026-03-01", "title": "Undated"}
    entries["NOTE-1"]["errata"] = [{"id": "E1", "text": "A slip.", "rests_on": []}]
    entries["ROW-2"] |= {"cites": ["LIT-one"], "summary": "Now.", "rests_on": ["NOTE-1.E1"]}
    _add_correction(entries["ROW-2"], "K20", target="summary", was="Then.")
    _add_correction(entries["ROW-2"], "K21", target="cites", was=["LIT-9"])
    entries["NOTE-9"] = {
        "id": "NOTE-9",
        "date": "2026-03-02",
        "draft": True,
        "work": "LIT-1",
        "depth": "full",
        "bearings": [{"id": "B1", "row": 1, "role": "owns"}],
        "supersedes": ["NOTE-1"],
    }
    return entries


def places_in(entries):
    """Yield an entry's id, the path to a mapping in it, and a field that the mapping may hold."""
    for name, entry in entries.items():
        model = BUILT_IN.model_of(name)
        for spec in model.fields().values():
            yield name, (), spec
        for key, element_model in model.nested().items():
            for index in range(len(entry.get(key, ()))):
                for spec in element_model.fields().values():
                    yield name, (key, index), spec


def edited(entries, name, path, spec, rng):
    """A copy of the entries with one field changed, emptied or added to.

    An edit of an entry's id removes the entry, and one of an item's id makes it a new item.
    """
    entries = copy.deepcopy(entries)
    holder = entries[name]
    for step in path:
        holder = holder[step]
    old = holder.pop(spec.name, None)
    if spec.name == "id" and not path:
        del entries[name]
    elif spec.name == "id":
        holder["id"] = f"{old[0]}77"
        holder["date"] = "2026-03-10"
    elif _should_shrink(spec, old, rng):
        # A list loses one element, and any other value stays out.
        if isinstance(old, list) and old:
            del old[rng.randrange(len(old))]
            holder[spec.name] = old
    elif spec.is_list:
        kept = old or []
        if rng.random() < 0.3:
            kept = kept[1:]
        holder[spec.name] = [*kept, _another_value(entries, name, spec, None, rng)]
    else:
        holder[spec.name] = _another_value(entries, name, spec, old, rng)
    return entries


def _add_correction(entry, name, *, target, was):
    correction = {
        "id": name,
        "date": "2026-03-09",
        "target": target,
        "kind": "clarification",
        "was": was,
        "why": "So.",
    }
    entry.setdefault("corrections", []).append(correction)


def _should_shrink(spec, old, rng):
    """No values are made up for a mapping or a list of mappings, so those can only shrink."""
    if spec.element or spec.name in _MAPPINGS:
        return True
    return bool(old) and rng.random() < 0.3


def _another_value(entries, owner, spec, old, rng):
    if spec.link:
        return rng.choice(_refs_that_fit(entries, spec.link))
    if spec.choices:
        return rng.choice([word for word in spec.choices if word != old])
    if spec.is_flag:
        return not old
    samples = _SAMPLES | {
        "date": day(rng),
        "published": str(rng.randint(1990, 2010)),
        "issued": str(rng.randint(2020, 2027)),
        "aliases": f"{owner}-old",
        "target": rng.choice(["C1", "B1", "P1"]),
    }
    return samples.get(spec.name) or sentence(rng)


def _refs_that_fit(entries, link):
    refs = list(entries)
    # A link that another field narrows names only entries.
    if not link.narrowed_by:
        for name, entry in entries.items():
            for key in _ITEM_LISTS:
                refs += [f"{name}.{item['id']}" for item in entry.get(key, ())]
    if not link.to:
        return refs
    return [ref for ref in refs if BUILT_IN.kind_name(ref) in link.to]
