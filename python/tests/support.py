"""What the tests share. They import the installed package, and run the command that came with it."""

import json
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples-c"
MODELS = ROOT / "models/examples"
COMMAND = Path(sysconfig.get_path("scripts"), "qprover")

# `Pmin done` is 1/2, and there is no end of states.
ENDLESS = ROOT / "tests/cases/errors/recursion.c"

# `Pmax won` is 1/4, which takes predicates to see.
GUESS = """bool won; unsigned a, b;
int main(void) {
    a = __VERIFIER_nondet_uint(), b = __VERIFIER_nondet_uint();
    if (a >= b || coin(0.5)) return 0;
    if (coin(0.5) || a >= b) won = true;
}"""


def write(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def run(*arguments: str | Path, cwd: Path = EXAMPLES) -> subprocess.CompletedProcess[str]:
    return subprocess.run([COMMAND, *arguments], cwd=cwd, capture_output=True, text=True, check=False)


def results(*arguments: str | Path) -> list[dict[str, Any]]:
    """Those of the command's JSON."""
    found: list[dict[str, Any]] = json.loads(run(*arguments, "--json").stdout)["results"]
    return found
