"""Gives Storm the exports of the examples in the process calculi, and compares its answers with qprover's.

Usage, from the root of the project and with stormpy 2: python benches/storm/calculi.py [QPROVER]
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import stormpy

EXAMPLES = Path("models/examples")
# Storm's default precision, which is absolute for a bound on time.
RELATIVE, ABSOLUTE = 2e-6, 1e-9
SPDL = [
    "P(=?)(!full [arr*; faulty_arr; ncorr; rt; arr* + arr*](0, 5) full)",
    "P(=?)(!full [(arr + faulty_arr; corr)*](0, 10) full)",
    "P(=?)(true [(!full?; any)*; prc; arr*](1, 4) Arr(i > 0))",
    "P(=?)(true [(arr + faulty_arr; corr)*] full)",
    "S(=?)(full)",
]


def calls() -> list[list[str]]:
    collector = [str(EXAMPLES / "packet_collector.spa"), *(f"--prop={it}" for it in SPDL)]
    names = ["dining_cryptographers_3", "secrets_exchange", "handover"]
    mobile = [[str(EXAMPLES / f"{name}.{end}") for end in ("pi", "props")] for name in names]
    return mobile + [[*collector, f"--const=max={size}"] for size in (1, 2, 5)]


def agrees(ours: Any, theirs: bool | float) -> bool:
    if isinstance(theirs, bool):
        return bool(ours["status"] == ("holds" if theirs else "violated"))
    slack = RELATIVE * theirs + ABSOLUTE
    return bool(ours["status"] == "converged" and ours["lower"] - slack <= theirs <= ours["upper"] + slack)


def compare(qprover: str, arguments: list[str], folder: Path) -> list[bool]:
    model_file, properties_file = folder / "model.prism", folder / "model.props"
    command = [qprover, *arguments, "--json", f"--export={model_file}", f"--export={properties_file}"]
    results = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)["results"]
    program = stormpy.parse_prism_program(str(model_file), prism_compatibility=True)
    questions = stormpy.parse_properties(re.sub("//.*", "", properties_file.read_text()), program)
    verdicts = []
    for ours, question in zip(results, questions, strict=True):
        model = stormpy.build_model(program, question)
        result = stormpy.model_checking(model, question, environment=stormpy.environments.sound())
        value = result[model.initial_states[0]]
        value = value if isinstance(value, bool) else float(value)
        verdicts.append(agrees(ours, value))
        print("same" if verdicts[-1] else "DIFFERENT", value, ours["property"], ours["constants"], sep="\t")
    return verdicts


def main() -> None:
    qprover = sys.argv[1] if len(sys.argv) > 1 else "target/release/qprover"
    with tempfile.TemporaryDirectory() as folder:
        verdicts = [it for call in calls() for it in compare(qprover, call, Path(folder))]
    print(f"{sum(verdicts)} of {len(verdicts)} answers are the same")
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
