"""Random things that people do to a record, by command and by hand, and the cures for them."""

import itertools
import random
import re
import shlex

from support import TODAY

from record.engine.loader import load
from record.model.fixes import shell_command
from record.rules.run import commit_findings, findings
from record.store.git import Git

FIRST_DAY = "2026-03-01"
# Every word that an act writes has this form, and is written once.
WORD = re.compile(r"\bw\d+x\b")
CONTRIBUTORS = "contributors: {owner: {email: test@example.org}}\n"
# No cure brings so much else to light that it takes more rounds than this.
_MOST_ROUNDS = 4


def words_in(folder):
    return set(WORD.findall(b"".join(folder.files().values()).decode()))


def errors_since(folder, since):
    snapshot = load(folder.root)
    found = findings(snapshot) + commit_findings(snapshot, Git(folder.root), since, today=TODAY)
    return [finding for finding in found if finding.severity == "error"]


def run_fix(folder, fix):
    """Run the command that a person is shown. The placeholder for a reason serves as one."""
    return folder.ok(*shlex.split(shell_command(fix))[1:])


def commit_through_the_hook(folder):
    folder.git("add", "-A")
    assert [error["message"] for error in folder.errors("--staged")] == []
    folder.commit()


def cure(folder, since):
    """Apply the fix of each error since a commit. Return whether there was any."""
    words = words_in(folder)
    was_needed = False
    for _ in range(_MOST_ROUNDS):
        errors = errors_since(folder, since)
        if not errors:
            break
        # A correction that an edit broke has no fix of its own, and is cured along with that edit.
        error = max(errors, key=lambda error: bool(error.batch or error.fixes))
        assert error.batch or error.fixes, error.message
        run_fix(folder, error.batch.fix if error.batch else error.fixes[0])
        was_needed = True
    assert [error.message for error in errors] == []
    if was_needed:
        assert words <= words_in(folder)
        commit_through_the_hook(folder)
        assert [error.message for error in errors_since(folder, "HEAD^")] == []
    return was_needed


def cure_the_warnings(folder):
    """Cure one warning of each rule, by the last of its fixes that needs only a reason."""
    rules = {finding.rule for finding in findings(load(folder.root)) if finding.fixes}
    for rule in sorted(rules):
        for warning in findings(load(folder.root)):
            if warning.rule == rule:
                fixes = [fix for fix in warning.fixes if fix.needs.keys() <= {"why"}]
                run_fix(folder, fixes[-1])
                assert warning.message not in [left["message"] for left in folder.findings()]
                break
    commit_through_the_hook(folder)


