"""Running one function many times."""

from __future__ import annotations

import itertools
import math
import pickle
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from ..common import checks
from ..common.errors import InvalidTypeError, InvalidValueError
from ..common.progress import Progress, check_callbacks, reporter
from ..common.threads import thread_limit
from . import executors

T = TypeVar("T")
MAX_RUNS = 10_000_000
MAX_WORKERS = 1024


@dataclass(frozen=True, eq=False, kw_only=True)
class Run(Generic[T]):
    input: Any
    value: T | None = None
    """What the function returned, unless it failed."""
    error: BaseException | None = None
    """What it raised, or what ended its process. Its notes hold the traceback."""

    @property
    def ok(self) -> bool:
        return self.error is None

    def result(self) -> T:
        """The value. Raises the error of a run that failed."""
        if self.error is not None:
            raise self.error
        return self.value  # type: ignore[return-value]


class _Outcome(NamedTuple):
    value: Any
    error: BaseException | None


@dataclass(frozen=True)
class _Call:
    """One object, because Dask would look for its own keys and tasks inside lists, tuples and dicts."""

    function: Callable[..., Any]
    input: Any
    is_keywords: bool
    is_alone: bool  # on the machine, so its worlds may use every core


def sweep(
    function: Callable[..., T],
    inputs: Iterable[Any] | Mapping[str, Iterable[Any]],
    *,
    executor: Executor | str | None = None,
    workers: int | None = None,
    until: Callable[[T], object] | None = None,
    progress: Progress = False,
) -> list[Run[T]]:
    """Call `function` with each of `inputs`, and return a `Run` for each, in order. One that fails stops no other.

    A dict of lists stands for every combination of them, passed as keywords. The runs go to an `executor`, to the
    Dask cluster at that address, or else to `workers` local processes: one for each core unless given, and none
    for 0. With `until`, the list ends at the first value for which that returns true.
    """
    for name, given in ("function", function), ("until", until or bool):
        if not callable(given):
            raise InvalidTypeError(f"sweep: {name} is {checks.shown(given)}; give a function")
    check_callbacks(progress)
    if executor is not None and workers is not None:
        raise InvalidValueError("sweep: there is both an executor and a number of workers; give one of them")
    if not (isinstance(executor, str | None) or hasattr(executor, "submit")):
        raise InvalidTypeError(f"sweep: executor is {checks.shown(executor)}; give an Executor, or an address")
    if workers is not None:
        workers = checks.whole(workers, "sweep", "workers", 0, MAX_WORKERS)
    items, count = _combinations(inputs) if isinstance(inputs, Mapping) else (listed := _listed(inputs), len(listed))
    calls = (_Call(function, item, isinstance(inputs, Mapping), workers == 0) for item in items)
    runs: list[Run[T]] = []
    with (
        executors.chosen(executor, workers) as (chosen, ahead),
        reporter(progress, count, "run") as report,
        closing(_in_order(chosen, calls, ahead)) as finished,
    ):
        for run in finished:
            runs.append(run)
            report(len(runs))
            if until and run.ok and until(run.result()):
                break
    return runs


def _listed(inputs: Any, name: str = "inputs") -> list[Any]:
    if isinstance(inputs, str) or not isinstance(inputs, Iterable):
        raise InvalidTypeError(f"sweep: {name} is {checks.shown(inputs)}; give a list, or a range of seeds")
    items = list(itertools.islice(inputs, MAX_RUNS + 1))
    _require_few(len(items))
    return items


def _combinations(lists: Mapping[str, Any]) -> tuple[Iterable[Any], int]:
    columns = [_listed(values, name) for name, values in lists.items()]
    _require_few(count := math.prod(map(len, columns)))
    return (dict(zip(lists, values, strict=True)) for values in itertools.product(*columns)), count


def _require_few(count: int) -> None:
    if count > MAX_RUNS:
        raise InvalidValueError(f"sweep: there are over {MAX_RUNS:,} runs; give fewer at a time")


def _in_order(executor: Executor, calls: Iterator[_Call], ahead: int) -> Generator[Run[Any], None, None]:
    waiting: deque[tuple[_Call, Future[_Outcome]]] = deque()
    try:
        while True:
            for call in itertools.islice(calls, ahead - len(waiting)):
                waiting.append((call, _submitted(executor, call)))
            if not waiting:
                return
            call, future = waiting[0]
            try:
                value, error = future.result()
            except Exception as failure:  # noqa: BLE001 (the executor's own, such as a dead process)
                value, error = None, failure
            waiting.popleft()
            yield Run(input=call.input, value=value, error=error)
    finally:
        for _, future in waiting:
            future.cancel()


def _submitted(executor: Executor, call: _Call) -> Future[_Outcome]:
    try:
        return executor.submit(_attempt, call)
    except Exception as error:  # noqa: BLE001 (a broken pool, or an input that cannot be sent)
        future: Future[_Outcome] = Future()
        future.set_exception(error)
        return future


def _attempt(call: _Call) -> _Outcome:
    token = thread_limit.set(thread_limit.get() if call.is_alone else 1)
    try:
        return _Outcome(call.function(**call.input) if call.is_keywords else call.function(call.input), None)
    except (Exception, SystemExit) as error:  # noqa: BLE001 (it is the run's result)
        return _Outcome(None, _portable(error))
    finally:
        thread_limit.reset(token)


def _portable(error: BaseException) -> BaseException:
    """A copy that can cross to another process, and that keeps no world alive through its traceback."""
    import cloudpickle  # which takes a class of the main script too

    try:
        twin = pickle.loads(cloudpickle.dumps(error))
    except Exception:  # noqa: BLE001
        twin = RuntimeError(f"{type(error).__name__}: {error}")
    twin.add_note("".join(traceback.format_exception(error)).rstrip())
    return twin
