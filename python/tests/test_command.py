"""The command of the wheel behaves as the binary does, and the action runs it."""

import json
import os
import shlex
import signal
import subprocess
from pathlib import Path

import pytest
import qprover
import yaml
from support import COMMAND, ENDLESS, EXAMPLES, ROOT, run, write


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("messages.c --prop 'Pmax fail'", 0, "Pmax fail: 0.19"),
        ("messages.c --prop 'P<=0.1 fail'", 1, "violated"),
        ("messages.c --prop 'Pmax fial'", 2, "error: "),
        ("--fial", 2, "Usage: qprover "),
        (f"{shlex.quote(str(ENDLESS))} --prop 'Pmin done' --timeout 0.1", 3, "time ran out"),
        ("--version", 0, f"qprover {qprover.__version__}"),
        ("--print-header", 0, "coin("),
    ],
)
def test_exit_statuses(line: str, status: int, words: str) -> None:
    ended = run(*shlex.split(line))
    assert ended.returncode == status
    assert words in ended.stdout + ended.stderr


def test_a_file_name_need_not_be_text(tmp_path: Path) -> None:
    file = write(tmp_path / os.fsdecode(b"\xff.c"), (EXAMPLES / "messages.c").read_text())
    assert run(file, "--prop", "P<=0.1 fail").returncode == 1
    assert qprover.load(file).check("P<=0.1 fail").status == "violated"


def test_ctrl_c_prints_the_bounds_reached() -> None:
    line: list[str | Path] = [COMMAND, ENDLESS, "--prop", "Pmin done", "--json", "-v", "--timeout", "120"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        assert child.stderr and child.stderr.readline()
        child.send_signal(signal.SIGINT)
        output, errors = child.communicate()
    (result,) = json.loads(output)["results"]
    assert child.returncode == 3 and result["lower"] <= 0.5 <= result["upper"]
    assert "stopped by a signal" in errors and "Traceback" not in errors


def test_a_bench_starts_the_script_again(tmp_path: Path) -> None:
    write(tmp_path / "main.c", (EXAMPLES / "messages.c").read_text())
    write(tmp_path / "qprover.py", "raise SystemExit('a job must not import this')")
    write(tmp_path / "plan.toml", '[[program]]\nfiles = ["main.c"]\nproperties = ["Pmax fail"]')
    for _ in range(2):
        assert run("bench", "plan.toml", cwd=tmp_path).returncode == 0
    (line,) = (tmp_path / "plan-results/results.jsonl").read_text().splitlines()
    assert json.loads(line)["outcome"] == "solved"
    script = run("bench", "plan.toml", "--print-sbatch", "1", cwd=tmp_path).stdout
    assert shlex.split(script.splitlines()[-1])[:3] == ["exec", str(COMMAND), "bench"]


@pytest.mark.parametrize(
    ("args", "status"),
    [
        ("messages.c\n--prop 'P<=0.2 fail'", 0),
        ("messages.c --prop 'P<=0.1 fail'", 1),
        ("*.c --prop 'Pmax fail'", 2),
    ],
)
def test_the_action_passes_the_status_on_and_leaves_reports(tmp_path: Path, args: str, status: int) -> None:
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    (script,) = (step["run"] for step in steps if step.get("id") == "check")
    outputs = tmp_path / "outputs"
    env = {"ARGS": args, "QPROVER": str(COMMAND), "RUNNER_TEMP": str(tmp_path), "GITHUB_OUTPUT": str(outputs)}
    ended = subprocess.run(["bash", "-ec", script], cwd=EXAMPLES, env=os.environ | env, check=False)
    assert ended.returncode == status
    reports = Path(outputs.read_text().strip().removeprefix("reports="))
    assert {file.name for file in reports.iterdir()} == {"qprover.xml", "qprover.sarif", "qprover.html"}
