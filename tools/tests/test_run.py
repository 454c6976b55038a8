import sys

import pytest

from tools import run


def test_it_prefers_the_python_it_was_started_with(monkeypatch):
    monkeypatch.setattr(run, "PYTHONS_WITH_BPY", (f"{sys.version_info.major}.{sys.version_info.minor}",))
    assert run.find_python() == [sys.executable]


def test_it_says_what_to_install_when_no_python_fits(monkeypatch):
    monkeypatch.setattr(run, "PYTHONS_WITH_BPY", ("3.98", "3.99"))
    with pytest.raises(SystemExit, match=r"only for Python 3\.98 and 3\.99(.|\n)*Install one"):
        run.find_python()


def test_it_names_a_missing_system_library_and_the_cure():
    advice = run.explain_bpy_failure("ImportError: libXi.so.6: cannot open shared object file: No such file")
    assert "library libXi.so.6" in advice
    assert "apt-get install" in advice
    assert "libxi6" in advice


def test_a_failed_suite_fails_the_command_after_the_other_has_run(monkeypatch):
    ran = []
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    for name in "setup", "precompile", "run_addon_tests":
        monkeypatch.setattr(run, name, lambda name=name: ran.append(name))
    monkeypatch.setattr(run, "run_engine_tests", lambda: sys.exit("The engine failed"))
    with pytest.raises(SystemExit, match="The engine failed"):
        run.test(None)
    assert ran == ["setup", "precompile", "run_addon_tests"]
    run.test("addon")
