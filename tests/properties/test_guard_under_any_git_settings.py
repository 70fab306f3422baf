"""How git is set up changes neither the guard's verdict nor what a merge writes."""

import random

import pytest
from hostile_git import SETTINGS, VARIABLES, hostile_environment, sign_the_last_commit
from support import Folder, seeds

# Edits of the `moss` entries, of which only the first three need a correction.
EDITS = [
    ("NOTE-4", "twenty", "twelve"),
    ("NOTE-4", "role: owns", "role: related"),
    ("ROW-12", "within a day", "within a week"),
    ("NOTE-4", "on the train", "on the bus"),
    ("LIT-7", "key:", "tags: [moss]\nkey:"),
]
# Settings that must be in force from the start, since they change what is stored.
LAYOUTS = {
    "core.autocrlf": "true",
    "core.splitIndex": "true",
    "core.untrackedCache": "true",
    "index.version": "4",
}


def outcomes(top, edits, *, layout=(), hash_name="sha1", record_folder="", names=()):
    """The guard's findings before and after a commit of the edits, and the files after a merge."""
    repository = Folder(top)
    repository.git("init", "-b", "main", f"--object-format={hash_name}")
    for name in layout:
        repository.git("config", name, LAYOUTS[name])
    folder = Folder(top / record_folder).with_moss()
    folder.write("record.yaml", "format: 1\n")
    folder.path("NOTE-4").rename(folder.path("notes/lu à Nîmes.yaml"))
    folder.commit().git("switch", "-c", "side")

    def hostile(*arguments):
        with pytest.MonkeyPatch.context() as patch:
            for name, value in hostile_environment(names).items():
                patch.setenv(name, value)
            return folder.run(*arguments, "--format", "json")

    def verdict(*arguments):
        result = hostile("validate", *arguments)
        findings = result.json["findings"]
        return result.code, [(finding["rule"], finding["id"]) for finding in findings]

    for name, old, new in edits:
        folder.replace(name.replace("NOTE-4", "notes/lu à Nîmes.yaml"), old, new)
    folder.git("add", "-A")
    staged = verdict("--staged")
    folder.ok("new", "work", "--title", "Ferns", "--ready")
    sign_the_last_commit(folder.commit())
    since = verdict("--since", "main")

    folder.git("switch", "main")
    folder.add("id: LIT-8\ndate: 2026-04-01\ntitle: Lichens\n")
    merge = hostile_merge(folder.commit(), hostile)
    files = {name: data.replace(b"\r", b"") for name, data in folder.files().items()}
    return staged, since, merge, files, verdict("--staged")


def hostile_merge(folder, hostile):
    result = hostile("merge", "side")
    folder.git("rev-parse", "--verify", "MERGE_HEAD")
    return result.code, result.json["renumbered"]


@pytest.mark.parametrize("seed", seeds(usual=2, long=12))
def test_the_verdict_and_the_merge_are_the_same_under_random_settings(tmp_path, seed):
    chance = random.Random(seed)
    edits = chance.sample(EDITS, chance.randint(1, 3))
    expected = outcomes(tmp_path / "plain", edits)
    is_silent = any(edit in EDITS[:3] for edit in edits)
    assert expected[0][0] == expected[1][0] == int(is_silent)
    assert expected == outcomes(
        tmp_path / "hostile",
        edits,
        layout=[name for name in LAYOUTS if chance.random() < 0.5],
        hash_name=("sha1", "sha256")[seed % 2],
        record_folder=chance.choice(["", "thèse [2]"]),
        names=[name for name in (*SETTINGS, *VARIABLES) if chance.random() < 0.7],
    )