class Actor:
    """Each act has a day of its own, later than that of the act before."""

    def __init__(self, folder, seed):
        self.folder = folder
        self.rng = random.Random(seed)
        self._numbers = itertools.count(1)
        self._days = (f"2026-{month:02}-{day:02}" for month in (4, 5, 6) for day in range(1, 29))

    def start(self):
        head = {"date": FIRST_DAY}
        if self.rng.random() < 0.5:
            self.folder.append("record.yaml", CONTRIBUTORS)
        notice = {"id": "N1", "kind": "erratum", "text": self.text()}
        for number in (1, 2, 3):
            work = {"id": f"LIT-{number}", **head, "title": self.text(), "published": 2010 + number}
            self.folder.add(work | {"notices": [notice | {"text": self.text()}]})
        row = {"id": "ROW-1", **head, "title": self.text(), "verdict": "open"}
        self.folder.add(row | {"parts": [{"id": "P1", "statement": self.text()}]})
        for number in (1, 2):
            claims = [
                {"id": name, "statement": self.text(), "strength": "weak"} for name in ("C1", "C2")
            ]
            note = {"id": f"NOTE-{number}", **head, "work": f"LIT-{number}", "depth": "full"}
            self.folder.add(note | {"claims": claims})
        self.folder.commit()

    def text(self):
        return " ".join(f"w{next(self._numbers)}x" for _ in range(3))

    def act(self, acts):
        self.rng.choice(acts)()
        self.folder.commit()

    @property
    def commands(self):
        common = [self.correct_a_claim, self.add_a_row] * 2
        writing = [self.add_a_claim, self.add_a_part, self.add_a_bearing, self.regrade_a_claim]
        on_works = [self.describe_a_work, self.add_a_notice, self.combine_works, self.rename]
        return common + writing + on_works + [self.review]

    @property
    def meetings(self):
        """Pairs of acts, of which the second is affected by the first."""
        return [
            (self.correct_a_claim, self.add_a_row),
            (self.correct_a_claim, self.add_a_claim),
            (self.correct_a_claim, self.correct_a_claim),
            (self.add_a_part, self.add_a_bearing),
            (self.add_a_claim, self.add_a_claim),
            (self.combine_works, self.add_a_notice),
        ]

    @property
    def hand_edits(self):
        changing = [self.reword_by_hand, self.regrade_by_hand, self.redate_by_hand]
        return [*changing, self.append_by_hand, self.remove_by_hand, self.tamper_by_hand]

    def correct_a_claim(self):
        ref, claim = self._some_claim()
        was = self.rng.choice(claim["statement"].split())
        self._correct(ref, "--was", was, "--now", self.text())

    def regrade_a_claim(self):
        ref, claim = self._some_claim()
        self._correct(f"{ref}.strength", "--now", self._other_strength(claim))

    def add_a_row(self):
        fields = ("--title", self.text(), "--verdict", "open", "--ready")
        self._run("new", "row", *fields, "--rests-on", self._some_claim()[0])

    def add_a_claim(self):
        fields = ("--statement", self.text(), "--strength", "weak")
        self._run("new", "claim", self._some("NOTE"), *fields, "--rests-on", self._some_claim()[0])

    def add_a_part(self):
        self._run("new", "part", "ROW-1", "--statement", self.text())

    def add_a_bearing(self):
        role = self.rng.choice(["related", "owns", "absent"])
        fields = ("--row", "ROW-1", "--role", role, "--text", self.text())
        self._run("new", "bearing", self._some("NOTE"), *fields)

    def add_a_notice(self):
        self._run("new", "notice", self._some("LIT"), "--kind", "concern", "--text", self.text())

    def describe_a_work(self):
        heading = self.text()
        self.folder.ok("set", f"{self._some('LIT')}.sections.{heading}", self.text())

    def combine_works(self):
        works = self._all("LIT")
        if len(works) > 1:
            self._run("combine", *self.rng.sample(works, 2))

    def rename(self):
        kind = self.rng.choice(["LIT", "NOTE"])
        self.folder.ok("rename", self._some(kind), f"{kind}-n{next(self._numbers)}")

    def review(self):
        if stale := sorted(self.folder.stale()):
            cause, ref = self.rng.choice(stale)
            self._run("review", ref, "--of", cause, "--why", self.text())

    def reword_by_hand(self):
        ref, claim = self._some_claim()
        word = self.rng.choice(claim["statement"].split())
        note = ref.partition(".")[0]
        self.folder.write(note, self.folder.read(note).replace(word, self.text(), 1).encode())

    def regrade_by_hand(self):
        _, entry = self._some_note()
        claim = self.rng.choice(entry["claims"])
        claim["strength"] = self._other_strength(claim)
        self.folder.add(entry)

    def redate_by_hand(self):
        _, entry = self._some_note()
        self.folder.add(entry | {"date": "2026-02-01"})

    def append_by_hand(self):
        _, entry = self._some_note()
        name = f"C{next(self._numbers)}"
        entry["claims"].append({"id": name, "statement": self.text(), "strength": "weak"})
        self.folder.add(entry)

    def remove_by_hand(self):
        """Take out a notice or a row, which nothing else names."""
        entry = self.folder.entries()[self._some("LIT")]
        notices = entry.get("notices", [])
        if notices and notices[0]["kind"] == "erratum":
            del notices[0]
            self.folder.add(entry)
        elif rows := self._all("ROW")[1:]:
            self.folder.path(f"notes/rows/{self.rng.choice(rows)}.yaml").unlink()

    def tamper_by_hand(self):
        """Take out or alter a note's last correction."""
        entry = self.folder.entries()[self._all("NOTE")[0]]
        corrections = entry.get("corrections", [])
        if corrections and self.rng.random() < 0.5:
            corrections.pop()
        elif corrections:
            corrections[-1]["kind"] = "update"
        self.folder.add(entry)

    def _run(self, *arguments):
        self.folder.ok(*arguments, "--date", next(self._days))

    def _correct(self, *arguments):
        self._run("correct", *arguments, "--kind", "error", "--why", self.text())

    def _all(self, prefix):
        return sorted(name for name in self.folder.entries() if name.startswith(prefix))

    def _some(self, prefix):
        return self.rng.choice(self._all(prefix))

    def _some_note(self):
        note = self._some("NOTE")
        return note, self.folder.entries()[note]

    def _some_claim(self):
        """Mostly the first claim of the first note, so that two branches often meet."""
        note, entry = self._some_note()
        claim = self.rng.choice(entry["claims"])
        if self.rng.random() < 0.85:
            note = self._all("NOTE")[0]
            claim = self.folder.entries()[note]["claims"][0]
        return f"{note}.{claim['id']}", claim

    def _other_strength(self, claim):
        return self.rng.choice(sorted({"weak", "moderate", "strong"} - {claim["strength"]}))
