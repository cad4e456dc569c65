"""Checks the first property of a file with Storm, and prints one JSON object. Needs stormpy 2.

The time and the memory are Storm's alone: what Python and the import take is left out.
"""

import json
import re
import sys
import time
from pathlib import Path
from typing import Any

import stormpy


def memory_mib(field: str) -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) / 1024


def sparse(program: Any, question: Any) -> tuple[int, float]:
    """Sound iteration, whose default precision is qprover's, on just what the question needs."""
    model = stormpy.build_model(program, question)
    sound = stormpy.environments.sound()
    result = stormpy.model_checking(model, question, only_initial_states=True, environment=sound)
    return model.nr_states, float(result[model.initial_states[0]])


def dd(program: Any, question: Any) -> tuple[int, float]:
    """With Storm's defaults, so the value has no bound on its error."""
    model = stormpy.build_symbolic_model(program, question)
    result = stormpy.model_checking(model, question, only_initial_states=True)
    stormpy.filter_initial_states(result, model)
    is_threshold = isinstance(result, stormpy.results.QualitativeCheckResult)
    return model.nr_states, float(result.forall_true() if is_threshold else result.get_min())


def main() -> None:
    engine, model_file, properties_file, constants = sys.argv[1:]
    text = re.sub("//.*", "", Path(properties_file).read_text(encoding="latin-1"))
    start, idle_mib = time.perf_counter(), memory_mib("VmRSS")
    program = stormpy.parse_prism_program(model_file, prism_compatibility=True)
    properties = stormpy.parse_properties(text, program)
    program, properties = stormpy.instantiate_constants(program, constants, properties)
    check = {"sparse": sparse, "dd": dd}[engine]
    states, value = check(program, properties[0])
    seconds, mib = time.perf_counter() - start, memory_mib("VmHWM") - idle_mib
    print(json.dumps({"states": states, "value": value, "seconds": seconds, "mib": mib}))


if __name__ == "__main__":
    main()
