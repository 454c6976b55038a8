"""Moving rows into a GPU's order and back, against numpy's indexing. No GPU is needed."""

import numpy as np
import pytest

from physcore._engine.gpu import rows
from physcore._engine.runtime.pool import Pool


@pytest.mark.parametrize("seed", range(8))
def test_rows_are_gathered_and_scattered_and_only_changed_chunks_are_named(seed, monkeypatch):
    rng, pool = np.random.default_rng(seed), Pool(2)
    width, step = int(rng.integers(1, 40)), int(rng.integers(1, 30))
    monkeypatch.setattr(rows, "CHUNK_WORDS", width * step)
    table = rng.integers(0, 1 << 32, (500, width), np.uint32)
    chosen = rng.permutation(np.append(rng.permutation(np.arange(1, 500))[: rng.integers(1, 400)], [0, 0]))
    chosen = chosen.astype(np.int32)
    packed, stale = table[chosen].ravel(), rng.integers(0, width * len(chosen), 3)
    packed[stale] ^= 1 << 31

    with pool.engaged():
        changed = rows.gather_rows(pool.board.address, table, chosen, packed)
        assert np.array_equal(packed, table[chosen].ravel())
        assert [chunk.start for chunk in changed] == sorted(set(stale - stale % (width * step)))

        expected = table.copy()
        expected[chosen[chosen > 0]] = ~table[chosen[chosen > 0]]
        rows.scatter_rows(pool.board.address, table, chosen, ~packed)
        assert np.array_equal(table, expected)
