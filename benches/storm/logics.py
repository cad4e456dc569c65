"""Compares qprover with Storm on random small models: LTL, long-run averages, reward bounds and conditions.

Run it with a Python with stormpy 2. Each value must be Storm's exact one, and must lie within the bounds in
floats. Each model is also exported as JANI, which both tools must read with the same values. The exit status
is 1 if they disagree.
"""

import argparse
import json
import math
import multiprocessing
import random
import subprocess
import sys
import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path

import stormpy

Value = Fraction | float  # a float is infinite
SECONDS = 5


def model(rng: random.Random, kind: str) -> str:
    states, lines = rng.randint(3, 7), []
    for state in range(states):
        is_timed = kind == "ctmc" or (kind == "ma" and (state == states - 1 or rng.random() < 0.6))
        for _ in range(1 if kind == "dtmc" or is_timed else rng.randint(1, 3)):
            # Commands that take no time lead onwards, so that time cannot stop.
            least = (
                state + 1 if kind == "ma" and not is_timed else max(0, state - rng.choice([0, 1, 2, states]))
            )
            weights = [rng.randint(1, 4) for _ in range(rng.randint(1, 3))]
            total = 1 if is_timed else sum(weights)
            branches = " + ".join(f"{it}/{total} : (s'={rng.randint(least, states - 1)})" for it in weights)
            action = "<>" if is_timed and kind == "ma" else f"[{rng.choice('uv')}]"
            lines.append(f"  {action} s={state} -> {branches};")

    def some() -> str:
        return " | ".join(f"s={it}" for it in rng.sample(range(states), rng.randint(1, states - 1)))

    labels = [f'label "{name}" = {some()};' for name in "abc"]
    moves = f"[u] {some()} : 1;" if any("[u]" in line for line in lines) else ""
    rewards = [f'rewards "r" {some()} : 2; {moves} endrewards', f'rewards "q" {some()} : 1; endrewards']
    return "\n".join(
        [kind, "module m", f"  s : [0..{states - 1}];", *lines, "endmodule", *labels, *rewards, ""]
    )


def path(rng: random.Random, depth: int) -> str:
    if depth == 0:
        return rng.choice(["", "!"]) + f'"{rng.choice("abc")}"'
    operator = rng.choice(["X", "F", "G", "F", "G", "U", "U", "&", "|", "!"])
    last = f"({path(rng, depth - 1)})"
    return (
        f"({path(rng, rng.randrange(depth))}) {operator} {last}"
        if operator in "U&|"
        else f"{operator} {last}"
    )


def properties(rng: random.Random, kind: str) -> list[tuple[str, str]]:
    """Pairs of a topic and a property."""

    def best() -> str:
        return rng.choice(["min", "max"]) if kind in ("mdp", "ma") else ""

    all_ = [("LTL", f"P{best()}=? [ {path(rng, rng.randint(2, 4))} ]") for _ in range(8)]
    all_ += [("long run", f'LRA{best()}=? [ "a" ]'), ("long run", f'R{{"r"}}{best()}=? [ LRA ]')]
    all_ += [("to a goal", f'T{best()}=? [ F "b" ]'), ("to a goal", f'R{{"r"}}{best()}=? [ F "c" ]')]
    if kind in ("dtmc", "mdp"):
        # With two lower limits, Storm 2.0.0 can give more than with one of them alone.
        first, second = rng.choice(["<", "<=", ">=", ">"]) + str(rng.randint(1, 6)), f"<={rng.randint(1, 6)}"
        all_.append(("reward bound", f'P{best()}=? [ F{{"r"}}{first} "a" ]'))
        all_.append(("reward bound", f'P{best()}=? [ F{{"r"}}{first},{{"q"}}{second} "b" ]'))
        all_.append(("condition", f'P{best()}=? [ F "a" || F "b" ]'))
    return all_


def number(value: object) -> Value:
    return math.inf if "inf" in str(value) else Fraction(str(value))


def storm(file: Path, text: str) -> Value:
    """In a JANI file, the `text` is the name of a property."""
    if file.suffix == ".jani":
        program, known = stormpy.parse_jani_model(str(file))
        asked = [it for it in known if it.get_name() == text]
    else:
        program = stormpy.parse_prism_program(str(file), prism_compatibility=True)
        asked = stormpy.parse_properties(text, program)
    built = stormpy.build_model[stormpy.Rational](program, asked)
    return number(
        stormpy.model_checking(built, asked[0], only_initial_states=True).get_value(built.initial_states[0])
    )


def qprover(binary: Path, *arguments: object) -> dict[str, str] | None:
    done = subprocess.run(
        [binary, *map(str, arguments), "--json"], capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, 2):
        sys.exit(f"exit {done.returncode}: {arguments}\n{done.stderr}")
    return json.loads(done.stdout, parse_float=str)["results"][0] if done.returncode == 0 else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("target/release/qprover"))
    parser.add_argument("--models", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options, counts = parser.parse_args(), Counter[tuple[str, str]]()
    # Storm runs in a process of its own, since it may hang or crash.
    pool = multiprocessing.Pool(1)

    def reference(file: Path, text: str) -> Value | None:
        nonlocal pool
        try:
            return pool.apply_async(storm, (file, text)).get(SECONDS)
        except multiprocessing.TimeoutError:
            pool.terminate()
            pool = multiprocessing.Pool(1)
        except Exception:  # Storm refuses it.
            pass
        return None

    with tempfile.TemporaryDirectory() as scratch:
        source, export = Path(scratch, "m.prism"), Path(scratch, "m.jani")
        for seed in range(options.seed, options.seed + options.models):
            rng, kind = random.Random(seed), ["mdp", "dtmc", "mdp", "ctmc", "mdp", "ma"][seed % 6]
            source.write_text(model(rng, kind))
            for topic, text in properties(rng, kind):
                ours = qprover(
                    options.bin, source, "--prop", text, "--exact", "--self-check", "--export", export
                )
                if ours is None:
                    counts[topic, "qprover refuses"] += 1
                    continue
                value, engine = (
                    number(ours["exact"]),
                    "explicit" if kind == "ma" or topic == "reward bound" else "symbolic",
                )
                floats = [qprover(options.bin, source, "--prop", text, "--engine", engine)]
                floats += [qprover(options.bin, export)] if '"p1"' in export.read_text() else []
                others = {topic: reference(source, text)}
                others |= {"JANI": reference(export, "p1")} if len(floats) > 1 else {}
                is_enclosed = all(it and number(it["lower"]) <= value <= number(it["upper"]) for it in floats)
                for name, theirs in others.items():
                    outcome = "Storm fails" if theirs is None else "agree" if theirs == value else "DIFFER"
                    counts[name, outcome if is_enclosed else "DIFFER"] += 1
                    if outcome == "DIFFER" or not is_enclosed:
                        print(
                            f"seed {seed}, {kind}, {name}: {text} is {value}, and {theirs} for Storm",
                            flush=True,
                        )
    for (topic, outcome), count in sorted(counts.items()):
        print(f"{topic:14}{outcome:17}{count:6}")
    return int(any(outcome == "DIFFER" for _, outcome in counts))


if __name__ == "__main__":
    sys.exit(main())
