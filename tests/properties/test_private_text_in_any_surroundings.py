"""Random paths, comments and formulas, in random Markdown."""

import random

import pytest
import yaml
from sites import files_matching
from support import seeds

from record.text.private import public

FORMULA_PIECES = [
    *r"F: x: \mathcal \Foo \Bar \to \in W: \lVert ~ / /home/ ~/ \\ _i ^2 {a} | - pdf . C:".split(),
    " ",
]
# How a path starts, and its separator.
ROOTS = [
    *[(root, "/") for root in "~/ /home/ /nfs/home/ /vol7/a/ $HOME/ ${HOME}/ D:/ file:///".split()],
    *[(root, "\\") for root in ("c:\\", "D:\\", "\\\\nas\\", "%USERPROFILE%\\")],
]
FOLDERS = ["my-papers", "My Papers", "ines", "2019", ".cache", "größe", "a_b", "v1.2-old"]
FILES = ["a.pdf", "fit.py", "Vale 2019.pdf", "b(1).tex", "data.tar.gz", "run_2.csv"]
SURROUNDINGS = [
    *"{} *{}* _{}_ **{}** ({}) [{}] {{{}}} `{}` “{}” '{}' <{}> [it]({}) see:{} a—{}—b a-{}".split(),
    *["{}.", "{}, then", "{}; so", "{}?", "{}: so", "see - {}", "\n\n- {}\n\n", "\n\n> {}\n\n"],
    *["\n\n|a|b|\n|-|-|\n|{}|c|\n\n", "\n\n```\n{}\n```\n\n", "\n\n## {}\n\n"],
]
WORDS = ["and the bound FAILS", "see proof.tex for now", "and/or", "Theorem 2 is wrong", "5 km/h"]


def formula(rng):
    body = "".join(rng.choices(FORMULA_PIECES, k=rng.randint(1, 12)))
    fence = rng.choice(["$", "$$"])
    return f"{fence}a{body}b{fence}"


def path(rng):
    root, separator = rng.choice(ROOTS)
    return root + separator.join(["secret", *rng.sample(FOLDERS, 2), rng.choice(FILES)])


def text_and_what_is_shown(rng):
    text = shown = "So"
    for _ in range(rng.randint(1, 4)):
        surroundings = rng.choice(SURROUNDINGS)
        hidden = path(rng)
        if surroundings == "a-{}" and hidden.startswith("/vol7"):
            surroundings = "a -{}"
        kept = f"{rng.choice(WORDS)} {formula(rng)} {rng.choice(WORDS)}"
        comment = rng.choice(["", " %% secret $ ` %%", " <!-- secret\n\n~/secret/a -->"])
        text += f" {surroundings.format(hidden)} {kept}{comment} end"
        shown += f" {surroundings.format('[local file]')} {kept} end"
    return text, shown


@pytest.mark.parametrize("seed", seeds(usual=3, long=30))
def test_each_path_and_comment_goes_and_every_other_character_stays(seed):
    rng = random.Random(seed)
    for _ in range(300):
        text, shown = text_and_what_is_shown(rng)
        assert public(text) == shown


@pytest.mark.parametrize("seed", seeds(usual=2, long=10))
def test_a_build_names_the_line_of_each_path_however_the_file_is_written(moss, seed):
    rng = random.Random(seed)
    for number in range(20, 30):
        text, _ = text_and_what_is_shown(rng)
        row = {"id": f"ROW-{number}", "date": "2026-03-01", "verdict": "open", "title": "A row"}
        row["summary"] = text.replace("~/secret/a", "").replace(" secret", " hidden")
        style = rng.choice(["|", '"', "'"])
        moss.write(row["id"], yaml.safe_dump(row, default_style=style, width=10_000).encode())
    remarks = moss.json("site")["remarks"]

    named = {remark.partition(": the path")[0] for remark in remarks if ": the path" in remark}
    holding_a_path = set()
    for name, data in moss.files().items():
        for number, line in enumerate(data.decode().split("\n"), start=1):
            if "secret" in line:
                holding_a_path.add(f"notes/{name}:{number}")
    assert named == holding_a_path
    site = {name: data.decode() for name, data in moss.files("_site").items()}
    assert files_matching(site, "secret") == []
