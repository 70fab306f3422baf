"""Each rule's example breaks that rule alone. Its edit mends it, and so does each fix."""

import pytest
from support import TODAY

import record
from record.model.fixes import DATE, KEY, NEW_ID, PATH, REASON, TEXT, VERDICT, shell_command
from record.operations.fixing import operation_for
from record.operations.transaction import transaction
from record.rules.catalogue import all_rules, rule_named
from record.rules.examples import MOSS, claim, files, note, settings, work
from record.service.checking import Validate, validate
from record.service.core import Service
from record.service.live import LiveRecord

# What a person would give for each placeholder, to mend the examples.
ANSWERS = {
    REASON: "I have looked.",
    DATE: "2026-03-05",
    KEY: "another",
    TEXT: "held twelve times",
    VERDICT: "narrow",
    PATH: "moss.txt",
    NEW_ID: "LIT-9",
}
# These are checked only against a commit.
RULES_OF_COMMITS = ("silent-edit", "future-date")
# The rules whose example only a person can mend, so that its finding has no fix.
RULES_WITHOUT_FIXES = (
    "yaml",
    "schema",
    "unknown-reference",
    "dependency-cycle",
    "bad-correction",
    "failed-check",
    "suspicious-text",
    "unknown-remote",
    "unknown-mention",
    "unchecked-file",
)
RULES_OF_THE_RECORD = [rule for rule in all_rules() if not rule.is_about_manuscripts]
# Ways to break a rule that call for another fix than its example does.
OTHER_BREACHES = {
    "shared key": (
        "duplicate-id",
        files(work("title: Moss", "key: a"), work("title: Ferns", "key: a", number=2)),
    ),
    "read too early": ("anachronism", files(work("title: Moss", "published: 2027"), note())),
    "no such paper": (
        "quote-not-found",
        files(work("title: Moss", "file: gone.txt"), note(claim("quote: held twelve times"))),
    ),
    "unlike any tag": ("unknown-tag", files(settings("tags: [moss]"), f"{MOSS}\ntags: [xyz]")),
}


def write_files(folder, text):
    folder.write("moss.txt", "The cushions held twelve times their mass.")
    for number, file in enumerate(text.split("\n---\n")):
        name = f"notes/{number}.yaml"
        if file.startswith(("#", "%")):
            name = file.split()[1]
        folder.write(name, file + "\n")


def break_rule(folder, name, text):
    if name == "silent-edit":
        write_files(folder, text.replace("twelve", "twenty"))
        folder.commit()
    write_files(folder, text)
    if name == "future-date":
        folder.commit()


def rules_reported(folder, rule):
    if rule.name == "changed-since":
        command = ["manuscript", "paper.tex", "--since", "2026-05-01"]
    elif rule.is_about_manuscripts:
        command = ["manuscript", "paper.tex"]
    elif rule.name in RULES_OF_COMMITS:
        command = ["validate", "--since", "HEAD"]
    else:
        command = ["validate"]
    findings = folder.run(*command, "--format", "json").json["findings"]
    names = [finding["rule"] for finding in findings]
    if rule.name == "no-citations":
        return names
    # The smallest examples of a paper cite nothing.
    return [name for name in names if name != "no-citations"]


def findings_with_fixes(folder, name):
    since = "HEAD" if name in RULES_OF_COMMITS else None
    return validate(Service(LiveRecord(folder.root)), Validate(since=since)).findings


def apply_fix(folder, fix):
    answers = {name: ANSWERS[placeholder] for name, placeholder in fix.needs.items()}
    by = "owner" if "contributors" in folder.read("record.yaml") else ""
    with transaction(folder.root, TODAY, by, today=TODAY) as opened:
        opened.run(operation_for(fix, answers))


def assert_that_each_fix_cures(folder, name, text):
    break_rule(folder, name, text)
    broken_files = folder.files()
    (finding,) = findings_with_fixes(folder, name)
    assert finding.rule == name
    assert finding.fixes
    for fix in finding.fixes:
        for path in folder.files():
            folder.path(f"notes/{path}").unlink()
        for path, data in broken_files.items():
            folder.write(f"notes/{path}", data)
        apply_fix(folder, fix)
        assert name not in [left.rule for left in findings_with_fixes(folder, name)], fix.title
        assert folder.errors() == []


@pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.name)
def test_an_example_breaks_its_rule_and_its_edit_mends_it(empty, rule):
    example = rule.example
    break_rule(empty, rule.name, example.files)
    assert rules_reported(empty, rule) == [rule.name]
    write_files(empty, example.files.replace(example.wrong, example.right))
    assert rules_reported(empty, rule) == []
    assert rule.summary in empty.ok("explain", rule.name).out


@pytest.mark.parametrize(
    "name", [rule.name for rule in RULES_OF_THE_RECORD if rule.name not in RULES_WITHOUT_FIXES]
)
def test_each_fix_of_an_example_removes_the_finding(empty, name):
    assert_that_each_fix_cures(empty, name, rule_named(name).example.files)


@pytest.mark.parametrize("breach", OTHER_BREACHES)
def test_each_fix_of_another_breach_removes_the_finding(empty, breach):
    assert_that_each_fix_cures(empty, *OTHER_BREACHES[breach])


def test_a_message_ends_with_the_command_of_its_fix(empty):
    write_files(empty, rule_named("stale").example.files)
    (finding,) = record.load(empty.root).findings()
    command = 'record review ROW-1 --of NOTE-1.K1 --why "…"'
    review, correction = map(shell_command, finding.fixes)
    assert review == command
    assert f"`{correction}`" in finding.message
    assert finding.message.endswith(f"run: {command}")


def test_a_finding_with_fixes_is_hashable_and_the_same_from_the_cache(empty):
    write_files(empty, rule_named("unread-source").example.files)
    first = record.load(empty.root).findings()
    empty.ok("validate")
    second = record.load(empty.root).findings()
    assert first[0].fixes
    assert len({*first, *second}) == 1
