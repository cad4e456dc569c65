"""The manual's sessions print what they show, and the notebook runs."""

import doctest
import json
import re
from typing import Any

import pytest
import qprover
from support import ROOT


def test_the_manual_is_real(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(ROOT)
    sessions = re.findall(r"```pycon\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    test = doctest.DocTestParser().get_doctest("\n".join(sessions), {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert failed == 0 and attempted >= 15


def test_the_manual_names_each_option() -> None:
    page = (ROOT / "docs/python.md").read_text()
    assert [name for name in qprover.Options.__annotations__ if f"`{name}`" not in page] == []


def test_the_notebook_runs(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(ROOT / "examples")
    names: dict[str, Any] = {}
    for cell in json.loads((ROOT / "examples/heuristics.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    first, second = names["results"].values()
    assert first.status == second.status == "converged"
    assert max(first.lower, second.lower) <= min(first.upper, second.upper)
    assert len(first.rounds) < len(second.rounds)
