"""A program written against the first release. Run in this folder, it prints all that it learns, as JSON."""

import json
import subprocess
import sys

import record


def command(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "record", *arguments, "--format", "json"], capture_output=True
    )
    return {"exit": done.returncode, "result": json.loads(done.stdout)}


notes = record.load(".")
graph = notes.graph()
why = "--why", "So.", "--date", "2026-05-01", "--dry-run"
learned = {
    "findings": [
        [one.rule, one.severity, one.id, one.path, one.line, one.column, one.cause]
        for one in notes.findings()
    ],
    "past": notes.as_of("2026-03-06").row(1),
    "nodes": dict(graph.nodes(data=True)),
    "edges": sorted(graph.edges(keys=True)),
    "validate": command("validate", "--strict"),
    "render": command("render", "--row", "12"),
    "show": [command("show", name) for name in ("LIT-7", "NOTE-4", "NOTE-2.C1")],
    "log": command("log"),
    "impact": command("impact", "NOTE-1.C1"),
    "next": command("next"),
    "search": command("search", "cushions"),
    "correct": command(
        "correct", "NOTE-4.C1", "--was", "twelve", "--now", "ten", "--kind", "error", *why
    ),
    "review": command("review", "ROW-12", "--of", "NOTE-4.K1", *why),
    "rename": command("rename", "LIT-7", "LIT-vale", "--dry-run"),
}
print(json.dumps(learned))
