"""The worker's program: `python -m worker.main FOLDER BLENDER_PID`."""

import os
import pickle
import sys
from pathlib import Path

from . import files
from .watchdog import exit_with_blender


def work(folder: Path) -> int:
    import physcore as pc

    from .tasks import perform

    name, arguments = pickle.loads((folder / files.JOB).read_bytes())
    with (folder / files.PROGRESS).open("a", buffering=1) as progress, (folder / files.RESULT).open("wb") as results:
        last = ""

        def report(fraction: float | None) -> None:
            nonlocal last
            line = files.COMPILING if fraction is None else str(fraction)
            if line != last:
                progress.write(f"{line}\n")
            last = line

        try:
            for result in perform(name, arguments, report):
                pickle.dump(result, results)
        except pc.PhyscoreError as error:
            print(error, file=sys.stderr)
            return files.REFUSED
    return 0


if __name__ == "__main__":
    exit_with_blender(int(sys.argv[2]), Path(sys.argv[1]))
    status = work(Path(sys.argv[1]))
    sys.stderr.flush()
    os._exit(status)  # a normal exit is slow, and drops the watchdog's signal handler while its timer runs
