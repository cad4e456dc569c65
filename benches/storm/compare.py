"""Times qprover beside Storm on instances of PRISM's benchmark suite, and prints a table in Markdown.

Run it with a Python with stormpy 2, on a quiet machine, after `cargo build --release`. qprover's figures
are those of its whole process. The exit status is 1 if a tool fails, or if the two disagree.
"""

import argparse
import json
import math
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
# How far Storm's value may lie outside qprover's bounds, as a share of it.
TOLERANCE = 1e-5


@dataclass(frozen=True)
class Instance:
    folder: str
    model: str
    properties: str
    constants: str = ""

    def files(self, suite: Path) -> list[str]:
        return [str(suite / self.folder / name) for name in (self.model, self.properties)]

    def __str__(self) -> str:
        return f"{Path(self.model).stem} {Path(self.properties).stem} {self.constants}".strip()


EXPLICIT = [
    Instance("dtmcs/crowds", "crowds.pm", "positive.pctl", "TotalRuns=6,CrowdSize=15"),
    Instance("dtmcs/nand", "nand.pm", "reliable.pctl", "N=40,K=4"),
    Instance("dtmcs/egl", "egl.pm", "messagesB.pctl", "N=7,L=2"),
    Instance("dtmcs/brp", "brp.pm", "p1.pctl", "N=4096,MAX=20"),
    Instance("mdps/consensus", "coin6.nm", "c2.pctl", "K=2"),
    Instance("mdps/csma", "csma3_4.nm", "time_max.pctl"),
    Instance("mdps/wlan", "wlan5.nm", "cost_max.pctl", "COL=0"),
    Instance("mdps/zeroconf", "zeroconf.nm", "correct_max.pctl", "N=1000,K=8,reset=false"),
    Instance("mdps/zeroconf", "zeroconf.nm", "correct_min.pctl", "N=1000,K=4,reset=false"),
    Instance("mdps/wlan_dl", "wlan_dl2.nm", "deadline.pctl", "deadline=80"),
    Instance("ctmcs/kanban", "kanban.sm", "throughput.csl", "t=4"),
    Instance("ctmcs/cluster", "cluster.sm", "below_min.csl", "N=64,T=20"),
    Instance("ctmcs/polling", "poll15.sm", "s1_before_s2.csl"),
]
SYMBOLIC = [
    Instance("dtmcs/egl", "egl.pm", "messagesB.pctl", "N=10,L=2"),
    Instance("mdps/consensus", "coin8.nm", "c1.pctl", "K=2"),
    Instance("dtmcs/egl", "egl.pm", "unfairA.pctl", "N=10,L=8"),
    Instance("mdps/wlan_dl", "wlan_dl6.nm", "deadline.pctl", "deadline=80"),
    Instance("dtmcs/egl", "egl.pm", "unfairA.pctl", "N=20,L=2"),
]


class Failure(Exception):
    """There is no figure to give."""


@dataclass(frozen=True)
class Run:
    """A threshold that holds has the value 1, and one that is violated 0."""

    seconds: float
    mib: float
    states: int
    lower: float
    upper: float


@dataclass(frozen=True)
class Row:
    storm: Run
    qprover: Run
    one_thread: Run

    def ratios(self) -> list[float]:
        speed_ups = [self.storm.seconds / run.seconds for run in (self.qprover, self.one_thread)]
        return [*speed_ups, self.qprover.mib / self.storm.mib]

    def cells(self) -> list[str]:
        runs = [self.storm, self.qprover, self.one_thread]
        seconds = [f"{run.seconds:.2f}" for run in runs]
        mib = [f"{run.mib:.0f}" for run in runs]
        return [f"{self.storm.states:,}", *seconds, *mib, *(f"{ratio:.2f}" for ratio in self.ratios())]


