"""Compare the engine's contacts with the tests' oracle, for every pair of shapes at each of many seeds.

    python tools/fuzz_collision.py [COUNT] [FIRST_SEED] [--only KIND]

Prints each miss with its seed, and exits with 1 if there is any.
"""

import argparse
import importlib
import sys
from itertools import product


def main(arguments: list[str] | None = None) -> int:
    encounters = importlib.import_module("physcore.tests.encounters")  # by name, since the tests have no types
    forms, floors = encounters.flawed.FORMS, encounters.flawed.FLOORS
    checks = [(encounters.misses, pair) for pair in encounters.PAIRS]
    checks += [(encounters.jumps, pair) for pair in product(forms, floors)]
    kinds = sorted({kind for _, pair in checks for kind in pair})

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("count", nargs="?", type=int, default=100, help="how many seeds (100)")
    parser.add_argument("first", nargs="?", type=int, default=0, help="the first seed (0)")
    parser.add_argument("--only", choices=kinds, metavar="KIND", help=f"pairs with one of: {', '.join(kinds)}")
    options = parser.parse_args(arguments)
    if options.count < 1 or options.first < 0:
        parser.error("give a count of 1 or more, and a first seed of 0 or more")

    chosen = [(check, pair) for check, pair in checks if options.only in (None, *pair)]
    missed = 0
    for seed, (check, pair) in product(range(options.first, options.first + options.count), chosen):
        for line in check(*pair, [seed]):
            missed += 1
            print(line, flush=True)
    print(f"{missed} misses in {options.count * len(chosen)} cases")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
