"""Staleness worked out in the plainest way, for the product to be compared with."""

LISTS = ("claims", "bearings", "parts", "notices", "corrections")


def plain_staleness(entries):
    """The rules of docs/staleness.md, written out with no thought for speed."""
    items = {
        f"{name}.{one['id']}": one
        for name, entry in entries.items()
        for key in LISTS
        for one in entry.get(key, ())
    }

    def entry_of(ref):
        return ref.partition(".")[0]

    def date(ref):
        return (items.get(ref) or entries[entry_of(ref)])["date"]

    def within(ref):
        return {ref, f"{ref}.gist", *(one for one in items if entry_of(one) == ref)}

    corrections = {ref: one for ref, one in items.items() if ".K" in ref}
    targets = {
        ref: f"{entry_of(ref)}.{one['target'].partition('.')[0]}"
        for ref, one in corrections.items()
    }
    gone = {targets[ref] for ref, one in corrections.items() if one["kind"] == "withdrawal"}
    gone |= {
        ref
        for entry in entries.values()
        for old in entry.get("supersedes", ())
        for ref in within(old)
    }

    def judged(bearing):
        row = entries[f"ROW-{items[bearing]['row']}"]
        had = [one["id"] for one in row["parts"] if one["date"] <= max(date(bearing), row["date"])]
        return [
            f"{row['id']}.{part}"
            for part in ([items[bearing]["part"]] if "part" in items[bearing] else had)
        ] or [row["id"]]

    edges = set()
    for ref, one in items.items():
        edges |= {
            (inner, ref, "rests") for ground in one.get("rests_on", ()) for inner in within(ground)
        }
        if ".C" in ref or ".B" in ref:
            edges.add((entries[entry_of(ref)]["work"], ref, "work"))
        if ".B" in ref:
            edges |= {(ref, part, "judges") for part in judged(ref)}
        if ".P" in ref:
            edges |= {
                (ref, entry_of(ref), "part"),
                *((work, ref, "cites") for work in one["cites"]),
            }

    challenges = {
        ref: (one["kind"], {targets[ref]}, entry_of(one.get("source", "")))
        for ref, one in corrections.items()
        if one["kind"] != "clarification"
    }
    for ref, one in items.items():
        order = sorted(within(entry_of(ref)) & items.keys(), key=lambda other: (date(other), other))
        lifted = any(
            items[other].get("kind") == "reinstatement" for other in order[order.index(ref) :]
        )
        if one.get("kind") == "concern" or (one.get("kind") == "retraction" and not lifted):
            challenges[ref] = "notice", {entry_of(ref)}, ""
        if one.get("disputes") and ref not in gone:
            challenges[ref] = "dispute", set(one["disputes"]), entry_of(ref)
    challenges |= {
        name: ("supersession", set(one["supersedes"]), name)
        for name, one in entries.items()
        if "supersedes" in one
    }

    result = set()
    for name, (kind, challenged, raiser) in challenges.items():
        seeds = {inner for ref in challenged for inner in within(ref)}
        barred = (
            gone
            | seeds
            | {targets[ref] for ref, one in corrections.items() if one.get("source") == name}
        )
        for holder, entry in entries.items():
            for review in entry.get("reviews", ()):
                barred |= (
                    set()
                    if review["of"] != name
                    else {f"{holder}.{review['target']}"}
                    if "target" in review
                    else within(holder)
                )
        if raiser.startswith("NOTE") and raiser not in map(entry_of, challenged):
            barred |= within(raiser)
        stale = set()
        if name.startswith("ROW") and kind != "withdrawal":
            stale = {
                ref
                for ref in items
                if ".B" in ref and challenged & set(judged(ref)) and date(ref) <= date(name)
            } - barred
        for _ in items:
            for ground, dependent, how in edges:
                forgiving = kind in ("error", "update") or (
                    how == "judges" and kind in ("withdrawal", "supersession")
                )
                direct = ground in seeds and not (forgiving and date(dependent) > date(name))
                own = (
                    name.startswith("ROW")
                    and entry_of(dependent) == entry_of(name)
                    and how != "rests"
                )
                if (direct or ground in stale) and dependent not in barred and not own:
                    stale.add(dependent)
        result |= {
            (name, ref)
            for ref in stale
            if "." in ref or not any(entry_of(one) == ref != one for one in stale)
        }
    return result
