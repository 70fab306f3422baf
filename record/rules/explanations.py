"""What each rule means. The examples are run as tests, and docs/rules.md is made from this file."""

from typing import NamedTuple

from record.model.vocabulary import ERROR_RULES


class Rule(NamedTuple):
    """The example is one or more files, separated by `---`. Replacing `wrong` with `right` in it is the fix."""

    name: str
    summary: str
    why: str
    example: str
    wrong: str
    right: str

    @property
    def default(self) -> str:
        return "error" if self.name in ERROR_RULES else "warning"


def _work(*lines: str, number: int = 1) -> str:
    return "\n".join([f"id: LIT-{number}", "date: 2026-03-02", *lines])


def _note(*lines: str) -> str:
    return "\n".join(
        [
            _work("title: Moss"),
            "---",
            "id: NOTE-1",
            "date: 2026-03-05",
            "work: LIT-1",
            "depth: full",
            *lines,
        ]
    )


def _row(verdict: str, *lines: str) -> str:
    return "\n".join(
        [
            "---",
            "id: ROW-1",
            "date: 2026-03-01",
            "title: Roof sponge",
            f"verdict: {verdict}",
            *lines,
        ]
    )


def _claim(*lines: str) -> str:
    return "\n    ".join(
        [
            "claims:\n  - id: C1",
            "statement: Moss holds twelve times its mass.",
            "strength: weak",
            *lines,
        ]
    )


def _bearing(role: str) -> str:
    return f"bearings: [{{id: B1, row: 1, role: {role}}}]"


def _correction(target: str, change: str) -> str:
    return f"corrections:\n  - {{id: K1, date: 2026-04-10, target: {target}, kind: error, why: Misread., {change}}}"


def _review(challenge: str) -> str:
    return f"reviews: [{{date: 2026-06-02, of: {challenge}, why: Another study agrees.}}]"


_NOTICE = "notices: [{id: N1, date: 2026-06-01, kind: retraction}]"
_CITES = "cites: [LIT-1]"
_RESTS = "rests_on: [NOTE-1.C1]"
_MISREAD = _correction("C1.statement", "was: twenty, now: twelve")

