import os
import subprocess
import sys

from physcore._engine.runtime import cache

USE_ONE_KERNEL = """
from physcore._engine.runtime.pool import Pool
Pool(1)
"""


def test_key_follows_imports_through_other_files(tmp_path):
    def key_with(deep, unrelated):
        root = tmp_path / f"{deep}{unrelated}"
        (root / "stage").mkdir(parents=True)
        (root / "stage/kernel.py").write_text("from ..middle import x")
        (root / "middle.py").write_text("from . import deep")
        (root / "deep.py").write_text(f"x = {deep}")
        (root / "unrelated.py").write_text(f"x = {unrelated}")
        return cache.key(root / "stage/kernel.py")

    assert key_with(1, 1) == key_with(1, 2) != key_with(2, 1)


def test_kernel_is_cached_and_a_damaged_file_is_replaced(tmp_path):
    def use(folder):
        subprocess.run(
            [sys.executable, "-c", USE_ONE_KERNEL], env=os.environ | {"PHYSCORE_CACHE_DIR": str(folder)}, check=True
        )

    use(tmp_path)
    [file] = tmp_path.iterdir()
    written, size = file.stat().st_mtime_ns, file.stat().st_size
    use(tmp_path)
    assert file.stat().st_mtime_ns == written
    file.write_bytes(file.read_bytes()[:100])
    use(tmp_path)
    assert file.stat().st_size > size // 2
    use(file / "cannot be a folder")
