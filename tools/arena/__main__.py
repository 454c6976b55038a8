"""Run Physcore and its peers on the same scenes, and print a Markdown table.

    python -m tools.arena accuracy [SCENE ...] [--engines physcore,draft,rapier,jolt,box3d,blender] [--sleep]
    python -m tools.arena speed [SCENE ...] [--threads 2] [--repeat 3]
    python -m tools.arena shots [SCENE ...] [--fixed 8]

A scene takes arguments after colons: tower:25:0.1. The peers come with `pip install ".[arena,blender]"`
(Jolt needs Python 3.12 or newer). Exits 1 if Physcore misses a scene's limit.
"""

import argparse
import sys

from .engines import ENGINES
from .judge import Verdict
from .trial import SUITES, Result, Trial, load

SHOT_HEADINGS = [
    "scene",
    "engine",
    "worst overlap",
    "resting overlap",
    "rests",
    "lost or hanging",
    "stepping",
    "verdict",
]


def engine_names(text: str) -> list[str]:
    names = text.split(",")
    if unknown := [name for name in names if name not in ENGINES]:
        raise argparse.ArgumentTypeError(f"no engine is called {unknown[0]!r}; choose from {', '.join(ENGINES)}")
    return names


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("arena", description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("scenes", nargs="*", help="default: the whole suite")
    parser.add_argument("--engines", type=engine_names, help="default: all but high, or for shots physcore")
    parser.add_argument("--threads", default=2, type=positive)
    parser.add_argument("--repeat", default=1, type=positive, help="runs, engines taking turns; the fastest counts")
    parser.add_argument("--sleep", action="store_true", help="let bodies sleep, as they always may in shots")
    parser.add_argument(
        "--fixed", default=0, type=positive, metavar="N", help="in shots, cut each step into N and take no passes"
    )
    return parser


def cell(results: list[Result], timed: bool) -> str:
    first = results[0]
    if first.note:
        return first.note
    verdict = f"{first.error:.2g} {'ok' if first.passed else 'MISS'}"
    return f"{min(result.ms for result in results):.2f} ms ({verdict})" if timed else verdict


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def shot_cells(results: list[Result]) -> list[str]:
    if note := next((result.note for result in results if result.note), ""):
        return [*[""] * 5, note]
    verdict = min((Verdict._make(result.verdict) for result in results), key=lambda run: run.stepping)
    return [
        f"{verdict.worst:.1%}",
        f"{verdict.resting:.1%}",
        f"by {verdict.simulated} s"
        if verdict.rests
        else f"no: moves {verdict.creep:.1%} in second {verdict.simulated}",
        f"{verdict.faults:g}",
        f"{verdict.stepping:.2f} s",
        "ok" if verdict.passed else "MISS",
    ]


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    is_shots = options.suite == "shots"
    options.engines = options.engines or (["physcore"] if is_shots else [name for name in ENGINES if name != "high"])
    if options.fixed and (not is_shots or "blender" in options.engines):
        parser.error("--fixed is only for the shots suite, and not for blender")
    try:
        limits = {spec: load(options.suite, spec).limit for spec in options.scenes or SUITES[options.suite]}
    except ValueError as error:
        parser.error(str(error))

    headings = SHOT_HEADINGS if is_shots else ["scene", "limit", *options.engines]
    print_row(*headings)
    print_row(*["---"] * len(headings))
    missed = []
    for spec, limit in limits.items():
        results: dict[str, list[Result]] = {engine: [] for engine in options.engines}
        for engine in options.engines * options.repeat:
            trial = Trial(engine, options.suite, spec, options.threads, options.sleep or is_shots, options.fixed)
            results[engine].append(trial.run())
        if is_shots:
            for engine, runs in results.items():
                print_row(spec, f"{engine}, fixed {options.fixed}" if options.fixed else engine, *shot_cells(runs))
        else:
            print_row(spec, f"{limit:g}", *(cell(runs, options.suite == "speed") for runs in results.values()))
        if not all(result.passed for result in results.get("physcore", [])):
            missed.append(spec)
    if "physcore" in options.engines:
        print("physcore misses:", ", ".join(missed) or "none")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
