"""A part's state, worked out from the manual's table alone. It imports nothing of the product.

A case says what is so in plain words, and can write itself as the entries of a record.
"""

from dataclasses import dataclass

FILED = "2026-01-05"
LATER = "2026-02-10"
PAPER = "Cushions hold twelve times their dry mass in water."

ROLES = ("owns", "precedes", "supports", "contradicts", "absent", "related")
# What a bearing rests on. "reviewed" is a withdrawn claim, after which the bearing was reviewed.
CLAIMS = ("none", "sound", "withdrawn", "reviewed", "disputed", "one of two reviewed")
QUOTATIONS = ("none", "found", "failed", "allowed", "unreadable")
WORKS = ("sound", "retracted")
VERDICTS = ("open", "known", "synthesis", "narrow", "novel", "refuted")


@dataclass(frozen=True)
class Reading:
    """One work, with a note that has one bearing on the part."""

    role: str
    claim: str = "none"
    quotation: str = "none"
    work: str = "sound"
    year: str = "2019"
    credits: bool = False
    is_withdrawn: bool = False

    @property
    def is_stale(self):
        return self.work == "retracted" or self.claim in ("withdrawn", "disputed")

    @property
    def is_in_doubt(self):
        has_lost_its_claims = self.claim in ("withdrawn", "reviewed")
        return self.is_stale or has_lost_its_claims or self.quotation == "failed"

    @property
    def compares(self):
        return self.role not in ("related", "supports") and not self.is_stale


@dataclass(frozen=True)
class Case:
    readings: tuple[Reading, ...] = ()
    row_verdict: str = "open"
    # With None, the row has no parts.
    part_verdict: str | None = "open"
    # The verdict of a second part, on which nothing bears.
    sibling_verdict: str | None = None
    # "row", "part" or nothing.
    withdrawn: str = ""

    @property
    def live(self):
        return [reading for reading in self.readings if not reading.is_withdrawn]

    @property
    def state(self):
        owners = [reading for reading in self.live if reading.role == "owns"]
        first_year = min((owner.year for owner in owners), default=None)
        held = self.part_verdict
        if {self.part_verdict, self.sibling_verdict} <= {"open", None}:
            held = self.row_verdict
        table = {
            "withdrawn": self.withdrawn,
            "owned": any(owner.year == first_year and not owner.is_in_doubt for owner in owners),
            "in-doubt": owners,
            "contradicted": held == "refuted"
            or any(reading.role == "contradicts" for reading in self.live),
            "credited": any(reading.credits for reading in self.live),
            "held-known": held in ("known", "synthesis"),
            "not-found": any(reading.compares for reading in self.live),
            "not-compared": True,
        }
        return next(state for state, fits in table.items() if fits)

    def works(self, number, is_wanted):
        """The ids of the works whose live readings pass a test."""
        return {
            f"LIT-{number}{index}"
            for index, reading in enumerate(self.readings)
            if not reading.is_withdrawn and is_wanted(reading)
        }

    def entries(self, number):
        """Its row is ROW-`number`. A credit goes to LIT-0, which the caller files."""
        entries = [self._row(number)]
        for index, reading in enumerate(self.readings):
            subject = {"row": number}
            if self.part_verdict:
                subject["part"] = "P1"
            entries += _entries_of(reading, f"{number}{index}", subject)
        return entries

    def _row(self, number):
        row = {"id": f"ROW-{number}", "date": FILED, "title": "Moss", "verdict": self.row_verdict}
        verdicts = filter(None, (self.part_verdict, self.sibling_verdict))
        row["parts"] = [
            {"id": f"P{place}", "statement": "It holds water.", "verdict": verdict}
            for place, verdict in enumerate(verdicts, start=1)
        ]
        if self.withdrawn:
            row["corrections"] = [_withdrawal("K1", "P1" if self.withdrawn == "part" else "")]
        return row


def _withdrawal(name, target):
    correction = {"id": name, "date": LATER, "kind": "withdrawal", "why": "Misread."}
    if target:
        correction["target"] = target
    return correction


def _entries_of(reading, number, subject):
    work = {"id": f"LIT-{number}", "date": FILED, "title": f"Moss {number}"}
    work["published"] = reading.year
    if reading.quotation != "none":
        work["file"] = "lost.txt" if reading.quotation == "unreadable" else "paper.txt"
    if reading.work == "retracted":
        work["notices"] = [{"id": "N1", "date": LATER, "kind": "retraction"}]

    bearing = {"id": "B1", **subject, "role": reading.role}
    if reading.credits:
        bearing["credits"] = ["LIT-0"]
    note = {"id": f"NOTE-{number}", "date": FILED, "work": work["id"], "depth": "full"}
    note |= {"claims": _claims_of(reading), "bearings": [bearing], "corrections": []}
    bearing["rests_on"] = [claim["id"] for claim in note["claims"]]
    if reading.quotation == "allowed":
        note["allow"] = {"quote-not-found": "It is from another edition."}
    if reading.claim.endswith(("withdrawn", "reviewed")):
        note["corrections"].append(_withdrawal("K1", "C1"))
    if reading.claim.endswith("reviewed"):
        note["reviews"] = [{"date": LATER, "target": "B1", "of": "K1", "why": "It holds."}]
    if reading.is_withdrawn:
        note["corrections"].append(_withdrawal("K2", "B1"))
    if reading.claim != "disputed":
        return [work, note]

    dispute = {"id": "C1", "statement": "No.", "strength": "weak", "disputes": [f"{note['id']}.C1"]}
    rival = {"id": f"NOTE-rival{number}", "date": LATER, "work": "LIT-rival", "depth": "full"}
    return [work, note, rival | {"claims": [dispute]}]


def _claims_of(reading):
    """The first claim is graded strong, and the last one has the quotation."""
    if reading.claim == "none":
        return []
    claims = [{"id": "C1", "statement": "It holds water.", "strength": "strong"}]
    if reading.claim == "one of two reviewed":
        claims.append({"id": "C2", "statement": "It is damp.", "strength": "weak"})
    if reading.quotation == "found":
        claims[-1]["quote"] = "hold twelve times their dry mass"
    elif reading.quotation != "none":
        claims[-1]["quote"] = "a roof of moss replaces a tank"
    return claims
