"""Times whole processes on the reference work, and prints the medians as a Markdown table."""

import argparse
import contextlib
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import Bench, Code, code_at, present_code
from benchmarks.desk import ROWS_ON_THE_DESK, desk_steps
from benchmarks.library import time_papers
from benchmarks.patterns import ROWS_ON_PATTERNS, pattern_steps
from benchmarks.peers import peer_steps
from benchmarks.reference import write_chain, write_record
from benchmarks.scenarios import FIRST_CHECK, FIRST_SITE, SCENARIOS, first_site
from benchmarks.timing import Step, Timing, in_turns


class Cell(NamedTuple):
    """A place in the table."""

    work: str
    files: int
    # The commit that is compared with, or nothing for the working tree and the peers.
    commit: str = ""


def time_scenarios(options: argparse.Namespace, codes: list[Code]) -> dict[Cell, Timing]:
    scenarios = {name: SCENARIOS[name] for name in SCENARIOS if _is_chosen(name, options)}
    if not scenarios:
        return {}
    benches = {}
    for files in options.files:
        for code in codes:
            write = partial(write_record, files=files)
            benches[files, code.commit] = Bench(code, f"record-{files}", write)
    peers = {}
    if not options.no_peers and scenarios.keys() & {FIRST_CHECK, FIRST_SITE}:
        peers = peer_steps(options.files[0])
    timings = {}
    for name, scenario in scenarios.items():
        with contextlib.ExitStack() as stack:
            steps = {}
            for (files, commit), bench in benches.items():
                bench.restore()
                steps[Cell(name, files, commit)] = stack.enter_context(scenario(bench))
            for peer_name, step in peers.get(name, {}).items():
                steps[Cell(peer_name, options.files[0])] = step
            timings.update(_time_and_report(steps, options.runs))
    return timings


def time_chains(options: argparse.Namespace, codes: list[Code]) -> dict[Cell, Timing]:
    """Two lengths show whether the time grows in step with the length."""
    files = options.files[0]
    with contextlib.ExitStack() as stack:
        steps = {}
        for rows in (files // 8, files // 2):
            name = f"`site`, a chain of {rows:,} rows"
            if not _is_chosen(name, options):
                continue
            for code in codes:
                bench = Bench(code, f"chain-{rows}", partial(write_chain, rows=rows))
                steps[Cell(name, files, code.commit)] = stack.enter_context(first_site(bench))
        return _time_and_report(steps, options.runs)


def time_patterns(options: argparse.Namespace, code: Code) -> dict[Cell, Timing]:
    """The hook with patterns and without take turns. No earlier commit is timed."""
    if not any(_is_chosen(name, options) for name in ROWS_ON_PATTERNS):
        return {}
    timings = {}
    for files in options.files:
        steps = {Cell(name, files): step for name, step in pattern_steps(code, files).items()}
        timings.update(_time_and_report(steps, options.runs))
    return timings


def time_desk(options: argparse.Namespace, code: Code) -> dict[Cell, Timing]:
    """No earlier commit is timed."""
    if not any(_is_chosen(name, options) for name in ROWS_ON_THE_DESK):
        return {}
    timings = {}
    for files in options.files:
        with desk_steps(code, files) as by_name:
            steps = {Cell(name, files): step for name, step in by_name.items()}
            timings.update(_time_and_report(steps, options.runs))
    return timings


def _is_chosen(name: str, options: argparse.Namespace) -> bool:
    if not options.only:
        return True
    return any(text in name.replace("`", "") for text in options.only)


def _time_and_report(steps: dict[Cell, Step], runs: int) -> dict[Cell, Timing]:
    timings = in_turns(steps, runs)
    for cell, timing in timings.items():
        print(f"{cell.files:>7,} files  {cell.work} {cell.commit}: {timing}", file=sys.stderr)
    return timings


def print_table(timings: dict[Cell, Timing], sizes: list[int], against: str | None) -> None:
    heads = ["Work"]
    for files in sizes:
        heads.append(f"{files:,} files")
        if against:
            heads += [against, "Ratio"]
    print("| " + " | ".join(heads) + " |")
    print("|" + "---|" * len(heads))
    for work in dict.fromkeys(cell.work for cell in timings):
        row = [work]
        for files in sizes:
            present = timings.get(Cell(work, files))
            row.append(str(present or ""))
            if against:
                row += _comparison(present, timings.get(Cell(work, files, against)))
        print("| " + " | ".join(row) + " |")


def _comparison(present: Timing | None, earlier: Timing | None) -> list[str]:
    if not present or not earlier:
        return ["", ""]
    return [str(earlier), f"{present.seconds / earlier.seconds:.2f}"]


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--files", type=int, nargs="+", default=[2000, 20_000], help="Peers run at the first size."
    )
    parser.add_argument("--runs", type=int, default=7, help="Steps that take long run fewer times.")
    parser.add_argument("--no-peers", action="store_true", help="Leave out luria and doorstop.")
    parser.add_argument(
        "--against", metavar="COMMIT", help="Time this commit too, in turns, and give the ratio."
    )
    parser.add_argument(
        "--only",
        metavar="TEXT",
        action="append",
        help="Time only the steps whose name holds this text. It may be repeated.",
    )
    parser.add_argument(
        "--pdfs", type=Path, metavar="FOLDER", help="Index these PDFs, and not generated ones."
    )
    return parser.parse_args()


def main() -> None:
    options = _options()
    codes = [present_code()]
    if options.against:
        codes.append(code_at(options.against))
    timings = time_scenarios(options, codes) | time_chains(options, codes)
    timings |= time_patterns(options, codes[0])
    timings |= time_desk(options, codes[0])
    about_papers = time_papers(partial(_is_chosen, options=options), options.runs, options.pdfs)
    if not timings and not about_papers:
        raise SystemExit("No step has such a name.")
    if timings:
        print_table(timings, options.files, options.against)
    if about_papers:
        print("\n" + "\n".join(about_papers))


if __name__ == "__main__":
    main()