_RULES = (
    Rule(
        "yaml",
        "The file cannot be read as YAML, or is past a stated limit.",
        "Repeated keys, tags, anchors, aliases and a second document are refused too, since each can lose or change "
        "text without a sign.",
        _work("title: Moss: a field guide"), "title: Moss: a field guide", "title: 'Moss: a field guide'",
    ),
    Rule(
        "schema",
        "A key or value is missing, unknown or wrong.",
        "A misspelt key would otherwise be passed over. Keys of your own go under `extra`.",
        _work("titel: Moss"), "titel", "title",
    ),
    Rule(
        "duplicate-id",
        "Two entries, aliases, items or sections share an id, or two works a citation key.",
        "A reference must name one thing. `record rename PATH NEW` gives one of two files another id.",
        _work("title: Moss") + "\n---\n" + _work("title: Ferns"), "LIT-1\ndate: 2026-03-02\ntitle: Ferns",
        "LIT-2\ndate: 2026-03-02\ntitle: Ferns",
    ),
    Rule(
        "unknown-reference",
        "A reference or mention names nothing, or a thing of the wrong kind.",
        "A broken link hides evidence. An id in `code` is no mention.",
        _note("summary: Compare LIT-11."), "LIT-11", "LIT-1",
    ),
    Rule(
        "dependency-cycle",
        "`rests_on` links form a circle.",
        "Nothing can be its own evidence. To rest on a whole entry is to rest on all that is in it.",
        _note(_claim("rests_on: [C1]")), "rests_on: [C1]", "rests_on: [LIT-1]",
    ),
    Rule(
        "bad-correction",
        "A correction or review cannot be placed or undone, or is dated before its target.",
        "Past dates are shown by undoing corrections, so each must fit the text exactly.",
        _note(_claim(), _correction("C1.statement", "was: twenty, now: eleven")), "now: eleven", "now: twelve",
    ),
    Rule(
        "silent-edit",
        "With `--staged` or `--since`: something committed was changed, and no correction records it.",
        "It would change what a past day shows. docs/history.md lists what is guarded, and "
        "`record correct --from-diff` mends all of it. In the example, the committed claim said “twenty”.",
        _note(_claim()), "strength: weak", f"strength: weak\n{_MISREAD}",
    ),
    Rule(
        "failed-check",
        "The arithmetic of a claim or an erratum does not hold.",
        "Each check is worked for every combination of its values, and a failure shows the values.",
        _note(_claim("checks: [{that: 12 * mass >= 10, where: {mass: [0.8, 1.2]}}]")), "0.8", "0.9",
    ),
    Rule(
        "suspicious-text",
        "YAML changed what was typed.",
        "A `#` after a space starts a comment, a backslash in double quotes is an escape, and `tags: a, b` is one tag.",
        _note(_claim("support: see eq #3")), "see eq #3", "'see eq #3'",
    ),
    Rule(
        "unplaced-correction",
        "A corrected passage of a summary or section is no longer there.",
        "The correction is then shown as a remark, and past dates show today's text.",
        _note("summary: It holds a dozen times its mass.", _correction("summary", "was: twenty, now: twelve")),
        "a dozen", "twelve",
    ),
    Rule(
        "duplicate-work",
        "Two works share a DOI or arXiv id, or title and year.",
        "Readings and notices filed under one would be missed under the other.",
        _work("title: Moss", "doi: 10.5555/Moss.7") + "\n---\n"
        + _work("title: Ferns", "doi: 10.5555/moss.7", number=2),
        "10.5555/moss.7", "10.5555/fern.2",
    ),
    Rule(
        "unknown-remote",
        "A foreign id's prefix is not declared.",
        "Without an address under `remotes` in record.yaml, the id cannot be linked.",
        _note("summary: Compare OTHER-LIT-1."), "OTHER-LIT-1", "LIT-1",
    ),
    Rule(
        "anachronism",
        "A work's relation names a wholly later work, or a reading is dated before its work appeared.",
        "Who was first depends on these dates. `cites` is exempt, since journal versions add citations.",
        _work("title: Moss", "published: 2019") + "\n---\n"
        + _work("title: Ferns", "published: 2012", "extends: [LIT-1]", number=2),
        "2012", "2021",
    ),
    Rule(
        "stale",
        "Something depends on what has been corrected, withdrawn, disputed, superseded or put under concern.",
        "There is one finding for each challenge and entry. Correct what no longer holds, with the challenge as "
        "`source`, or record with `record review` that it still does.",
        _note(_claim(), _MISREAD, _row("open", _RESTS)), _RESTS, f"{_RESTS}\n{_review('NOTE-1.K1')}",
    ),
    Rule(
        "retracted-source",
        "Something depends on a retracted work.",
        "As `stale`, under its own name so that it can be made an error on its own.",
        _work("title: Moss", _NOTICE, _row("open", "rests_on: [LIT-1]")),
        "rests_on: [LIT-1]", f"rests_on: [LIT-1]\n{_review('LIT-1.N1')}",
    ),
    Rule(
        "unread-source",
        "A row cites a work with no `partial` or `full` reading.",
        "The verdict leans on a paper that nobody has checked.",
        _note(_row("open", _CITES)).replace("full", "skim"), "depth: skim", "depth: full",
    ),
    Rule(
        "uncited-prior-art",
        "A reading finds that a work `owns` or `precedes` a part that does not cite it.",
        "A referee will know the work, and so does your own record.",
        _note(_bearing("precedes"), _row("narrow", "cites: []")), "cites: []", _CITES,
    ),
    Rule(
        "misattribution",
        "A part's own `cites` name a work whose reading finds that part `absent`.",
        "The citation credits a work with an idea that is not in it.",
        _note(_bearing("absent"), _row("open", _CITES)), _CITES, "cites: []",
    ),
    Rule(
        "verdict-conflict",
        "A verdict disagrees with the readings.",
        "A `novel` or `narrow` part is owned; every part of a `novel` or `narrow` row is owned, `known` or `refuted`; "
        "one work owns every part of a `synthesis` row; or a part is contradicted and not `refuted` or `open`.",
        _note(_bearing("owns"), _row("novel", _CITES)), "verdict: novel", "verdict: known",
    ),
    Rule(
        "unsupported-verdict",
        "No reading finds an owner for a `known` part.",
        "An idea may be given away on a memory alone.",
        _note(_bearing("related"), _row("known", _CITES)), "role: related", "role: owns",
    ),
    Rule(
        "quote-not-found",
        "A claim's `quote` is not in its work's `file`, or could not be checked.",
        "A misquotation is easy to make, and hard to see later. "
        "In the example, moss.txt says “held twelve times their mass”.",
        _note(_claim("quote: held twenty times")).replace("title: Moss", "title: Moss\nfile: moss.txt"),
        "held twenty", "held twelve",
    ),
    Rule(
        "unchecked-evidence",
        "A row's verdict rests, at any depth, on something that an agent wrote and no person has signed off.",
        "`record next --unchecked` lists what to check, and `record signoff` records that you have.",
        "# record.yaml\ncontributors: {owner: {}, assistant: {agent: true}}\n---\n"
        + _note(_claim("by: assistant"), "signoffs: []", _row("open", _RESTS)),
        "signoffs: []", "signoffs: [{date: 2026-03-06, by: owner, of: [C1]}]",
    ),
    Rule(
        "retired-source",
        "Something depends on an entry that holds a value which record.yaml declares `retired`.",
        "What you have set aside is no evidence.",
        "# record.yaml\nkinds: {LIT: {fields: {status: {retired: [rejected]}}}}\n---\n"
        + _work("title: Moss", "status: rejected", _row("open", "rests_on: [LIT-1]")),
        "rests_on: [LIT-1]", "rests_on: []",
    ),
    Rule(
        "unknown-mention",
        "Prose mentions an entry of one of your own kinds, and there is no such entry.",
        "It is no error, so that declaring a kind never breaks what was written before.",
        "# record.yaml\nkinds: {CASE: {}}\n---\n" + _work("title: Moss", "summary: See CASE-2."), "CASE-2", "`CASE-2`",
    ),
    Rule(
        "unknown-tag",
        "record.yaml lists `tags`, and an entry has another.",
        "A misspelt tag hides the entry from whoever looks under the right one.",
        "# record.yaml\ntags: [moss]\n---\n" + _work("title: Moss", "tags: [mos]"), "[mos]", "[moss]",
    ),
    Rule(
        "future-date",
        "With `--staged` or `--since`: something is dated later than tomorrow.",
        "A mistyped year hides the thing from past dates, and blocks corrections until then. Its date may be changed.",
        _note(_claim("date: 2926-03-05")), "2926", "2026",
    ),
    Rule(
        "unused-allow",
        "An `allow` no longer silences anything.",
        "Left in place, it would hide the next real warning.",
        _work("title: Moss", "allow: {anachronism: The date is as printed.}"),
        "allow: {anachronism: The date is as printed.}", "allow: {}",
    ),
)  # fmt: skip

