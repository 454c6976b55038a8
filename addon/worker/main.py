"""The worker's program: `python -m worker.main FOLDER BLENDER_PID [DLL_FOLDER ...]`."""

import os
import pickle
import sys
from functools import partial
from pathlib import Path

from . import dlls, files
from .watchdog import exit_with_blender


def work(folder: Path) -> int:
    import physcore as pc

    from .tasks import TASKS

    name, arguments = pickle.loads((folder / files.JOB).read_bytes())
    with (folder / files.PROGRESS).open("a", buffering=1) as progress, (folder / files.RESULT).open("wb") as results:
        try:
            for result in TASKS[name](partial(print, file=progress), *arguments):
                pickle.dump(result, results)
        except pc.PhyscoreError as error:
            print(error, file=sys.stderr)
            return files.REFUSED
    return 0


if __name__ == "__main__":
    exit_with_blender(int(sys.argv[2]), Path(sys.argv[1]))
    dlls.search_in(sys.argv[3:])
    status = work(Path(sys.argv[1]))
    sys.stderr.flush()
    os._exit(status)  # a normal exit is slow, and drops the watchdog's signal handler while its timer runs
