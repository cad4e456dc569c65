"""Runs BenchExec on the debug build of qprover."""

import subprocess
import sys
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

from benchexec.tools.template import BaseTool2

from toolinfo.qprover import Tool

CONTRIB = Path(__file__).resolve().parents[1]
EXAMPLE = (CONTRIB / "benchexec.xml").read_text().replace("../", f"{CONTRIB.parent}/")


def benchexec(definition: str) -> list[dict[str, str]]:
    """The columns of each run with the default engine."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "runs.xml").write_text(definition)
        command = [sys.executable, "-m", "benchexec.benchexec", f"{folder}/runs.xml", "--no-container"]
        command += ["--tool-directory", f"{CONTRIB.parent}/target/debug", "--rundefinition", "game"]
        command += ["--outputpath", f"{folder}/", "--no-compress-results"]
        subprocess.run(command, cwd=CONTRIB, check=True, capture_output=True)
        runs = ElementTree.parse(next(folder.glob("*.results.game.xml"))).iter("run")
        return [{column.attrib["title"]: column.attrib["value"] for column in run} for run in runs]


class ToolInfo(unittest.TestCase):
    def test_verdicts_and_bounds(self) -> None:
        runs = benchexec(EXAMPLE.replace(">states<", ">2.upper<"))
        self.assertEqual([run["status"] for run in runs], ["true", "done", "false"])
        lower, upper = Fraction(runs[1]["lower"]), Fraction(runs[1]["upper"])
        self.assertTrue(upper - Fraction(1, 10**6) < lower <= Fraction(19, 100) <= upper)
        self.assertEqual(runs[0]["states"], "15.0")

    def test_a_limit_on_cpu_time_is_passed_on(self) -> None:
        task = BaseTool2.Task.with_files(["main.c"], property_file=None, options=None)
        words = Tool().cmdline("qprover", [], task, BaseTool2.ResourceLimits(cputime=100, walltime=200))
        self.assertEqual(words[words.index("--cpu-limit") + 1], "95")

    def test_bad_input(self) -> None:
        self.assertEqual(
            benchexec(EXAMPLE.replace("Pmax fail", "Pmax fial"))[1]["status"], "ERROR (bad input)"
        )

    def test_a_time_out_keeps_its_bounds(self) -> None:
        stalled = EXAMPLE.replace("messages.c", "tftp.c").replace(
            "Pmax fail</option>", 'Pmax fail</option><option name="--timeout">0</option>'
        )
        run = benchexec(stalled)[1]
        self.assertEqual([run["status"], run["lower"], run["upper"]], ["TIMEOUT", "0.0", "1.0"])