_PAPER = "\n---\n% paper.tex\nMoss holds water"
_MANUSCRIPT_RULES = (
    Rule(
        "missing-citation",
        "In a manuscript: prior art of the map is not cited.",
        "Prior art is what a row cites, and each work that a reading finds to own or precede a part.",
        _note(_bearing("owns"), _row("known", _CITES)) + _PAPER + ".", "water.", "water \\cite{LIT-1}.",
    ),
    Rule(
        "missing-input",
        "In a manuscript: a file that it includes, or a key that a macro makes, cannot be followed.",
        "The citations in that file are not checked.",
        _note() + _PAPER + " \\cite{LIT-1}. \\input{proofs}", "}. \\input{proofs}", "}.",
    ),
    Rule(
        "no-citations",
        "In a manuscript: no citation was found.",
        "Nothing was checked. It may be the wrong file, or cite in a way that is not understood.",
        _note() + _PAPER + " (Vale 2019).", "(Vale 2019)", "\\cite{LIT-1}",
    ),
    Rule(
        "changed-since",
        "In a manuscript, with `--since`: a work that it cites, or one of its rows, has changed from that day on.",
        "The paper may say what was held before.",
        _note().replace("title: Moss", "title: Moss\nnotices: [{id: N1, date: 2026-06-01, kind: erratum}]") + _PAPER
        + " \\cite{LIT-1}.", "2026-06-01", "2026-04-01",
    ),
    Rule(
        "unknown-citation",
        "In a manuscript: a citation key names no work of the record.",
        "Nothing can be said of a work that is not filed. A work without a `key` is cited by its id.",
        _note() + _PAPER + " \\cite{LIT-2}.", "LIT-2", "LIT-1",
    ),
    Rule(
        "retracted-citation",
        "In a manuscript: a cited work is retracted, or under an expression of concern.",
        "Cite it only to discuss it, and say so.",
        _note().replace("title: Moss", f"title: Moss\n{_NOTICE}") + _PAPER + " \\cite{LIT-1}.",
        "water \\cite{LIT-1}.", "water.",
    ),
    Rule(
        "unread-citation",
        "In a manuscript: a cited work has no `partial` or `full` reading.",
        "The paper vouches for something that nobody has checked.",
        _note().replace("full", "skim") + _PAPER + " \\cite{LIT-1}.", "depth: skim", "depth: full",
    ),
)  # fmt: skip

RULES = {rule.name: rule for rule in _RULES}
MANUSCRIPT_RULES = {rule.name: rule for rule in _MANUSCRIPT_RULES}


def explanation(rule: Rule) -> str:
    """As Markdown."""
    return (
        f"## {rule.name}\n\n{rule.default.capitalize()} by default. {rule.summary}\n\n{rule.why}\n\n"
        f"```yaml\n{rule.example}\n```\n\nThe fix:\n\n```diff\n"
        + "".join(
            f"{sign} {line}\n"
            for sign, text in (("-", rule.wrong), ("+", rule.right))
            for line in text.split("\n")
        )
        + "```\n"
    )
