"""The examples in the manual run. The blocks of one page share a folder and a namespace."""

import re
import tomllib
from pathlib import Path

import pytest

import physcore as pc
from physcore.cli import main
from tools import doc_blocks, reference


@pytest.mark.parametrize("page", doc_blocks.PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for block in doc_blocks.blocks_of(page):
        if block.language == "toml":  # its first line names it
            name = block.text.split()[1]
            Path(name).write_text(block.text, "utf-8")
            assert main(["check", name]) == 0
        elif block.language == "python" and not block.needs_blender:
            block.execute(namespace)
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_a_shell_command_is_left_out_only_if_ci_has_all_of_it():
    remaining = doc_blocks.remaining_commands()
    assert remaining[0] == "python tools/run.py example"  # which makes the environment for the others
    assert "python tools/run.py test" not in remaining
    assert not [command for command in remaining if command.startswith("blender ")]


def test_the_library_has_the_projects_version():
    assert pc.__version__ == tomllib.loads((doc_blocks.ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_the_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "run: python -m tools.reference"
