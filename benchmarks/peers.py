"""The two other tools that are timed, and the reference work in the format of each."""

import re
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.bench import WORK, commit_all, committed_folder
from benchmarks.reference import Entry, Literature, write_text
from benchmarks.scenarios import FIRST_CHECK, FIRST_SITE
from benchmarks.timing import Step, timed
from record.syntax import emit

_PEERS = ("luria==1.2.0", "doorstop")
_LURIA_SETTINGS = """\
vocabularies:
  statuses:
    Active: {blurb: in force}
schemes:
  LIT: {dir: record/literature.d, output: docs/literature, active: Active, render: index,
        fields: {status: {vocabulary: statuses}},
        references: {cites: {scheme: LIT, many: true, required: false}}}
  NOTE: {dir: record/notes.d, output: docs/notes, active: Active, render: index,
         fields: {status: {vocabulary: statuses}},
         references: {paper: {scheme: LIT, required: true}}}
lint: {network: never}
site: {publish: false}
"""
_MENTION = re.compile(r"(?:LIT|NOTE)-\d+")


def peer_steps(files: int) -> dict[str, dict[str, Step]]:
    """The other tools' steps by name, under the scenario with which they take turns."""
    programs = WORK / "peers/bin"
    if not (programs / "luria").exists():
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        subprocess.run([programs / "pip", "install", "-q", *_PEERS], check=True)
    luria = str(programs / "luria")
    luria_work = committed_folder(f"luria-{files}", partial(write_luria, files=files))
    doorstop = [str(programs / "doorstop"), "-F", "-W", "-S", "-C"]
    doorstop_work = committed_folder(f"doorstop-{files}", partial(write_doorstop, files=files))
    environment = {"LURIA_TREE_SITTER": "0"}
    index = partial(timed, [luria, "index"], luria_work, environment)
    # `luria lint` fails unless the index has been made.
    index()
    commit_all(luria_work, "The index")
    return {
        FIRST_CHECK: {
            "`luria lint`": partial(timed, [luria, "lint"], luria_work, environment),
            "`doorstop -F -W -S -C`": partial(timed, doorstop, doorstop_work, environment),
        },
        FIRST_SITE: {"`luria index`": index},
    }


def write_luria(folder: Path, files: int) -> None:
    write_text(folder / "luria.yaml", _LURIA_SETTINGS)
    for entry in _works_and_notes(files):
        write_text(folder / "record" / _luria_path(entry["id"]), _luria_page(entry))


def _luria_page(entry: Entry) -> str:
    number = entry["id"].partition("-")[2]
    title = entry.get("title", f"A reading of work {number}")
    front = {"title": title, "status": "Active", "tags": entry.get("tags", ["reading"])}
    if "work" in entry:
        front["paper"] = _luria_id(entry["work"])
    else:
        front["cites"] = [_luria_id(work) for work in entry["cites"]]
    front_matter = f"---\n{emit.document(front)}date: '{entry['date']}'\n---\n"
    body = _MENTION.sub(_luria_link, _markdown(entry))
    return f"{front_matter}\n# {_luria_id(entry['id'])}: {title}\n\n{body}"


def _luria_link(mention: re.Match[str]) -> str:
    return f"[{_luria_id(mention[0])}](../{_luria_path(mention[0])})"


def _luria_id(name: str) -> str:
    prefix, number = name.split("-")
    return f"{prefix}-{number:0>3}"


def _luria_path(name: str) -> str:
    folder = "literature.d" if name.startswith("LIT") else "notes.d"
    return f"{folder}/{_luria_id(name)}.md"


def write_doorstop(folder: Path, files: int) -> None:
    for prefix, parent in (("LIT", ""), ("NOTE", "  parent: LIT\n")):
        settings = f"settings:\n  digits: 4\n{parent}  prefix: {prefix}\n  sep: ''\n"
        write_text(folder / prefix / ".doorstop.yml", settings)
    for entry in _works_and_notes(files):
        prefix, number = entry["id"].split("-")
        links = []
        if "work" in entry:
            links.append({_doorstop_id(entry["work"]): None})
        item = {
            "active": True,
            "derived": False,
            "normative": True,
            "level": int(number),
            "ref": "",
            "reviewed": None,
            "header": entry.get("title", ""),
            "text": _markdown(entry),
            "links": links,
        }
        path = folder / prefix / f"{_doorstop_id(entry['id'])}.yml"
        write_text(path, emit.mapping(item, 0) + "\n")


def _doorstop_id(name: str) -> str:
    prefix, number = name.split("-")
    return f"{prefix}{number:0>4}"


def _works_and_notes(files: int) -> list[Entry]:
    """The peers have nothing like a row."""
    return [entry for entry in Literature(files).entries() if "sections" in entry]


def _markdown(entry: Entry) -> str:
    text = ""
    for heading, body in entry["sections"].items():
        text += f"## {heading}\n\n{body}\n"
    if "claims" not in entry:
        return text
    text += "## Claims\n\n| id | claim | strength | support |\n| --- | --- | --- | --- |\n"
    for claim in entry["claims"]:
        cells = [claim[key] for key in ("id", "statement", "strength", "support")]
        escaped = [cell.replace("|", "\\|") for cell in cells]
        text += f"| {' | '.join(escaped)} |\n"
    return text
