"""Records of any size for the table and the prose, and documents that are typeset from them."""

import random
import subprocess

from samples import HOSTILE
from support import program

SURNAMES = [
    "Vale",
    "Orsk",
    "Şimşekli",
    "Wolfeschlegelsteinhausen-Bergerdorff",
    "O'Dąbrowski",
    "Papadimitriou",
    "Ng",
]
# Each is escaped by some format, or is too long for a narrow column.
AWKWARD = [
    HOSTILE,
    'R&D at 50% of #1 costs $5 ~ a_b^c {braces} \\ <b>bold</b> @home | "so" -- [sic]',
    "See https://example.org/a/very/long/address/that_never_seems_to_end?with=a&query=string",
    "Pneumonoultramicroscopicsilicovolcanoconiosis is rare in *Sphagnum* workers",
    "The loss $\\frac{1}{n}\\sum_i |\\hat y_i - y_i|^2$ is at most √(2σ²·I(S;W)/n) for P_{W|S}",
    "A statement that goes on and on, " * 8 + "and then stops.",
    "1. Not a list: `code_here` and ½ ≤ 10⁸",
    "- % nor a comment",
]
# The preamble and the closing lines of each way to cite.
CITING = {
    "plain": ("", r"\bibliographystyle{plain}\bibliography{references}"),
    "natbib-numeric": (
        r"\usepackage[numbers]{natbib}",
        r"\bibliographystyle{plain}\bibliography{references}",
    ),
    "natbib-author-year": (
        r"\usepackage[round]{natbib}",
        r"\bibliographystyle{plainnat}\bibliography{references}",
    ),
    "biblatex-numeric": (
        r"\usepackage[style=numeric]{biblatex}\addbibresource{references.bib}",
        "",
    ),
    "biblatex-author-year": (
        r"\usepackage[style=authoryear]{biblatex}\addbibresource{references.bib}",
        "",
    ),
}


def fill(folder, *, works, parts, awkward=False):
    """One row. The first work, by Prynne in 1960, owns its first part."""
    rng = random.Random(0)
    common = {"date": "2026-01-01"}
    row = {"id": "ROW-1", **common, "title": "Moss on roofs", "verdict": "open", "parts": []}
    for number in range(1, parts + 1):
        statement = f"Cushions have property number {number}."
        if awkward:
            statement = AWKWARD[(number - 1) % len(AWKWARD)]
        row["parts"].append({"id": f"P{number}", "statement": statement})
    if awkward:
        row["title"] = AWKWARD[1] + " and a title that is far too long for one line" * 3
        row["statement"] = AWKWARD[7]
    folder.add(row)

    for number in range(1, works + 1):
        surnames = ["Prynne"] if number == 1 else rng.sample(SURNAMES, rng.randint(1, 3))
        work = {
            "id": f"LIT-{number}",
            **common,
            "title": rng.choice(AWKWARD[1:6]) if awkward else f"Study {number} of moss",
            "authors": [f"{surname}, Ida" for surname in surnames],
            "published": str(1959 + number),
            "key": f"key{number}",
        }
        statement = rng.choice(AWKWARD) if awkward else f"Finding {number} holds."
        bearings = []
        for part in range(1, parts + 1):
            role = rng.choice(["owns", "precedes", "contradicts", "absent", "absent", "related"])
            if part == 1:
                role = "owns" if number == 1 else "absent"
            bearing = {"id": f"B{part}", "row": 1, "part": f"P{part}", "role": role}
            bearings.append(bearing | {"rests_on": ["C1"]})
        note = {
            "id": f"NOTE-{number}",
            **common,
            "work": work["id"],
            "depth": "full",
            "claims": [{"id": "C1", "statement": statement, "strength": "weak"}],
            "bearings": bearings,
        }
        folder.add(work, note)
    return folder


def run_program(folder, name, *arguments):
    command = [program(name), *map(str, arguments)]
    process = subprocess.run(command, cwd=folder.root, capture_output=True, errors="replace")
    assert process.returncode == 0, process.stdout[-3000:] + process.stderr
    return process.stdout


def text_of_pdf(folder, name):
    return " ".join(run_program(folder, "pdftotext", "-layout", name, "-").split())


def typeset(folder, citing, options="", document_class="article"):
    """Sets the prose and the table with only the packages that they ask for. Returns the log."""
    folder.ok("export", "-o", "references.bib")
    needs = ""
    for view in ("prose", "table"):
        folder.ok("render", "--view", view, "-o", f"{view}.tex")
        needs += folder.read(f"{view}.tex").partition("\n")[0]
    # A name in the bibliography may have an ogonek, though none in our text does.
    if "\\k{" in folder.read("references.bib"):
        needs += r"\usepackage[T1]{fontenc}"
    preamble, closing = CITING[citing]
    for packages in (r"\usepackage[T1]{fontenc}", r"\usepackage{amsmath,amssymb}"):
        if packages in needs:
            preamble += packages
    if "fontenc" in needs:
        # Without outline fonts in that encoding, TeX would spend a minute drawing bitmaps.
        preamble += r"\usepackage{lmodern}"
    lines = [
        rf"\documentclass[{options}]{{{document_class}}}",
        preamble,
        r"\begin{document}",
        r"See Table~\ref{tab:comparison-1}. \input{prose}\input{table}\clearpage",
        r"\typeout{END OF OUR TEXT}",
        closing,
        r"\end{document}",
    ]
    folder.write("paper.tex", "\n".join(lines))

    def pdflatex():
        run_program(folder, "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper")

    pdflatex()
    if citing.startswith("biblatex"):
        run_program(folder, "biber", "paper")
    else:
        run_program(folder, "bibtex", "paper")
        pdflatex()
    pdflatex()
    # What follows is the list of references, which is the style's work.
    log = folder.path("paper.log").read_text(errors="replace")
    return log.partition("END OF OUR TEXT")[0]
