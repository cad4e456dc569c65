"""Heuristics from Python, and the ways in which a check stops."""

import math
import os
import random
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest
import qprover
from support import ENDLESS, EXAMPLES, GUESS, write

# Ends a test whose way of stopping is broken.
PATIENCE = 120


@pytest.fixture
def guess(tmp_path: Path) -> qprover.Model:
    return qprover.load(write(tmp_path / "guess.c", GUESS))


def assert_stopped(result: qprover.Result, reason: str) -> None:
    assert (result.status, result.reason) == ("unknown", reason)
    assert result.lower <= 0.5 <= result.upper


def test_on_round_sees_each_round_on_the_callers_thread(guess: qprover.Model) -> None:
    seen: list[tuple[qprover.Round, int]] = []

    def watch(round: qprover.Round) -> int:
        seen.append((round, threading.get_ident()))
        return 1

    result = guess.check("Pmax won", on_round=watch)
    assert result.status == "converged" and len(seen) > 1
    assert seen == [(round, threading.get_ident()) for round in result.rounds]


def test_on_round_stops_with_true() -> None:
    result = qprover.load(ENDLESS).check("Pmin done", on_round=lambda round: True, timeout=PATIENCE)
    assert_stopped(result, "stopped")


@pytest.mark.parametrize("priority", [random.Random(1).random, lambda: math.nan, lambda: -math.inf])
def test_no_ranking_makes_a_bound_wrong(guess: qprover.Model, priority: Callable[[], float]) -> None:
    pivots: list[qprover.Pivot] = []

    def rank(pivot: qprover.Pivot) -> float:
        pivots.append(pivot)
        return priority()

    result = guess.check("Pmax won", pivots=rank, exact=True)
    assert result.exact == Fraction(1, 4)
    assert all(round.lower <= 0.25 <= round.upper for round in result.rounds)
    assert pivots and all(pivot.gap > 0 for pivot in pivots)


def test_a_seed_saves_refinement(guess: qprover.Model) -> None:
    assert guess.check("Pmax won", max_refinements=0).reason == "refinements"
    assert guess.check("Pmax won", max_refinements=0, predicates="a >= b").status == "converged"


def test_each_tactic_can_be_turned_off(guess: qprover.Model) -> None:
    results = {name: guess.check("Pmax won", without=name, max_refinements=5) for name in qprover.TACTICS}
    assert all(result.lower <= 0.25 <= result.upper for result in results.values())
    assert guess.check("Pmax won", without=qprover.TACTICS).reason == "stuck"


def test_an_exception_in_a_callback_ends_the_check(guess: qprover.Model) -> None:
    calls: list[object] = []

    def fail(argument: object) -> float:
        calls.append(argument)
        raise LookupError("mine")

    with pytest.raises(LookupError, match="mine"):
        qprover.load(ENDLESS).check("Pmin done", on_round=fail, timeout=PATIENCE)
    with pytest.raises(LookupError, match="mine"):
        guess.check("Pmax won", pivots=fail)
    assert len(calls) == 2
    with pytest.raises(TypeError):
        guess.check("Pmax won", pivots=lambda pivot: "high")  # type: ignore[arg-type, return-value]
    assert guess.check("Pmax won").status == "converged"


def test_limits_give_the_bounds_reached() -> None:
    model = qprover.load(ENDLESS)
    assert_stopped(model.check("Pmin done", timeout=0.1), "time")
    assert_stopped(model.check("Pmin done", memory_limit=16, timeout=PATIENCE), "memory")


def test_a_check_releases_the_gil() -> None:
    # With this interval no thread is made to give up the GIL. So this thread goes on before the check has
    # ended just if the check releases the GIL itself.
    model, interval = qprover.load(ENDLESS), sys.getswitchinterval()
    sys.setswitchinterval(PATIENCE)
    try:
        with ThreadPoolExecutor() as pool:
            check = pool.submit(model.check, "Pmin done", timeout=1)
            assert not check.done()
    finally:
        sys.setswitchinterval(interval)
    assert_stopped(check.result(), "time")


def test_ctrl_c_stops_a_check_with_the_bounds_reached() -> None:
    has_round = threading.Event()

    def press() -> None:
        has_round.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=press, daemon=True).start()
    with pytest.raises(qprover.Interrupted) as caught:
        qprover.load(ENDLESS).check("Pmin done", on_round=lambda round: has_round.set(), timeout=PATIENCE)
    (result,) = caught.value.results
    assert_stopped(result, "stopped")
    assert result.lower > 0


def test_ctrl_c_at_a_terminal_keeps_the_results_of_a_sweep(tmp_path: Path) -> None:
    # The third setting includes a pipe, so the signal finds a preprocessor at work, and ends it.
    os.mkfifo(tmp_path / "pipe.h")
    write(tmp_path / "main.c", '#if TRIES == 3\n#include "pipe.h"\n#endif\n#include "backoff.c"\n')
    script = f"""import qprover
try:
    qprover.load("main.c", include_dirs={str(EXAMPLES)!r}).sweep("Pmin delivered", {{"TRIES": range(1, 5)}})
except qprover.Interrupted as stop:
    print([result.lower for result in stop.results])"""
    python = [sys.executable, "-c", script]
    with subprocess.Popen(python, cwd=tmp_path, stdout=subprocess.PIPE, text=True, process_group=0) as child:
        with (tmp_path / "pipe.h").open("w"):
            os.killpg(child.pid, signal.SIGINT)
        assert child.communicate(timeout=PATIENCE)[0] == "[0.5, 0.75, 0.0, 0.0]\n"
