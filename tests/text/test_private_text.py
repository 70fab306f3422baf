"""Which characters of a text are a comment or a local path."""

import pytest
from support import SHARED, needs_shared

from record.text.private import cuts_in, public


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            "I ran ~/bin/fit.py and it FAILS; see log.txt now",
            "I ran @ and it FAILS; see log.txt now",
        ),
        ("Kept in ~/data and/or in notes.md.", "Kept in @ and/or in notes.md."),
        ("In /home/ines/runs. The A/B test is in b.csv", "In @. The A/B test is in b.csv"),
        ("~/runs for I/O and /tmp/a, /tmp/b", "@ for I/O and @, @"),
        ("/Users/ines/Zotero/AB12/Vale et al. - 2019 - Water in moss.pdf is it", "@ is it"),
        (r"C:\Program Files (x86)\Moss\a.exe crashed", "@ crashed"),
        (r"C:\Users\Ines Vale\OneDrive - University of Bergen\a.pdf, twice", "@, twice"),
        ("See `~/papers/my long name.pdf` now", "See `@` now"),
        ("Run `~/bin/fit --all in.txt`", "Run `@ --all in.txt`"),
        ("$HOME/a.pdf ($x$) and $HOME/b.pdf,$HOME/c.pdf", "@ ($x$) and @,@"),
        ("[it](file:///home/ines/a.pdf) and ines@host:/home/ines", "[it](@) and ines@host:@"),
        ("It is at sftp://nas/home/ines/a.pdf for now", "It is at @ for now"),
        ("表は/home/ines/a.pdfを見よ", "表は@を見よ"),
        ("A %% it costs $5, `or %% B $x$ and `code`", "A B $x$ and `code`"),
        ("A <!-- a <!-- b --> B<!-- c -->.", "A B."),
        ("| a |\n|---|\n%% aside %%\n| b |\n", "| a |\n|---|\n| b |\n"),
        ("A\n\n%%\nhidden\n\n```\nmore\n%%\n\nB %% c %%", "A\n\n\nB"),
        ("A\n%% never closed\nstill hidden", "A\n"),
        ("<!-- a --> `b %% c` and `d %% e`", "`b %% c` and `d %% e`"),
    ],
)
def test_only_the_path_or_the_comment_is_taken_out(text, shown):
    assert public(text).replace("[local file]", "@") == shown


@pytest.mark.parametrize(
    "text",
    [
        r"$\{v\in V:\lVert v\rVert\le 1\}$, G:\mathcal Y\to\R, and a \\ b \\x\cdot y",
        "$$\nA:\\Foo\\Bar\n+ ~/x\n$$",
        "| a | b |\n|---|---|\n| $P(A|B:\\Foo\\Bar)$ | 2 |",
        "and/or, 5 mg /kg/day, pre-/post-test/retest, (a+b)/data/n, /p/ and /b/, ~50/day, ~n/2",
        "https://example.org/home/ines/a.pdf, www.example.org/~ines/a.pdf, 10.5555/a/b/c.pdf",
        "papers/moss.pdf, `x %% 2` or `y %% 3`, and a 50%% share",
        "as in /j.moss,12/3/,1957/, the /tilt/--i.e. slope, and http: //example.org",
        "```\n<!-- shown -->\n%% too %%\n```",
    ],
)
def test_formulas_addresses_code_and_slashes_in_prose_are_left_alone(text):
    assert cuts_in(text) == []


@needs_shared
def test_real_notes_are_published_word_for_word():
    documents = list((SHARED / "example").iterdir())
    assert documents
    for document in documents:
        text = document.read_text()
        for piece in (text, *text.splitlines()):
            assert public(piece) == piece
