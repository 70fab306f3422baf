"""Hostile sizes, damaged input, and commands that are stopped."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys

import pytest
from samples import BIB, CSL, MAP, MEDLINE, READING, RIS, as_workbook
from support import COMMAND, NOTE, Folder

WHY = ["--kind", "error", "--why", "So.", "--date", "2026-04-10"]
SCRAPS = [
    b"[",
    b"]",
    b"{",
    b"}",
    b": ",
    b"- ",
    b"'",
    b'"',
    b"\n",
    b"\t",
    b"\0",
    b"\xff",
    b"|",
    b"#",
    b"$",
    b"\\",
    b"null",
    b"[]",
    b"{}",
    b"9" * 30,
    b"LIT-7",
    b"C1",
    b"K1",
    b".",
    b",",
    b"@",
    b"\xc2\xb2",
]
# Dies at the nth call that changes the disk, as if killed there.
KILLED = """
import os, sys
from record.frontends.cli import main
left = int(sys.argv.pop(1))
def watch(event, arguments):
    global left
    writes = event in ("os.rename", "os.chmod") or (event == "open" and "x" in str(arguments[1]))
    if writes and "notes" in str(arguments[0]):
        left -= 1
        if left < 0:
            os.kill(os.getpid(), 9)
sys.addaudithook(watch)
main()
"""


def mutated(data, rng):
    for _ in range(rng.randint(1, 3)):
        lines = data.split(b"\n")
        at, line, kind = rng.randrange(len(data) + 1), rng.randrange(len(lines)), rng.randrange(5)
        if kind == 0:
            data = data[:at] + rng.choice(SCRAPS) + data[at + rng.randint(0, 3) :]
        elif kind == 1:
            data = data[:at] + data[at + rng.randint(1, 40) :]
        else:
            swapped = (
                lines[line].partition(b": ")[0]
                + b": "
                + rng.choice([*SCRAPS, rng.choice(lines).partition(b": ")[2]])
            )
            lines[line : line + 1] = [[], [lines[line], rng.choice(lines)], [swapped]][kind - 2]
            data = b"\n".join(lines)
    return data


@pytest.mark.parametrize("seed", range(int(os.environ.get("MUTATIONS", 60))))
def test_a_mutated_record_gives_no_traceback(moss, seed):
    rng = random.Random(seed)
    moss.append(
        "record.yaml",
        "title: Moss\nremotes: {A: 'https://example.org/{id}'}\nrules:\n  stale: warning\n",
    )
    moss.append(
        "LIT-7", "notices:\n  - id: N1\n    kind: concern\nallow:\n  stale: So.\nextra: {a: b}\n"
    )
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.ok("correct", "ROW-12.P1.cites", "--now", "", "--source", "NOTE-4", *WHY)
    moss.ok("review", "NOTE-4.B1", "--of", "NOTE-4.K1", "--why", "So.")
    name = rng.choice(["LIT-7", "NOTE-4", "NOTE-4", "ROW-12", "record.yaml"])
    moss.commit().write(name, mutated(moss.path(name).read_bytes(), rng))
    for command in (
        "validate --since HEAD",
        "render --format html",
        "render --as-of 2026-04-01",
        "render --note 4 --format latex",
        "graph",
        "graph --format svg",
        "show LIT-7",
        "show NOTE-4",
        "search moss",
        "log",
        "impact LIT-7",
        "next",
        "suggest --row 12",
        "export",
        "site",
        "correct --from-diff --kind error --why So.",
        "rename LIT-7 LIT-8",
        "correct NOTE-4.C1 --now X --kind error --why So.",
    ):
        assert moss.run(*command.split()).code in (0, 1, 2)


@pytest.mark.parametrize("seed", range(int(os.environ.get("MUTATIONS", 60)) * 2))
def test_a_mutated_import_gives_no_traceback_and_no_broken_record(moss, seed):
    rng = random.Random(seed)
    luria = (
        "---\ntitle: A\npaper: LIT-3\ndate: 2026-01-01\nauthors: A B\nformerly: [LIT-x]\nextends: [LIT-7]\n"
        "tags: [a]\n---\n# LIT-1: A\n\n## " + READING
    )
    samples = {
        "a.bib": BIB,
        "a.ris": RIS,
        "a.nbib": MEDLINE,
        "a.json": CSL,
        "a.csv": MAP,
        "a.txt": READING,
        "LIT-1.md": luria,
        "NOTE-1.md": luria,
    }
    name, data = rng.choice(
        [*((name, text.encode()) for name, text in samples.items()), ("a.xlsx", as_workbook(MAP))]
    )
    result = moss.run("import", moss.write(name, mutated(data, rng)), "--work", "LIT-7")
    assert result.code in (0, 1) and "skipped" in result.out and moss.errors() == []
    moss.ok("export")


WRITERS = {
    "correct": ["correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY],
    "from-diff": ["correct", "--from-diff", *WHY],
    "review": ["review", "ROW-12", "--of", "LIT-7.N1", "--why", "So."],
    "new": ["new", "row"],
    "rename": ["rename", "LIT-7", "LIT-8"],
    "import": ["import", "a.ris", "a.txt", "--work", "LIT-7"],
    "refresh": ["refresh", "--retractions", "rw.csv"],
}


@pytest.fixture
def busy(moss):
    moss.append("LIT-7", "notices: [{id: N1, date: 2026-03-09, kind: concern}]\n")
    moss.write("a.ris", RIS)
    moss.write("a.txt", "Gist\nAs LIT-3 says.\n")
    moss.write(
        "rw.csv",
        "OriginalPaperDOI,RetractionNature,RetractionDate\n10.5555/moss.7,Retraction,1/2/2024\n",
    )
    moss.commit().replace("ROW-12", "store", "keep")
    return moss


def visible(folder):
    return {
        name: data
        for name, data in folder.files().items()
        if not os.path.basename(name).startswith(".")
    }


@pytest.mark.parametrize("name", WRITERS)
def test_killed_at_any_step_each_file_is_wholly_old_or_wholly_new(busy, tmp_path, name):
    def copy(label):
        return Folder(shutil.copytree(busy.root, tmp_path / str(label)))

    finished = copy("finished")
    finished.ok(*WRITERS[name])
    whole = [*visible(busy).values(), *visible(finished).values()]
    for step in range(40):
        folder = copy(step)
        code = subprocess.run(
            [sys.executable, "-c", KILLED, str(step), *WRITERS[name]],
            cwd=folder.root,
            capture_output=True,
        ).returncode
        assert (
            all(data in whole for data in visible(folder).values())
            and len(visible(folder)) >= 3
            and folder.errors() == []
        )
        if name == "rename":
            folder.ok(*WRITERS[name])
            assert visible(folder) == visible(finished)
        if code == 0:
            break
    assert step > 1 and code == 0


@pytest.mark.parametrize("name", WRITERS)
def test_with_no_room_to_write_nothing_changes(busy, name):
    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    before, environment = busy.files(), os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(
        [*COMMAND, *WRITERS[name]],
        cwd=busy.root,
        capture_output=True,
        text=True,
        preexec_fn=no_room,
        env=environment,
    )
    assert (done.returncode, done.stderr.count("\n"), busy.files()) == (
        1,
        1,
        before,
    ) and "cannot be written" in done.stderr


def capped(folder, *arguments):
    """The caps are far above what is needed, and only stop a run whose cost has ceased to be linear."""

    def caps():
        resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (90, 90))

    done = subprocess.run(
        [*COMMAND, *arguments], cwd=folder.root, capture_output=True, text=True, preexec_fn=caps
    )
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr[-2000:]
    return done


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("notes/big.yaml", 8 << 30, "limit of 8 MB"),
        ("big.bib", 8 << 30, "limit of 64 MB"),
        ("deep.json", "[" * 10**6, "nested too deeply"),
        ("deep.md", "---\na: " + "[" * 10**6 + "\n---\n", "nested deeper"),
        (
            "bomb.bib",
            '@string{a0="aaaaaaaa"}'
            + "".join(f"\n@string{{a{n + 1}={' # '.join([f'a{n}'] * 9)}}}" for n in range(15))
            + "\n@misc{x,title=a15}",
            "megabyte",
        ),
    ],
    ids=lambda value: str(value)[:14],
)
def test_past_a_limit_the_refusal_is_clear(moss, name, content, words):
    os.truncate(moss.write(name, ""), content) if isinstance(content, int) else moss.write(
        name, content
    )
    done = capped(moss, *(["validate"] if name.startswith("notes") else ["import", name]))
    assert done.returncode == 1 and words in done.stdout


def note_of(claims):
    lines = [
        f"  - {{id: C{n}, statement: S, strength: weak, rests_on: [{on}]}}\n"
        for n, on in enumerate(claims, 1)
    ]
    bearing = f"bearings: [{{id: B1, row: 12, role: related, rests_on: C{len(claims)}}}]\n"
    return "".join(
        ["id: NOTE-5\ndate: 2026-03-05\nwork: LIT-7\ndepth: full\nclaims:\n", *lines, bearing]
    )


@pytest.mark.parametrize(
    "claims",
    [
        ["NOTE-4.C1", *(f"C{n}" for n in range(1, 10_000))],
        ["NOTE-4.C1"] * 2 + [f"C{n // 2 * 2 + 1}, C{n // 2 * 2 + 2}" for n in range(2000)],
        ["NOTE-4.C1"] * 5000,
    ],
    ids=["chain", "lattice", "fan"],
)
def test_long_wide_and_tangled_dependencies(moss, claims):
    moss.add(note_of(claims))
    assert capped(moss, *WRITERS["correct"]).stdout.count("NOTE-5.C") >= len(claims)
    assert (
        len(next(one for one in moss.findings() if one["id"] == "NOTE-5")["items"])
        == len(claims) + 1
    )
    for command in (["impact", "NOTE-4.C1"], ["render"], ["site"]):
        assert capped(moss, *command).returncode == 0


def test_a_thousand_corrections_in_one_file(moss):
    lines = (
        f"  - {{id: K{n}, date: 2026-04-01, target: C1.statement, kind: error, was: w{n - 1}x, now: w{n}x, why: So.}}\n"
        for n in range(1, 1001)
    )
    moss.write("NOTE-4", NOTE.replace("twenty", "w1000x") + "corrections:\n" + "".join(lines))
    assert "w0x" in capped(moss, "render", "--as-of", "2026-03-31").stdout
    assert [capped(moss, command).returncode for command in ("validate", "site")] == [0, 0]


@pytest.mark.parametrize("unit", ["[$", "$[](", "*a _{", "`$ LIT-7 ", "> ", "|(a"])
def test_a_megabyte_of_brackets_and_dollars(moss, unit):
    text = unit * (10**6 // len(unit))
    moss.replace("NOTE-4", "Cushions hold water between shoots.", f"LIT-7 {text}")
    moss.write("a.md", f"## A\n\n{text}\n")
    for command in (
        "validate",
        "render --note 4",
        "render --note 4 --format text",
        "render --note 4 --format latex",
        "site",
        "import a.md --work LIT-7",
    ):
        assert capped(moss, *command.split()).returncode == 0


def test_a_symlink_loop_a_named_pipe_and_the_c_locale(moss):
    moss.path("notes/loop").symlink_to(".")
    moss.path("notes/up").symlink_to("..")
    moss.path("NOTE-4").rename(moss.path("notes/lecture n°4.yaml"))
    environment = os.environ | {"LANG": "C", "LC_ALL": "C"}
    for command in (
        ["correct", "NOTE-4.C1", "--now", "Été ≤ 1.", *WHY],
        ["validate"],
        ["site"],
        ["render"],
    ):
        done = subprocess.run(
            [*COMMAND, *command], cwd=moss.root, capture_output=True, env=environment
        )
        assert done.returncode == 0, done.stderr
        assert b"\\udc" not in done.stdout
    assert "Été ≤ 1." in done.stdout.decode()
    moss.path("notes/self.yaml").symlink_to("self.yaml")
    os.mkfifo(moss.path("notes/pipe.yaml"))
    assert [one["path"] for one in moss.errors()] == ["notes/pipe.yaml", "notes/self.yaml"]


def test_a_closed_pipe_and_ctrl_c(moss):
    moss.add(note_of(["NOTE-4.C1"] * 3000))
    for stop, codes in (
        (lambda process: process.stdout.close(), (0, 1)),
        (lambda process: process.send_signal(signal.SIGINT), (130,)),
    ):
        with subprocess.Popen(
            [*COMMAND, "graph"], cwd=moss.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as process:
            process.stdout.read(1)
            stop(process)
            assert process.wait() in codes and process.stderr.read() == b""
