"""Seeded random records as plain data, and random ways to save them.

What a seed gives depends on the order of the draws, so a change to that order changes every case.
"""

import random

import yaml

# Some of these need quotes or escapes in YAML.
WORDS = [
    *"moss fern water holds twelve twenty times dry mass the the of".split(),
    *["it's", "a:", "#3", "$x$", "é", "𝒲", '"so"', "[1],", "{k}", "\\b", "no"],
]


def sentence(rng, least=3, most=12):
    return " ".join(rng.choices(WORDS, k=rng.randint(least, most)))


def day(rng, least=1):
    """One of the first nine days of March 2026, from the day `least` on."""
    return f"2026-03-{rng.randint(least, max(least, 9)):02}"


def after(rng, date):
    """That date or a later one."""
    return day(rng, least=int(date[-2:]))


def random_record(seed, size=5):
    """Valid entries by id, with every kind of dependency and challenge, and many shared dates."""
    builder = _RecordBuilder(random.Random(seed), row_count=max(2, size // 2))
    for number in range(1, size + 1):
        builder.add_work(number)
    for number in range(1, size + 1):
        builder.add_note(number)
        if number <= builder.row_count:
            builder.add_row(number)
    for entry in builder.rng.choices(builder.notes_and_rows, k=size):
        builder.add_correction(entry)
    for entry in builder.rng.choices(builder.notes_and_rows, k=size):
        builder.add_review(entry)
    return builder.entries


# The record.yaml that `drawn_theories` needs.
DRAWN_KINDS = "kinds: {THEORY: {links: {source: {to: LIT, depends: readings}}}}"


def drawn_theories(seed, size=5):
    """Entries that are drawn from the works of `random_record`, on any of its days."""
    rng = random.Random(seed)
    works = [f"LIT-{number}" for number in range(1, size + 1)]
    return [
        {"id": f"THEORY-{number}", "date": day(rng), "title": "So", "source": rng.sample(works, 2)}
        for number in range(1, 3 * size)
    ]


class _RecordBuilder:
    def __init__(self, rng, row_count):
        self.rng = rng
        self.row_count = row_count
        self.entries = {}
        self.notes_and_rows = []
        self.work_ids = []
        # The ids that an item may rest on. Only earlier things are here, so there is no cycle.
        self.grounds = []
        # The ids of the notices and corrections.
        self.challenges = []

    def add_work(self, number):
        rng = self.rng
        work = {
            "id": f"LIT-{number}",
            "date": "2026-03-01",
            "title": f"Work {number}",
            "published": str(2000 + number),
            "cites": [earlier for earlier in self.work_ids if rng.random() < 0.3],
            "notices": [],
        }
        notice_count = rng.choice([0, 0, 1, 2])
        kinds = rng.choices(["retraction", "concern", "erratum", "reinstatement"], k=notice_count)
        for index, kind in enumerate(kinds, 1):
            work["notices"].append({"id": f"N{index}", "date": day(rng), "kind": kind})
            self.challenges.append(f"{work['id']}.N{index}")
        self.entries[work["id"]] = work
        self.work_ids.append(work["id"])

    def add_note(self, number):
        rng = self.rng
        name = f"NOTE-{number}"
        note = {
            "id": name,
            "date": day(rng),
            "work": rng.choice(self.work_ids),
            "depth": "full",
            "claims": [],
            "tags": [rng.choice("abc")],
            "sections": {"Gist": f"{sentence(rng)} See {rng.choice(self.work_ids)}."},
        }
        earlier_claims = [ref for ref in self.grounds if ".C" in ref]
        for claim_id in ("C1", "C2"):
            note["claims"].append(self._claim(note, claim_id, earlier_claims))
            self.grounds.append(f"{name}.{claim_id}")
        note["bearings"] = [self._bearing(note)]
        if number > 1 and rng.random() < 0.15:
            note["supersedes"] = [f"NOTE-{rng.randrange(1, number)}"]
        self._add(note, grounds=[name, f"{name}.gist"])

    def add_row(self, number):
        name = f"ROW-{number}"
        row = {"id": name, "date": day(self.rng), "title": f"Idea {number}", "verdict": "open"}
        row["parts"] = [self._part(row, "P1"), self._part(row, "P2")]
        self._add(row, grounds=[name, f"{name}.P1"])

    def add_correction(self, entry):
        rng = self.rng
        items = entry.get("parts") or entry["claims"] + entry["bearings"]
        item = rng.choice(items)
        kind = rng.choice(["error", "update", "withdrawal", "clarification"])
        source = None
        if rng.random() < 0.4:
            entry_ids = [other["id"] for other in self.notes_and_rows]
            source = rng.choice(self.challenges + entry_ids)
        corrections = entry.setdefault("corrections", [])
        correction = {
            "id": f"K{len(corrections) + 1}",
            "date": after(rng, item["date"]),
            "target": _correction_target(item, kind),
            "kind": kind,
        }
        if source:
            correction["source"] = source
        correction["why"] = "So."
        corrections.append(correction)
        self.challenges.append(f"{entry['id']}.{correction['id']}")

    def add_review(self, entry):
        item_id = "P1" if "parts" in entry else "B1"
        target = self.rng.choice([{}, {"target": item_id}])
        challenge = self.rng.choice(self.challenges)
        review = {"date": "2026-03-09", **target, "of": challenge, "why": "So."}
        entry.setdefault("reviews", []).append(review)

    def _add(self, entry, grounds):
        self.entries[entry["id"]] = entry
        self.notes_and_rows.append(entry)
        self.grounds += grounds

    def _claim(self, note, name, earlier_claims):
        disputes = []
        if earlier_claims and self.rng.random() < 0.15:
            disputes = self.rng.sample(earlier_claims, 1)
        statement = sentence(self.rng)
        return self._item(note, name, statement=statement, strength="weak", disputes=disputes)

    def _bearing(self, note):
        part = self.rng.choice([{}, {"part": "P1"}, {"part": "P2"}])
        role = self.rng.choice(["owns", "precedes", "related"])
        row = self.rng.randint(1, self.row_count)
        return self._item(note, "B1", row=row, **part, role=role, text=sentence(self.rng))

    def _part(self, row, name):
        statement = sentence(self.rng)
        return self._item(row, name, statement=statement, cites=self.rng.sample(self.work_ids, 1))

    def _item(self, entry, name, **fields):
        date = after(self.rng, entry["date"])
        ground_count = min(len(self.grounds), self.rng.choice([0, 1, 1, 2]))
        rests_on = self.rng.sample(self.grounds, ground_count)
        return {"id": name, "date": date, **fields, "rests_on": rests_on}


def _correction_target(item, kind):
    if kind == "withdrawal":
        return item["id"]
    if "text" in item:
        return f"{item['id']}.text"
    return f"{item['id']}.statement"


def in_some_style(entry, rng):
    """An entry as bytes, laid out and saved in one of the ways that people do."""
    lines = _in_some_layout(entry, rng).splitlines()
    lines = ["# top", *_with_comments(lines, entry, rng)]
    newline = rng.choice(["\n", "\r\n"])
    text = newline.join(lines)
    if rng.random() < 0.8:
        text += newline
    return text.encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))


def _in_some_layout(entry, rng):
    flow_style = rng.choice([False, False, None, True])
    prose_style = rng.choice([None, None, "'", '"', "|", ">"])
    has_unindented_lists = rng.random() < 0.5

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data):
            return True

        def increase_indent(self, flow=False, indentless=False):
            return super().increase_indent(flow, indentless and has_unindented_lists)

    def represent_text(dumper, text):
        style = prose_style if " " in text else None
        return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)

    Dumper.add_representer(str, represent_text)
    return yaml.dump(
        entry,
        Dumper=Dumper,
        sort_keys=False,
        default_flow_style=flow_style,
        allow_unicode=rng.random() < 0.8,
        width=rng.choice([30, 200]),
        indent=rng.choice([2, 4]),
    )


def _with_comments(lines, entry, rng):
    """Puts a comment at the end of up to six lines, wherever that leaves the data as it is."""
    for index in rng.sample(range(len(lines)), min(6, len(lines))):
        commented = list(lines)
        commented[index] += f"  # comment {index}"
        if _reads_as(commented, entry):
            lines = commented
    return lines


def _reads_as(lines, entry):
    try:
        return yaml.load("\n".join(lines) + "\n", yaml.CSafeLoader) == entry
    except yaml.YAMLError:
        return False
