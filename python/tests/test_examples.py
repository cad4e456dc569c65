"""The module and the command give the same answers for every example."""

import argparse
import re
import shlex
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest
import qprover
from support import EXAMPLES, MODELS, results

# The first question at the end of each C example, and the examples that have none.
PROGRAMS = [
    *(
        f"{file.name} {question}"
        for file in sorted(EXAMPLES.glob("*.c"))
        for question in re.findall(r"// RUN: (.*)", file.read_text())[:1]
    ),
    "backoff.c backoff.props --exact",
    "tftp.c --prop 'P<=0.04 fail' -D TRIES=2",
    "existing/nettime.c existing/network.c --arg 192.0.2.1 --prop 'Pmax exit_status != 0'",
]

# A small setting for each case study.
CASE_STUDIES: dict[str, dict[str, int | float]] = {
    "cell_cycle.sm": {"MOLECULES": 2, "T": 0.5},
    "dining_cryptographers_3.pi": {},
    "egl.pm": {"PAIRS": 2, "ORDER": 4},
    "firewire.nm": {"SHORT": 0.5, "DELAY": 3},
    "handover.pi": {},
    "herman.pm": {"TOKENS": 3},
    "nand.pm": {"WIRES": 3, "UNITS": 1, "FAULT": 0.02},
    "packet_collector.spa": {},
    "secrets_exchange.pi": {},
    "voltage.nm": {"DEADLINE": 28, "POLICY": 3},
}


def assert_same(found: list[qprover.Result], printed: list[dict[str, Any]]) -> None:
    assert printed
    for result, entry in zip(found, printed, strict=True):
        assert (result.lower, result.upper) == (float(entry["lower"]), float(entry["upper"]))
        assert (result.property, result.status) == (entry["property"], entry["status"])
        assert result.exact == (entry["exact"] and Fraction(entry["exact"]))
        assert (result.engine, result.states) == (entry["engine"], entry["stats"]["states"])
        assert [it.upper for it in result.rounds] == [float(it["upper"]) for it in entry["rounds"]]


@pytest.mark.parametrize("line", PROGRAMS)
def test_programs(line: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(EXAMPLES)
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--exact", action="store_true")
    for flag in ["--prop", "--arg", "-D"]:
        parser.add_argument(flag, action="append", default=[])
    flags = parser.parse_args(shlex.split(line))

    sources, properties = ([it for it in flags.files if it.suffix == end] for end in [".c", ".props"])
    model = qprover.load(*sources, defines=dict(it.split("=") for it in flags.D), args=flags.arg)
    found = model.check_all(*flags.prop, files=properties, exact=flags.exact)
    assert_same(found, results(*shlex.split(line)))


@pytest.mark.parametrize("name", CASE_STUDIES)
def test_models(name: str) -> None:
    file, constants = MODELS / name, CASE_STUDIES[name]
    properties = list(MODELS.glob(f"{file.stem}.props"))
    flags = [f"--const={name}={value}" for name, value in constants.items()]
    found = qprover.load(file, constants=constants).check_all(files=properties)
    assert_same(found, results(file, *properties, *flags))
