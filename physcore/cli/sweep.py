"""Run a scene, or a Python function, for every combination of some values."""

from __future__ import annotations

import argparse
import json
import runpy
import sys
import tomllib
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from ..common import checks, files
from ..common.errors import InvalidValueError
from ..common.units import count
from ..runners import sweeps
from . import simulating
from .output import has_terminal, jsonable, print_json, show
from .variants import Variants


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="SCENE|SCRIPT.py:FUNCTION")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=A,B,...",
        help="values for a scene's key, such as bodies.ball.mass=1,2,5, or for a function's keyword; may be repeated",
    )
    parser.add_argument("--seeds", type=int, metavar="N", help="call the function with seed=0 to N-1")
    simulating.add_options(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="keep a scene's recordings there")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", type=int, metavar="N", help="local processes; one for each core unless given")
    where.add_argument("--cluster", metavar="ADDRESS", help="of a Dask scheduler")
    parser.add_argument("--json", action="store_true", help="print every run's result as JSON")


def perform(options: argparse.Namespace) -> int:
    lists: dict[str, Any] = {}
    for key, values in [*map(_parsed, options.set), *_seeds(options.seeds)]:
        if lists.setdefault(key, values) is not values:
            raise InvalidValueError(f"{key} is given twice; list all its values in one --set")
        if isinstance(values, list) and len(set(map(repr, values))) < len(values):
            raise InvalidValueError(f"{key} has the same value twice; give each once")
    if not lists:
        raise InvalidValueError("there is nothing to vary; add --set KEY=A,B,... or --seeds N")
    script, _, name = options.target.rpartition(":")
    is_script = script.lower().endswith(".py")
    function = _function(Path(script), name, options) if is_script else _variants(lists, options)
    done = sweeps.sweep(function, lists, executor=options.cluster, workers=options.workers, progress=has_terminal())
    if options.json:
        runs = [{"input": run.input, "ok": run.ok, "value": run.value, "error": _error(run)} for run in done]
        print_json({"runs": runs})
    else:
        _print_table(done, _as_json if is_script else _as_words)
    return 0 if all(run.ok for run in done) else 1


def _seeds(number: int | None) -> list[tuple[str, Any]]:
    return [] if number is None else [("seed", range(checks.whole(number, "sweep", "--seeds", 1, sweeps.MAX_RUNS)))]


def _parsed(option: str) -> tuple[str, list[Any]]:
    key, _, text = map(str.strip, option.partition("="))
    if not key or not text:
        raise InvalidValueError(f"--set {option} has no key or no values; write it as KEY=A,B,...")
    if values := _toml_list(text):
        return key, values
    if set(text) & set("[]{}\"'"):
        raise InvalidValueError(f"--set {option}: the values are not valid TOML; write them as 1,2 or [0,0,1],[0,0,2]")
    return key, [(_toml_list(word) or _toml_list(f"0{word}") or [word])[0] for word in map(str.strip, text.split(","))]


def _toml_list(text: str) -> list[Any]:
    try:
        return tomllib.loads(f"values = [{text}]")["values"]
    except (ValueError, RecursionError):
        return []


def _function(script: Path, name: str, options: argparse.Namespace) -> Callable[..., Any]:
    if options.output or simulating.any_given(options):
        raise InvalidValueError("a function runs its own worlds; leave out the options for a scene")
    with files.opened(script), redirect_stdout(sys.stderr):
        sys.path.insert(0, str(script.resolve().parent))  # as Python does for a script
        functions = {key: value for key, value in runpy.run_path(str(script)).items() if callable(value)}
    if name not in functions:
        raise InvalidValueError(f"{script} has no function {name!r}{checks.nearest(name, functions)}")
    return partial(_called, functions[name])


def _called(function: Callable[..., Any], /, **keywords: Any) -> Any:
    """What it prints is no result."""
    with redirect_stdout(sys.stderr):
        return function(**keywords)


def _variants(lists: dict[str, Any], options: argparse.Namespace) -> Variants:
    if options.target.lower().endswith(".py"):
        raise InvalidValueError(f"name the function to call, as in {options.target}:FUNCTION")
    if options.seeds is not None:
        raise InvalidValueError("a scene has no seed; vary one of its keys with --set, or sweep a function")
    variants = Variants(Path(options.target), lists, simulating.settings_of(options), simulating.keywords(options))
    variants.device = options.device
    if options.output:
        files.make_folder(options.output)
        variants.folder = options.output.resolve()
    return variants


def _error(run: sweeps.Run[Any]) -> str | None:
    return None if run.ok else f"{type(run.error).__name__}: {run.error}"


def _as_json(value: Any) -> str:
    return json.dumps(jsonable(value), ensure_ascii=False)


def _as_words(summary: dict[str, Any]) -> str:
    ending = f"{'at rest' if summary['at_rest'] else 'moving'} at {summary['time']:.2f} s"
    return ", ".join(filter(None, [ending, count(summary["problems"], "problem"), summary["file"]]))


def _print_table(done: list[sweeps.Run[Any]], describe: Callable[[Any], str]) -> None:
    rows = [[*done[0].input, "result"]]
    for run in done:
        rows.append([*map(_as_json, run.input.values()), describe(run.value) if run.ok else f"failed: {_error(run)}"])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *inputs, result in rows:
        show("  ".join([*map(str.ljust, inputs, widths), result]))
