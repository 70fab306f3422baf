"""On random graphs, a pattern matches what trying every node gives, and what luria finds."""

import json
import os
import random
import subprocess

import pytest
import yaml
from plain_patterns import (
    KINDS,
    PlainGraph,
    names_of,
    random_entries,
    random_entry,
    random_patterns,
    text_of,
)
from support import SHARED, needs_shared, seeds

import record

# A Python in which luria 1.2.0 is installed.
LURIA_PYTHON = os.environ.get("LURIA_PYTHON")
needs_luria = pytest.mark.skipif(not LURIA_PYTHON, reason="LURIA_PYTHON names no Python with luria")
# Prints the matches of each pattern of the luria record in the current folder.
LURIA_MATCHES = """
import json
from luria import config, logic, pattern_rules
parsed = {name: pattern.parsed for name, pattern in config.current().patterns.items()}
program = pattern_rules.program(parsed, rows=True)
facts = logic.derive("relations", extra=program, families=frozenset({"values"}))
matches = {name: {} for name in parsed}
for name, match, variable, code in facts.get("pattern_row", ()):
    matches[name].setdefault(str(match), {})[variable] = code
print(json.dumps({name: list(rows.values()) for name, rows in matches.items()}))
"""


def declare(folder, texts):
    patterns = {name: {"match": text, "warn": "Look."} for name, text in texts.items()}
    folder.write("record.yaml", yaml.safe_dump({"kinds": KINDS, "patterns": patterns}))


def as_sets(matches):
    return {frozenset(match.items()) for match in matches}


@pytest.mark.parametrize("seed", seeds(usual=5, long=150))
def test_matches_agree_with_a_plain_reference_through_a_series_of_edits(empty, seed):
    rng = random.Random(seed)
    entries = random_entries(rng)
    patterns = random_patterns(rng, 12)
    declare(empty, {name: text_of(pattern) for name, pattern in patterns.items()})
    empty.add(*entries.values())
    assert empty.errors() == []

    expected = PlainGraph(entries, patterns).matches
    assert any(expected.values())
    loaded = record.load(empty.root)
    for name, pattern in patterns.items():
        matches = loaded.query(text_of(pattern))["matches"]
        assert as_sets(matches) == expected[name], text_of(pattern)
        assert len(matches) == len(expected[name])
        assert loaded.query(name)["matches"] == matches

    # Each run starts from the tables that the last one left in the cache.
    for _ in range(6):
        name = rng.choice(names_of("THEORY") + names_of("CASE"))
        if name in entries and rng.random() < 0.2:
            del entries[name]
            empty.path(name).unlink()
        else:
            entries[name] = random_entry(rng, name)
            empty.add(entries[name])
        warned = {name: set() for name in patterns}
        for finding in empty.findings():
            if finding["rule"] in patterns:
                warned[finding["rule"]].add(tuple(finding["items"]))
        for name, matches in PlainGraph(entries, patterns).matches.items():
            variables = dict.fromkeys(node.variable for node in patterns[name].path[::2])
            rows = {tuple(dict(match)[key] for key in variables if key) for match in matches}
            assert warned[name] == rows, text_of(patterns[name])


def write_luria_record(folder, settings, entries):
    folder.mkdir()
    (folder / "luria.yaml").write_text(yaml.safe_dump(settings, sort_keys=False))
    for name, fields in entries.items():
        path = folder / settings["schemes"][name.partition("-")[0]]["dir"] / f"{name}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        front_matter = yaml.safe_dump({"title": "So", "date": "2026-03-01", **fields})
        path.write_text(f"---\n{front_matter}---\n\n# {name}: So\n\nSo.\n")


def lurias_matches(folder):
    environment = {"PATH": os.environ["PATH"], "LURIA_TREE_SITTER": "0"}
    command = [LURIA_PYTHON, "-c", LURIA_MATCHES]
    printed = subprocess.check_output(command, cwd=folder, env=environment)
    matches = json.loads(printed.replace(b"-00", b"-"))
    return {name: as_sets(rows) for name, rows in matches.items()}


def random_luria_entries(rng, settings):
    """Six entries of each scheme, with any status that it allows and links to any others."""
    entries = {}
    for prefix, scheme in settings["schemes"].items():
        vocabulary = settings["vocabularies"][scheme["fields"]["status"]["vocabulary"]]
        statuses = list(vocabulary.get("terms", vocabulary))
        for number in range(1, 7):
            fields = {"status": rng.choice(statuses)}
            for link, reference in scheme.get("references", {}).items():
                targets = reference["scheme"]
                targets = targets if isinstance(targets, list) else [targets]
                codes = [f"{target}-00{rng.randint(1, 6)}" for target in targets * 2]
                local = [code for code in codes if code.partition("-")[0] in settings["schemes"]]
                local = [code for code in local if code != f"{prefix}-00{number}"]
                if local:
                    fields[link] = sorted(set(local)) if reference.get("many") else local[0]
            entries[f"{prefix}-00{number}"] = fields
    return entries


# Those parts of the notation that both have, and that the real record's patterns do not use.
MORE_PATTERNS = {
    "chain": "(a:CLAIM)-[:rests_on*]->(b:CLAIM {status: 'Active'})",
    "far": "(a:CLAIM)-[:rests_on*2..3]->(b:CLAIM)",
    "exact": "(a:LIT)<-[:extends|corrects*2]-(b:LIT)",
    "circle": "(a:LIT)-[:extends*2..]->(a)",
    "converse": "(a:LIT)-[:extended_by]->(:LIT)-[:compared_against]->(b:LIT)",
    "lone": "(a:CLAIM) WHERE NOT (:ARG)-[:concludes]->(a) WHERE NOT (a {status: 'Active'})",
    "one_way": "(a:CLAIM)-[:rests_on]->(b:CLAIM) WHERE NOT (b)-[:rests_on]->(a)",
}


@needs_luria
@needs_shared
@pytest.mark.parametrize("seed", seeds(usual=2, long=20))
def test_a_real_records_patterns_match_once_imported_what_they_did_in_luria(empty, tmp_path, seed):
    real = yaml.safe_load((SHARED / "data/luria/nucleation-luria.yaml").read_text())
    texts = {name: pattern["match"] for name, pattern in real["patterns"].items()} | MORE_PATTERNS
    settings = {key: real[key] for key in ("vocabularies", "schemes", "remotes")}
    settings |= {"patterns": texts, "lint": {"network": "never"}}
    entries = random_luria_entries(random.Random(seed), settings)
    write_luria_record(tmp_path / "luria", settings, entries)
    expected = lurias_matches(tmp_path / "luria")
    assert sum(map(bool, expected.values())) > len(texts) / 2

    empty.ok("import", tmp_path / "luria")
    loaded = record.load(empty.root)
    for name in texts:
        assert as_sets(loaded.query(name)["matches"]) == expected[name], name
