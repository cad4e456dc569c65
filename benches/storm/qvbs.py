"""Times qprover and Storm on the Quantitative Verification Benchmark Set, in processor time. Needs stormpy 2.

Each property is asked of the smallest JANI instance that has a reference result for it. Timed automata are
left out, since Storm does not check them. A row is printed for each query on which Storm takes over a
second, and the exit status is 1 if qprover takes longer on one of those.
"""

import argparse
import json
import math
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

CHILD = "--storm"
# The time that Python and the import of stormpy may take, on top of the limit.
START_SECONDS = 1


class Query(NamedTuple):
    file: Path
    name: str
    constants: str

    def __str__(self) -> str:
        return f"{self.file.stem} `{self.name}` {self.constants}".strip()


def read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8-sig"), parse_int=float)


def queries(folder: Path) -> Iterator[Query]:
    benchmark, found = read(folder / "index.json"), []
    for file in benchmark["files"] if benchmark["type"] != "pta" else []:
        for instance in file["open-parameter-values"] if (folder / file["file"]).is_file() else []:
            sizes = (it["number"] for it in instance.get("states", []))
            size = max((float(it) for it in sizes if it != "∞"), default=math.inf)
            pairs = (
                (it["name"], str(it["value"]).lower().removesuffix(".0")) for it in instance.get("values", [])
            )
            constants = ",".join(f"{name}={value}" for name, value in pairs)
            names = (it["property"] for it in instance.get("results", []))
            found += [(size, Query(folder / file["file"], name, constants)) for name in names]
    smallest: dict[str, Query] = {}
    for _, query in sorted(found, key=lambda it: it[0]):
        smallest.setdefault(query.name, query)
    yield from smallest.values()


def check_with_storm(file: str, name: str, constants: str) -> None:
    """Prints the time for the sparse engine in sound mode, on just what the property needs."""
    import stormpy

    start = time.process_time()
    model, properties = stormpy.parse_jani_model(file, property_filter=[name])
    model, properties = stormpy.instantiate_constants(model, constants, properties)
    built = stormpy.build_model(model, properties)
    stormpy.model_checking(
        built,
        properties[0],
        only_initial_states=True,
        environment=stormpy.environments.sound(),
    )
    print(time.process_time() - start)


def run(command: list[str], seconds: int) -> tuple[subprocess.CompletedProcess[str], float]:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def confine() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    before = used()
    done = subprocess.run(
        command,
        capture_output=True,
        text=True,
        errors="replace",
        preexec_fn=confine,
        check=False,
    )
    return done, used() - before


def time_storm(query: Query, limit: int) -> float | None:
    """Infinity if time runs out, and None if Storm refuses."""
    done, _ = run([sys.executable, __file__, CHILD, *map(str, query)], limit + START_SECONDS)
    if done.returncode == 0:
        return float(done.stdout.split()[-1])
    return math.inf if done.returncode == -signal.SIGKILL else None


def time_qprover(query: Query, binary: Path, limit: int) -> float:
    """Infinity if there is no answer in time."""
    constants = ["--const", query.constants] if query.constants else []
    done, used = run(
        [
            str(binary),
            str(query.file),
            "--property",
            query.name,
            *constants,
            "--threads",
            "1",
        ],
        limit,
    )
    return used if done.returncode in (0, 1) else math.inf


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the folder `benchmarks` of the set")
    parser.add_argument("--bin", type=Path, default=Path("target/release/qprover"))
    parser.add_argument("--seconds", type=int, default=30, help="the limit of each run")
    parser.add_argument(
        "--storm-times",
        type=Path,
        help="a file that keeps Storm's times from one call to the next",
    )
    parser.add_argument("--storm-only", action="store_true", help="just fill that file")
    options = parser.parse_args()
    kept, limit = options.storm_times, options.seconds
    storm = json.loads(kept.read_text()) if kept and kept.is_file() else {}
    every = [
        query
        for entry in read(options.root / "index.json")
        for query in queries(options.root / entry["path"])
    ]
    slower = 0
    for query in every:
        if str(query) not in storm:
            storm[str(query)] = time_storm(query, limit)
            if kept:
                kept.write_text(json.dumps(storm, indent=1))
        if (theirs := storm[str(query)] or 0) > 1 and not options.storm_only:
            ours = time_qprover(query, options.bin, limit)
            slower += ours > theirs
            cells = (f"over {limit}" if it == math.inf else f"{it:.1f}" for it in (theirs, ours))
            print(f"| {query} | {' | '.join(cells)} |", flush=True)
    refused = sum(storm[str(query)] is None for query in every)
    print(f"Of {len(every)} queries Storm refused {refused}. qprover took longer on {slower} rows.")
    return 1 if slower else 0


if __name__ == "__main__":
    if sys.argv[1:2] == [CHILD]:
        check_with_storm(*sys.argv[2:])
    else:
        sys.exit(main())
