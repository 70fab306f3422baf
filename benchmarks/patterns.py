"""What fourteen patterns add to the hook. These rows give CPU time, as the difference is small."""

import resource
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.bench import Bench, Code
from benchmarks.reference import write_record, write_text
from benchmarks.timing import Step, Timing
from record.syntax import emit

# Each is a rule. As in a record that is looked after, most match seldom or never. Between them they
# use every part of the notation, and start from every work, note and claim.
_PATTERNS = (
    "(n:NOTE {depth: 'full'})-[:reads]->(w:LIT {status: 'unreachable'})",
    "(n:NOTE {depth: 'full'})-[:reads]->(w:LIT {status: 'rejected'})",
    "(w:LIT {status: 'active'})-[:cites|extends]->(v:LIT {live: false})",
    "(w:LIT)-[:cites*1..3]->(v:LIT {status: 'rejected'})",
    "(w:LIT) WHERE NOT (w)<-[:reads]-(:NOTE)",
    "(w:LIT) WHERE w.doi IS NULL AND w.arxiv IS NULL",
    "(n:NOTE) WHERE NOT (n)-[:holds]->(:claim)",
    "(c:claim {strength: 'strong'})-[:rests_on]->(g:claim {live: false})",
    "(c:claim {strength: 'strong', stale: true})-[:rests_on]->(g:claim {strength: 'assertion'})",
    "(c:claim)-[:rests_on*]->(g:claim {unchecked: true})",
    "(c:claim {strength: 'weak'})<-[:disputes]-(d:claim {strength: 'strong'})",
    "(b:bearing {role: 'owns'}) WHERE NOT (b)-[:rests_on]->(:claim)",
    "(p:part {verdict: 'novel'})<-[:owns|precedes]-(b:bearing)<-[:holds]-(n:NOTE)",
    "(p:part)<-[:owns]-(b:bearing)-[:rests_on]->(:claim)-[:rule-8]->(c:claim)",
)
_EDITS = {
    "one section changed": Bench.reword_a_section,
    "one claim added": Bench.add_a_claim,
    "a much-cited work retitled": Bench.retitle_the_most_cited_work,
}
_VARIANTS = ("no patterns", "14 patterns")


def _row(edit: str, variant: str) -> str:
    return f"the hook's CPU time, {edit}, {variant}"


ROWS_ON_PATTERNS = [_row(edit, variant) for edit in _EDITS for variant in _VARIANTS]


def pattern_steps(code: Code, files: int) -> dict[str, Step]:
    plain = Bench(code, f"record-{files}", partial(write_record, files=files))
    ruled = Bench(code, f"patterns-{files}", partial(_copy_with_patterns, plain.folder))
    benches = dict(zip(_VARIANTS, (plain, ruled), strict=True))
    for bench in benches.values():
        bench.fill_cache()
    return {
        _row(edit, variant): partial(_time_the_hook, bench, make_edit)
        for edit, make_edit in _EDITS.items()
        for variant, bench in benches.items()
    }


def _copy_with_patterns(original: Path, folder: Path) -> None:
    shutil.copytree(original, folder, ignore=shutil.ignore_patterns(".git"))
    patterns = {
        f"rule-{number}": {"match": pattern, "warn": "Look at this."}
        for number, pattern in enumerate(_PATTERNS, start=1)
    }
    settings = (folder / "record.yaml").read_text("utf-8")
    write_text(folder / "record.yaml", settings + emit.document({"patterns": patterns}))


def _time_the_hook(bench: Bench, make_edit: Callable[[Bench], None]) -> Timing:
    make_edit(bench)
    before = _cpu_seconds_of_children()
    timing = bench.record("validate --staged")
    return timing._replace(seconds=_cpu_seconds_of_children() - before)


def _cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
