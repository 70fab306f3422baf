"""Whatever commands write, and wherever, every text that the user wrote is still on disk."""

import random
import shutil

import pytest
from support import seeds

OUTPUTS = ["out/a.txt", "out/a.txt.bak", "link.txt", "papers/vale.txt", "notes/LIT-7.yaml"]
FOLDERS = ["out", "out/deep", "schemas"]
# The user writes where some command will want to.
USERS_FILES = [
    "out/a.txt",
    "out/a.txt.bak",
    "out/LIT-7.md",
    "out/deep/NOTE-4.md",
    "out/record-settings.yaml",
    "out/index.html",
    "out/row.schema.json",
    "schemas/work.schema.json",
    "out/.gitignore",
    "notes/works/LIT-8.yaml",
    "notes/NOTE-5.yaml",
]


def some_command(rng):
    commands = [
        (rng.choice(["render", "graph", "export"]), "-o", rng.choice(OUTPUTS)),
        ("export", "-o", rng.choice(OUTPUTS)),
        ("export", "--format", "markdown", "-o", rng.choice(FOLDERS)),
        ("schema", "-o", rng.choice(FOLDERS)),
        ("new", "work", "--title", f"Study {rng.random()}"),
        ("rename", *rng.sample(["NOTE-4", "NOTE-5"], 2)),
        ("site", "-o", rng.choice(FOLDERS)),
        ("init", rng.choice(FOLDERS)),
    ]
    return rng.choices(commands, weights=[3, 3, 4, 2, 1, 1, 0.3, 0.3])[0]


@pytest.mark.parametrize("seed", seeds(usual=2, long=12))
def test_no_command_destroys_what_the_user_wrote(moss, seed):
    rng = random.Random(seed)
    moss.write("papers/vale.txt", "Cushions hold water.")
    moss.append("LIT-7", "file: papers/vale.txt\n")
    moss.path("link.txt").symlink_to("out/a.txt")
    remarks = []
    for step in range(25):
        if rng.random() < 0.1:
            shutil.rmtree(moss.path(".record-cache"), ignore_errors=True)
        name = rng.choice(USERS_FILES)
        is_an_entry = name.startswith("notes/")
        if rng.random() < 0.5 and (not is_an_entry or rng.random() < 0.2):
            remarks.append(f"# My remark {step}.\n".encode())
            present = moss.path(name).read_bytes() if moss.path(name).exists() else b""
            moss.write(name, present + remarks[-1])

        command = some_command(rng)
        moss.run(*command)

        on_disk = [data for name, data in moss.files("").items() if ".record-cache" not in name]
        for remark in remarks:
            assert any(remark in data for data in on_disk), command
        assert moss.read("papers/vale.txt") == "Cushions hold water."
        assert moss.read("LIT-7").startswith("id: LIT-7")
