"""The rules that one file can break on its own.

The file reader finds these as it parses, in `syntax.yamltree`, `engine.conforming` and
`engine.filefaults`, so that what it finds is cached with the file's outline.
"""

from collections.abc import Iterator

from record.analysis.standing import is_live
from record.engine.snapshot import Snapshot
from record.model import ids
from record.model.findings import Finding
from record.model.rulenames import why_no_rule
from record.model.terms import FINDINGS, holding
from record.rules.catalogue import Rule, Scope, check, declare, rule_named
from record.rules.examples import MOSS, Example, claim, correction, files, note, work
from record.rules.fault import Fault
from record.text.plain import did_you_mean, shorten

YAML = declare(
    Rule(
        name="yaml",
        number=10,
        severity="error",
        summary="The file cannot be read as YAML, or is past a stated limit.",
        why="Repeated keys, tags, anchors, aliases and a second document are refused too, since "
        "each can lose or change text without a sign.",
        example=Example(
            work("title: Moss: a field guide"),
            wrong="title: Moss: a field guide",
            right="title: 'Moss: a field guide'",
        ),
    )
)

SCHEMA = declare(
    Rule(
        name="schema",
        number=20,
        severity="error",
        summary="A key or value is missing, unknown or wrong.",
        why="A misspelt key would otherwise be passed over. Keys of your own go under `extra`.",
        example=Example(work("titel: Moss"), wrong="titel", right="title"),
    )
)


@check(Scope.ENTRY, SCHEMA)
def _unknown_contributors(record: Snapshot, entry: str) -> Iterator[Fault]:
    """The file reader cannot check a `by`, since an outline must not depend on the contributors."""
    settings = record.settings
    if not settings.contributors or not settings_were_read_whole(record):
        return
    for item, field, by in record.outlines[entry].contributors():
        if not settings.contributor_named(by):
            advice = did_you_mean(by, list(settings.contributors))
            message = f"“{shorten(by, 60)}” is not among the contributors in record.yaml; {advice}"
            yield Fault(SCHEMA.name, ids.within(entry, item), message, field=field, needle=by)


@check(Scope.ENTRY, SCHEMA)
def _allowances_of_unknown_rules(record: Snapshot, entry: str) -> Iterator[Fault]:
    """Nor can the file reader tell whether a name in `allow` is that of a pattern."""
    for key in record.outlines[entry].allow:
        name = key.partition(" ")[0]
        message = why_no_rule(name, record.settings.own_rules)
        if message and settings_were_read_whole(record):
            yield Fault(SCHEMA.name, entry, message, field="allow", needle=name)


BAD_CORRECTION = declare(
    Rule(
        name="bad-correction",
        number=60,
        severity="error",
        summary="A correction or review cannot be placed or undone, or is dated before its target.",
        why="Past dates are shown by undoing corrections, so each must fit the text exactly.",
        example=Example(
            files(MOSS, note(claim(), correction("C1.statement", "was: twenty, now: eleven"))),
            wrong="now: eleven",
            right="now: twelve",
        ),
    )
)

FAILED_CHECK = declare(
    Rule(
        name="failed-check",
        number=80,
        severity="error",
        summary="The arithmetic of a claim or an erratum does not hold.",
        why="Each check is worked for every combination of its values, and a failure shows the "
        "values.",
        example=Example(
            files(
                MOSS, note(claim("checks: [{that: 12 * mass >= 10, where: {mass: [0.8, 1.2]}}]"))
            ),
            wrong="0.8",
            right="0.9",
        ),
        only_while_live=True,
    )
)

SUSPICIOUS_TEXT = declare(
    Rule(
        name="suspicious-text",
        number=90,
        summary="YAML changed what was typed.",
        why="A `#` after a space starts a comment, a backslash in double quotes is an escape, and "
        "`tags: a, b` is one tag.",
        example=Example(
            files(MOSS, note(claim("support: see eq #3"))), wrong="see eq #3", right="'see eq #3'"
        ),
    )
)

UNPLACED_CORRECTION = declare(
    Rule(
        name="unplaced-correction",
        number=100,
        summary="A corrected passage of a summary or section is no longer there.",
        why="The correction is then shown as a remark, and past dates show today's text.",
        example=Example(
            files(
                MOSS,
                note(
                    "summary: It holds a dozen times its mass.",
                    correction("summary", "was: twenty, now: twelve"),
                ),
            ),
            wrong="a dozen",
            right="twelve",
        ),
    )
)


def settings_were_read_whole(record: Snapshot) -> bool:
    """If not, a name that record.yaml seems to lack may stand in the part that was left out."""
    return all(finding.rule == SUSPICIOUS_TEXT.name for finding in record.settings_findings)


def found_by_the_reader(record: Snapshot) -> Iterator[Fault]:
    """What the file reader found, in record.yaml and in each entry's file."""
    for finding in record.settings_findings:
        yield _as_fault(finding, finding.path, ref="")
    for path, outline in record.files_having(holding, FINDINGS):
        for finding in outline.findings:
            ref = finding.id or outline.id
            if ref and rule_named(finding.rule).only_while_live and not is_live(record, ref):
                continue
            yield _as_fault(finding, path, ref)


def _as_fault(finding: Finding, path: str, ref: str) -> Fault:
    return Fault(
        finding.rule,
        ref,
        finding.message,
        field=finding.field,
        path=path,
        span=finding.span,
        fixes=finding.fixes,
    )
