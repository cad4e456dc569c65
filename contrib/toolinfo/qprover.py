"""Lets BenchExec run qprover: put `contrib` on PYTHONPATH, and name the tool `toolinfo.qprover`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchexec import result
from benchexec.tools.template import BaseTool2

PROPERTIES_SUFFIXES = {".props", ".pctl", ".csl"}
BAD_INPUT = 2

# qprover gets this part of the time, so that it prints its bounds before it would be killed.
PART_OF_TIME = 0.95

LIMITS = {
    "note: time ran out": result.RESULT_TIMEOUT,
    "note: the memory limit was reached": "OUT OF MEMORY",
    "note: free memory ran low": "OUT OF MEMORY",
}


class Tool(BaseTool2):
    """qprover, a verifier for probabilistic C programs.

    A run is `true` if all its thresholds hold, `false` if one is violated, and `done` if it just has queries,
    which all converged. A column can show `status`, `lower`, `upper`, `exact`, `states`, `refinements`,
    `predicates` or `seconds` of the first result, or of another as in `2.lower`.
    """

    def name(self) -> str:
        return "qprover"

    def executable(self, tool_locator: BaseTool2.ToolLocator) -> str:
        return str(tool_locator.find_executable("qprover"))

    def version(self, executable: str) -> str:
        return str(self._version_from_tool(executable, line_prefix="qprover"))

    def cmdline(
        self, executable: str, options: list[str], task: BaseTool2.Task, rlimits: BaseTool2.ResourceLimits
    ) -> list[str]:
        limits = []
        if seconds := min(filter(None, [rlimits.cputime, rlimits.walltime]), default=None):
            limits += ["--timeout", f"{seconds * PART_OF_TIME:g}"]
        # Several threads use up CPU time faster than the clock shows.
        if rlimits.cputime:
            limits += ["--cpu-limit", f"{rlimits.cputime * PART_OF_TIME:g}"]
        if rlimits.memory:
            limits += ["--memory-limit", str(max(rlimits.memory >> 20, 1))]
        files = list(task.input_files)
        if task.property_file and Path(task.property_file).suffix in PROPERTIES_SUFFIXES:
            files.append(task.property_file)
        elif task.property_file:
            options = [*options, "--prop", Path(task.property_file).read_text(encoding="utf-8-sig").strip()]
        # The last of a repeated flag counts, so the options can override the limits.
        return [executable, "--json", *limits, *options, "--", *files]

    def determine_result(self, run: BaseTool2.Run) -> str:
        statuses = {entry["status"] for entry in _results(run.output)}
        if not statuses:
            return (
                f"{result.RESULT_ERROR} (bad input)"
                if run.exit_code.value == BAD_INPUT
                else result.RESULT_ERROR
            )
        if "violated" in statuses:
            return result.RESULT_FALSE_PROP
        if "unknown" in statuses:
            return next((LIMITS[line] for line in run.output if line in LIMITS), result.RESULT_UNKNOWN)
        return result.RESULT_TRUE_PROP if "holds" in statuses else result.RESULT_DONE

    def get_value_from_output(self, output: Sequence[str], identifier: str) -> str | None:
        number, _, key = identifier.rpartition(".")
        entries = {str(index): entry for index, entry in enumerate(_results(output), 1)}
        entry = entries.get(number or "1", {})
        value = entry.get(key, entry.get("stats", {}).get(key))
        return None if value is None else str(value)


def _results(output: Sequence[str]) -> list[dict[str, Any]]:
    """Finds the JSON document among the warnings. Bounds stay text, to keep their outward rounding."""
    lines = list(output)
    try:
        text = "\n".join(lines[lines.index("{") :])
        document, _ = json.JSONDecoder(parse_float=str).raw_decode(text)
    except ValueError:
        return []
    return list(document["results"])
