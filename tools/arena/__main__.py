"""Run Physcore and its peers on the same scenes, and print a Markdown table.

    python -m tools.arena accuracy [SCENE ...] [--engines physcore,draft,rapier,jolt,blender] [--sleep]
    python -m tools.arena speed [SCENE ...] [--threads 2] [--repeat 3]

A scene takes arguments after colons: tower:25:0.1. The peers come with `pip install ".[arena,blender]"`
(Jolt needs Python 3.12 or newer). Exits 1 if Physcore misses a scene's limit.
"""

import argparse
import sys

from .engines import ENGINES
from .trial import SUITES, Result, Trial, load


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
    parser.add_argument("--engines", default=list(ENGINES), type=engine_names)
    parser.add_argument("--threads", default=2, type=positive)
    parser.add_argument("--repeat", default=1, type=positive, help="runs, engines taking turns; the fastest counts")
    parser.add_argument("--sleep", action="store_true", help="let bodies sleep")
    return parser


def cell(results: list[Result], timed: bool) -> str:
    first = results[0]
    if first.note:
        return first.note
    verdict = f"{first.error:.2g} {'ok' if first.passed else 'MISS'}"
    return f"{min(result.ms for result in results):.2f} ms ({verdict})" if timed else verdict


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    try:
        limits = {spec: load(options.suite, spec).limit for spec in options.scenes or SUITES[options.suite]}
    except ValueError as error:
        parser.error(str(error))

    print_row("scene", "limit", *options.engines)
    print_row(*["---"] * (len(options.engines) + 2))
    missed = []
    for spec, limit in limits.items():
        results: dict[str, list[Result]] = {engine: [] for engine in options.engines}
        for engine in options.engines * options.repeat:
            results[engine].append(Trial(engine, options.suite, spec, options.threads, options.sleep).run())
        print_row(spec, f"{limit:g}", *(cell(runs, options.suite == "speed") for runs in results.values()))
        if not all(result.passed for result in results.get("physcore", [])):
            missed.append(spec)
    if "physcore" in options.engines:
        print("physcore misses:", ", ".join(missed) or "none")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
