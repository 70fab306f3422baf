"""Seeded random records, as plain data."""

import random

import yaml

WORDS = 'moss fern water holds twelve twenty times dry mass the the of it\'s a: #3 $x$ é 𝒲 "so" [1], {k} \\b no'.split()


def sentence(rng, least=3, most=12):
    return " ".join(rng.choices(WORDS, k=rng.randint(least, most)))


def day(rng, least=1):
    return f"2026-03-{rng.randint(least, max(least, 9)):02}"


def after(rng, date):
    return day(rng, int(date[-2:]))


def random_record(seed, size=5):
    """Valid entries by id, with every kind of dependency and challenge, and many shared dates."""
    rng, entries, grounds = random.Random(seed), {}, []

    def resting():
        return rng.sample(grounds, min(len(grounds), rng.choice([0, 1, 1, 2])))

    def item(entry, name, **fields):
        return {"id": name, "date": after(rng, entry["date"]), **fields, "rests_on": resting()}

    for number in range(1, size + 1):
        work = entries[f"LIT-{number}"] = {
            "id": f"LIT-{number}",
            "date": "2026-03-01",
            "title": f"Work {number}",
        }
        work |= {
            "published": str(2000 + number),
            "cites": [f"LIT-{n}" for n in range(1, number) if rng.random() < 0.3],
        }
        kinds = rng.choices(
            ["retraction", "concern", "erratum", "reinstatement"], k=rng.choice([0, 0, 1, 2])
        )
        work["notices"] = [
            {"id": f"N{n}", "date": day(rng), "kind": kind} for n, kind in enumerate(kinds, 1)
        ]
    works, rows = list(entries), max(2, size // 2)
    for number in range(1, size + 1):
        note = {
            "id": f"NOTE-{number}",
            "date": day(rng),
            "work": rng.choice(works),
            "depth": "full",
            "claims": [],
        }
        note |= {
            "tags": [rng.choice("abc")],
            "sections": {"Gist": f"{sentence(rng)} See {rng.choice(works)}."},
        }
        earlier = [ref for ref in grounds if ".C" in ref]
        for name in ("C1", "C2"):
            disputes = rng.sample(earlier, 1) if earlier and rng.random() < 0.15 else []
            note["claims"].append(
                item(note, name, statement=sentence(rng), strength="weak", disputes=disputes)
            )
            grounds.append(f"{note['id']}.{name}")
        part = rng.choice([{}, {"part": "P1"}, {"part": "P2"}])
        role = rng.choice(["owns", "precedes", "related"])
        note["bearings"] = [
            item(note, "B1", row=rng.randint(1, rows), **part, role=role, text=sentence(rng))
        ]
        if number > 1 and rng.random() < 0.15:
            note["supersedes"] = [f"NOTE-{rng.randrange(1, number)}"]
        entries[note["id"]] = note
        grounds += [note["id"], f"{note['id']}.gist"]
        if number <= rows:
            row = {
                "id": f"ROW-{number}",
                "date": day(rng),
                "title": f"Idea {number}",
                "verdict": "open",
            }
            row["parts"] = [
                item(row, name, statement=sentence(rng), cites=rng.sample(works, 1))
                for name in ("P1", "P2")
            ]
            entries[row["id"]] = row
            grounds += [row["id"], f"{row['id']}.P1"]
    challenges = [f"{name}.{one['id']}" for name in works for one in entries[name]["notices"]]
    holders = [entry for entry in entries.values() if not entry["id"].startswith("LIT")]
    for entry in rng.choices(holders, k=size):
        target = rng.choice(
            [*entry.get("claims", ()), *entry.get("bearings", ()), *entry.get("parts", ())]
        )
        kind = rng.choice(["error", "update", "withdrawal", "clarification"])
        field = "" if kind == "withdrawal" else ".text" if target["id"] == "B1" else ".statement"
        name = f"K{len(entry.setdefault('corrections', [])) + 1}"
        source = (
            {"source": rng.choice([*challenges, *(one["id"] for one in holders)])}
            if rng.random() < 0.4
            else {}
        )
        correction = {
            "id": name,
            "date": after(rng, target["date"]),
            "target": target["id"] + field,
            "kind": kind,
        }
        entry["corrections"].append(correction | source | {"why": "So."})
        challenges.append(f"{entry['id']}.{name}")
    for entry in rng.choices(holders, k=size):
        target = rng.choice([{}, {"target": "P1" if "parts" in entry else "B1"}])
        entry.setdefault("reviews", []).append(
            {"date": "2026-03-09", **target, "of": rng.choice(challenges), "why": "So."}
        )
    return entries


def in_some_style(entry, rng):
    """As bytes, laid out and saved in one of the ways that people do."""
    flow = rng.choice([False, False, None, True])
    style = rng.choice([None, None, "'", '"', "|", ">"])

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data):
            return True

        def increase_indent(self, flow=False, indentless=False):
            return super().increase_indent(flow, indentless and compact)

    compact = rng.random() < 0.5
    Dumper.add_representer(
        str,
        lambda d, text: d.represent_scalar(
            "tag:yaml.org,2002:str", text, style if " " in text else None
        ),
    )
    text = yaml.dump(
        entry,
        Dumper=Dumper,
        sort_keys=False,
        default_flow_style=flow,
        allow_unicode=rng.random() < 0.8,
        width=rng.choice([30, 200]),
        indent=rng.choice([2, 4]),
    )
    lines = text.splitlines()
    for index in rng.sample(range(len(lines)), min(6, len(lines))):
        trial = [*lines[:index], f"{lines[index]}  # comment {index}", *lines[index + 1 :]]
        try:
            lines = (
                trial if yaml.load("\n".join(trial) + "\n", yaml.CSafeLoader) == entry else lines
            )
        except yaml.YAMLError:
            continue
    newline = rng.choice(["\n", "\r\n"])
    text = newline.join(["# top", *lines]) + newline * (rng.random() < 0.8)
    return text.encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
