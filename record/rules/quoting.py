"""The rules about what a manuscript's sentences say of the works that they cite."""

from collections.abc import Iterator

from record.engine.snapshot import Snapshot
from record.rules.catalogue import Rule, Scope, check, declare
from record.rules.citing import Manuscript, fault_at
from record.rules.examples import MISREAD, MOSS, Example, claim, files, note, work
from record.rules.fault import Fault

_MOSS_WITH_PAPER = work("title: Moss", "file: moss.txt")


def _paper(sentence: str) -> str:
    return f"% paper.tex\n{sentence} \\cite{{LIT-1}}."


MISQUOTED = declare(
    Rule(
        name="misquoted",
        number=580,
        summary="In a manuscript: five or more words in quotation marks, in a sentence that cites "
        "one work, are not in that work's paper.",
        why="Readers take them for the authors' own. Mark what you leave out with an ellipsis, and "
        "what you change with [brackets].",
        example=Example(
            files(_MOSS_WITH_PAPER, note(), _paper("It ``held twenty times their mass''")),
            wrong="twenty",
            right="twelve",
        ),
    )
)

UNCHECKED_QUOTATION = declare(
    Rule(
        name="unchecked-quotation",
        number=585,
        summary="In a manuscript: a work is quoted whose paper is missing or cannot be searched.",
        why="The quotation may be right or wrong.",
        example=Example(
            files(MOSS, note(), _paper("It ``held twelve times their mass''")),
            wrong="title: Moss",
            right="title: Moss\nfile: moss.txt",
        ),
    )
)

CORRECTED_WORDING = declare(
    Rule(
        name="corrected-wording",
        number=590,
        summary="In a manuscript: a sentence that cites a work still has words that an `error` "
        "took out of a claim on that work.",
        why="The misreading was mended in the record, and not in the paper.",
        example=Example(
            files(MOSS, note(claim(), MISREAD), _paper("Moss holds twenty times its mass")),
            wrong="holds twenty",
            right="holds twelve",
        ),
    )
)


@check(Scope.MANUSCRIPT, MISQUOTED, UNCHECKED_QUOTATION, CORRECTED_WORDING)
def _objections(_: Snapshot, manuscript: Manuscript) -> Iterator[Fault]:
    for objection in manuscript.objections:
        fault = fault_at(objection.passage, objection.rule, objection.message, ref=objection.work)
        if objection.correction:
            fault = fault._replace(items=(objection.correction,))
        yield fault.with_facts(**objection.facts)