def execute(command: list[str], timeout: float) -> tuple[str, float, float]:
    """The output, the seconds by the clock and the peak of resident memory in MiB."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        watchdog = threading.Timer(timeout, os.kill, (process.pid, signal.SIGKILL))
        watchdog.daemon = True
        watchdog.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        watchdog.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            cause = "time ran out" if seconds >= timeout else errors.read()[-500:].strip()
            raise Failure(f"{' '.join(command)} gave the status {process.returncode}: {cause}")
        return output.read(), seconds, usage.ru_maxrss / 1024


def run_storm(instance: Instance, options: argparse.Namespace) -> Run:
    engine = "dd" if options.symbolic else "sparse"
    arguments = [engine, *instance.files(options.suite), instance.constants]
    output, _, _ = execute([sys.executable, str(HERE / "check.py"), *arguments], options.timeout)
    # Storm's warnings come before it.
    found = json.loads(output.splitlines()[-1])
    return Run(found["seconds"], found["mib"], found["states"], found["value"], found["value"])


def run_qprover(instance: Instance, options: argparse.Namespace, *flags: str) -> Run:
    engine = "symbolic" if options.symbolic else "explicit"
    constants = ["--const", instance.constants] if instance.constants else []
    arguments = [*instance.files(options.suite), *constants, "--engine", engine, "--json", *flags]
    output, seconds, mib = execute([str(options.qprover), *arguments], options.timeout)
    result = json.loads(output)["results"][0]
    lower, upper = (1.0, 1.0) if result["status"] == "holds" else (result["lower"], result["upper"])
    return Run(seconds, mib, result["stats"]["states"], float(lower), float(upper))


def measure(instance: Instance, options: argparse.Namespace) -> Row:
    def median(run: Callable[[], Run]) -> Run:
        runs = sorted((run() for _ in range(options.runs)), key=lambda it: it.seconds)
        return runs[len(runs) // 2]

    row = Row(
        median(lambda: run_storm(instance, options)),
        median(lambda: run_qprover(instance, options)),
        median(lambda: run_qprover(instance, options, "--threads", "1")),
    )
    value = row.storm.lower
    for run in (row.qprover, row.one_thread):
        if not math.isclose(value, min(max(value, run.lower), run.upper), rel_tol=TOLERANCE):
            raise Failure(f"Storm gives {value}, and qprover [{run.lower}, {run.upper}]")
    return row


def print_row(cells: Iterable[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="the suite's folder, which holds dtmcs, mdps and ctmcs")
    parser.add_argument("--symbolic", action="store_true", help="compare the decision-diagram engines")
    parser.add_argument("--only", default="", metavar="TEXT", help="take the instances with this in the name")
    parser.add_argument("--runs", type=int, default=1, metavar="N", help="give the median of N runs")
    parser.add_argument("--timeout", type=float, default=600, metavar="SECONDS", help="for each run")
    parser.add_argument("--qprover", type=Path, default=HERE.parent.parent / "target/release/qprover")
    options = parser.parse_args()
    if (options.suite / "models").is_dir():
        options.suite /= "models"
    options.instances = [it for it in (SYMBOLIC if options.symbolic else EXPLICIT) if options.only in str(it)]
    if not options.instances or options.runs < 1:
        parser.error("this leaves nothing to run")
    for file in [options.qprover, *(file for it in options.instances for file in it.files(options.suite))]:
        if not Path(file).is_file():
            parser.error(f"{file} is not there")
    options.qprover = options.qprover.resolve()
    return options


def main() -> int:
    options = read_options()
    figures = [f"{tool}, {unit}" for unit in ("s", "MiB") for tool in ("Storm", "qprover", "One thread")]
    titles = ["Storm's states", *figures, "Speed-up", "With one thread", "Share of memory"]
    print_row(["Instance", *titles])
    print_row(["---", *("---:" for _ in titles)])
    rows = []
    for instance in options.instances:
        try:
            rows.append(measure(instance, options))
            print_row([str(instance), *rows[-1].cells()])
        except Failure as failure:
            print(f"{instance}: {failure}", file=sys.stderr)
            print_row([str(instance), "failed", *("" for _ in titles[1:])])
    if len(rows) < len(options.instances):
        return 1
    means = map(statistics.geometric_mean, zip(*(row.ratios() for row in rows), strict=True))
    print_row(["Geometric mean", "", *("" for _ in figures), *(f"{mean:.2f}" for mean in means)])
    return 0


if __name__ == "__main__":
    sys.exit(main())
