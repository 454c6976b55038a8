"""Fill the kernel cache on two cores, before parallel tests each compile the same kernels.

The processes start from opposite ends of the list. Once they have met, each finds the rest in the cache.
"""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor


def load_kernels(direction: int) -> None:
    from physcore._engine.step import all_kernels

    for kernel in all_kernels()[::direction]:
        kernel.load()


if __name__ == "__main__":
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(load_kernels, (1, -1)))
