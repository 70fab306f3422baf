"""A program written against commit 7e6390f. Run in a copy of this folder, it prints all it learns."""

import json
import subprocess
import sys

import record


def output_of(*arguments):
    command = [sys.executable, "-m", "record", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def json_of(*arguments):
    finished = output_of(*arguments, "--format", "json")
    return {"exit": finished.returncode, "result": json.loads(finished.stdout)}


def dry_run_of(*arguments):
    return json_of(*arguments, "--by", "owner", "--date", "2026-06-01", "--dry-run")


def finding_as_list(finding):
    place = [finding.path, finding.line, finding.column, finding.end_line, finding.end_column]
    return [finding.rule, finding.severity, finding.id, finding.cause, finding.items, *place]


def write_from_python():
    with record.transaction(".", by="assistant", date="2026-06-01") as edit:
        claim = edit.new("claim", "NOTE-3", statement="Roofs drain slowly.", strength="weak")
        bearing = edit.new("bearing", "NOTE-3", row=1, part="P2", role="supports", rests_on=[claim])
        changed = edit.set(f"{claim}.support", "Figure 1")
        correction = edit.correct("NOTE-1.C2", now="It recovers.", kind="error", why="Too exact.")
        reviewed = edit.review("NOTE-1.B2", of=correction, why="It still comes close.", by="owner")
        try:
            edit.set("NOTE-9.depth", "full")
        except record.RecordError:
            was_refused = True
    return [claim, bearing, changed, correction, reviewed, was_refused]


notes = record.load(".")
graph = notes.graph()
shown = ["LIT-ode", "vale2019water", "NOTE-1", "NOTE-1.C1", "NOTE-1.B1", "THEORY-1", "THEORY-2"]
with_own_template = output_of("render", "--row", "1", "--format", "markdown").stdout
learned = {
    "findings": [finding_as_list(finding) for finding in notes.findings()],
    "past": notes.as_of("2026-03-08").row(1),
    "nodes": dict(graph.nodes(data=True)),
    "edges": sorted(graph.edges(keys=True)),
    "validate": json_of("validate", "--strict"),
    "explain": sorted(json_of("explain", "stale")["result"]["rules"][0].keys() & {"name", "why"}),
    "render": json_of("render"),
    "template": with_own_template.partition("In short, ")[2].splitlines(),
    "show": [json_of("show", name) for name in shown],
    "log": json_of("log", "--new"),
    "impact": json_of("impact", "NOTE-1.C1"),
    "next": json_of("next"),
    "unchecked": json_of("next", "--unchecked"),
    "search": json_of("search", "water", "--kind", "claim"),
    "suggest": json_of("suggest", "--idea", "ferns that hold water"),
    "export": output_of("export", "--format", "bibtex").stdout,
    "new": dry_run_of("new", "account", "--title", "Wicking", "--status", "proposed", "--ready"),
    "set": dry_run_of("set", "LIT-1.tags", "--add", "drainage"),
    "signoff": dry_run_of("signoff", "NOTE-1")["result"]["signed"],
    "combine": dry_run_of("combine", "LIT-4", "LIT-1"),
    "written": write_from_python(),
    "after writing": json_of("log", "--since", "2026-06-01"),
}
print(json.dumps(learned))
