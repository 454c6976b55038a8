"""The manual's code blocks. Run as a module, it runs every shell command in them that .ci/run does not have itself.

They run as a reader would type them: in a fresh copy of the project, in order, with the `.venv` that the first one
makes. The test suites run the Python blocks and load the TOML ones.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|sh|toml|text)\n(.*?)^```$", re.MULTILINE | re.DOTALL)  # text is for diagrams
LONGEST = 600  # s for one command


class Block(NamedTuple):
    page: Path
    language: str
    text: str
    line: int

    @property
    def needs_blender(self) -> bool:
        return self.language == "python" and "import bpy" in self.text

    def execute(self, namespace: dict[str, Any]) -> None:
        """Padded, so that a traceback gives the page's own line."""
        exec(compile("\n" * self.line + self.text, self.page, "exec"), namespace)


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text("utf-8")
    blocks = [Block(page, match[1], match[2], text.count("\n", 0, match.start(2))) for match in BLOCK.finditer(text)]
    if 2 * len(blocks) != text.count("```"):
        raise ValueError(f"{page.name} has a block that nothing would run: indented, open, or of another language")
    return blocks


def commands_in(script: str) -> list[str]:
    """One for each line, without comments or extra spaces."""
    lines = (re.sub(r"(^|\s)#.*", "", line) for line in script.replace("\\\n", " ").splitlines())
    return [" ".join(line.split()) for line in lines if line.strip()]


def remaining_commands() -> list[str]:
    own = commands_in((ROOT / ".ci" / "run").read_text("utf-8"))
    blocks = [block for page in PAGES for block in blocks_of(page) if block.language == "sh"]
    documented = dict.fromkeys(command for block in blocks for command in commands_in(block.text))
    return [command for command in documented if not any(f" {line}".endswith(f" {command}") for line in own)]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "physcore")
        shutil.copytree(
            ROOT,
            copy,
            ignore=shutil.ignore_patterns(".venv*", ".*_cache", "__pycache__", "build", "output", "*.egg-info"),
        )
        folders = [copy / ".venv" / "bin", Path(sys.executable).parent, os.environ["PATH"]]
        variables = {name: value for name, value in os.environ.items() if name not in ("PHYSCORE_VENV", "PYTHONPATH")}
        variables |= {"PATH": os.pathsep.join(map(str, folders)), "BLENDER_USER_RESOURCES": scratch}
        variables["PHYSCORE_PICTURE_PERCENT"] = "20"  # nobody looks at these renders
        for command in remaining_commands():
            start = time.monotonic()
            done = subprocess.run(
                ["bash", "-ec", command], cwd=copy, env=variables, capture_output=True, timeout=LONGEST, check=False
            )
            print(f"{time.monotonic() - start:4.0f} s  {command}", flush=True)
            if done.returncode:
                sys.exit(f"{(done.stdout + done.stderr).decode(errors='replace')}\nFailed: {shlex.quote(command)}")


if __name__ == "__main__":
    main()
