"""Build the kernels' library for some platforms, and print where each is."""

from __future__ import annotations

import argparse
import sys
from importlib.util import find_spec

from ..runtime.library import ENGINE
from ..runtime.platforms import PLATFORMS, host


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", action="append", choices=PLATFORMS, help="this one unless given")
    parser.add_argument("--progress", action="store_true", help="print the number of kernels done instead")
    options = parser.parse_args()
    if not all(map(find_spec, ("numba", "ziglang"))):
        sys.exit(
            f"The kernels in {ENGINE} have not been compiled from this source. "
            'In the Physcore folder, run: pip install --editable ".[compiler]"'
        )
    from .build import build

    platforms = [PLATFORMS[name] for name in options.platform] if options.platform else [host()]
    if options.progress:
        build(platforms, lambda done: print(done, flush=True))
    else:
        print(*build(platforms, lambda done: None), sep="\n")


if __name__ == "__main__":
    main()
