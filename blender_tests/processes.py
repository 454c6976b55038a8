"""Finding a Blender's bake worker, on Linux."""

from contextlib import suppress
from pathlib import Path


def workers(blender):
    """The ids of the running workers that the process `blender` started."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            arguments = (entry / "cmdline").read_bytes().split(b"\0")
            if b"worker.main" in arguments and status(entry.name)[1] == str(blender):
                found.append(int(entry.name))
    return found


def status(process):
    return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()


def is_alive(process):
    try:
        return status(process)[0] != "Z"
    except OSError:
        return False
