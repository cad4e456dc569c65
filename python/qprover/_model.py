"""Loading and checking."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from os import PathLike
from typing import Literal, TypeAlias, TypedDict, Unpack

from . import _native
from ._results import Error, Interrupted, Pivot, Result, Round

File: TypeAlias = str | PathLike[str]
Value: TypeAlias = str | int | float | Fraction | Decimal


class Options(TypedDict, total=False):
    """The keyword arguments of a check. What is left out, or is `None`, has the command's default.

    No heuristic can make a bound wrong. An exception in a callback stops the check, which then raises it.
    """

    exact: bool
    """Whether to look for the value as a fraction too."""
    epsilon: float
    """Stop when `upper - lower <= epsilon * upper`. The default is 1e-6."""
    absolute: bool
    """Whether to stop when `upper - lower <= epsilon` instead."""
    explain: int
    """How many of the likeliest runs of a C program to find, up to 100."""
    timeout: float | None
    """In seconds, for all the properties and settings together."""
    memory_limit: int | None
    """In MiB, by which the resident memory of the whole process may grow."""
    max_refinements: int | None
    """For each property."""
    max_depth: int
    """Deeper recursion is not modelled. The default is 64."""
    engine: Literal["auto", "game", "explicit", "symbolic"]
    jobs: int
    """How many settings or properties to work on at once. The default is 1."""
    threads: int
    """For each setting of a model. By default the jobs share the cores."""
    on_round: Callable[[Round], object] | None
    """Called after each round, on the caller's thread. The check waits, and stops if it returns `True`."""
    pivots: str | Callable[[Pivot], float] | None
    """A name that `--pivots` takes, or a function that ranks the pivots. The highest are split."""
    predicates: str | Iterable[str]
    """C expressions over integer variables, to be observed from the start."""
    without: str | Iterable[str]
    """The `TACTICS` to turn off."""
    split: str
    """As for `--split`."""
    spread: str
    """As for `--spread`."""
    abstraction: str
    """As for `--abstraction`."""
    track_values: str
    """As for `--track-values`."""


class Model:
    """A program or a model that `load` has read. Several threads may check it at once.

    Each method takes the keyword arguments of `Options`, and releases the GIL while it works. It raises
    `Error` on bad input and `Interrupted` on Ctrl-C. At a limit it returns the bounds reached.
    """

    def __init__(self, native: _native.Model, files: Sequence[File]) -> None:
        self._native, self._files = native, files

    def __repr__(self) -> str:
        return f"<Model of {', '.join(map(str, self._files))}>"

    def check(self, property: str, **options: Unpack[Options]) -> Result:
        """Checks one property, written as for `--prop`."""
        results = self._check(property, options)
        if len(results) > 1:
            message = f"`check` takes one property, and this text has {len(results)}"
            raise Error(f"{message}\nhelp: use `check_all`", message, None, None)
        return results[0]

    def check_all(
        self,
        *properties: str,
        files: File | Iterable[File] = (),
        only: str | Iterable[str] = (),
        **options: Unpack[Options],
    ) -> list[Result]:
        """Checks the properties of the model's own file, of the properties `files`, and then `properties`.

        If `only` has names, just the properties with those are checked.
        """
        return self._check(None, options, properties=properties, files=files, only=only)

    def sweep(
        self, property: str, constants: Mapping[str, Iterable[Value]], **options: Unpack[Options]
    ) -> list[dict[str, object]]:
        """Checks a property under every combination of the constants' values. The last varies fastest.

        The rows suit `pandas.DataFrame`. Each has `property`, the swept constants, `status`, `reason`,
        `lower`, `upper`, `exact`, `states`, `rounds` (their number), `seconds` and `warnings` (their text).
        A constant that has the name of another column is called `const NAME`.
        """
        values = {name: _listed(name, each) for name, each in constants.items()}
        sweep = [(name, [_text(value) for value in each]) for name, each in values.items()]
        by_text = {name: dict(zip(texts, values[name], strict=True)) for name, texts in sweep}
        return [_row(result, by_text) for result in self._check(property, options, sweep=sweep)]

    def _check(self, property: str | None, options: Options, **what: object) -> list[Result]:
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        results, is_interrupted = self._native.check(property, {**what, **options})
        if is_interrupted:
            raise Interrupted(results)
        return results


def load(
    file: File,
    /,
    *files: File,
    defines: Mapping[str, Value] | None = None,
    constants: Mapping[str, Value] | None = None,
    target: str | None = None,
    include_dirs: File | Iterable[File] = (),
    includes: File | Iterable[File] = (),
    compile_commands: File | None = None,
    entry: str | None = None,
    argv0: str | None = None,
    args: Iterable[str] = (),
    env: Mapping[str, str] | None = None,
    wrapv: bool = False,
    assume_no_ub: bool = False,
) -> Model:
    """Reads a C program, a system or a model. The ends of the files' names say which, as for the command.

    `constants` is `--const`: constants of a model, or macros that a sweep may replace. The other arguments
    are for C: `defines` is `-D`, `include_dirs` is `-I`, `includes` is `--include`, `args` is `--arg`, and
    the rest have the names of their flags. A number is taken as it prints, so 0.1 is exactly 1/10.

    Raises `Error` if a file cannot be read or parsed. Names and types are looked at by each check.
    """
    options: dict[str, object] = {
        "files": files,
        "defines": _texts(defines),
        "constants": _texts(constants),
        "target": target,
        "include_dirs": include_dirs,
        "includes": includes,
        "compile_commands": compile_commands,
        "entry": entry,
        "argv0": argv0,
        "args": args,
        "env": _texts(env),
        "wrapv": wrapv,
        "assume_no_ub": assume_no_ub,
    }
    return Model(_native.load(file, options), (file, *files))


def _text(value: object) -> str:
    """The value as C and the PRISM language both write it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Fraction) and value.denominator != 1:
        # C would divide two integers.
        return f"({value.numerator}.0/{value.denominator})"
    if isinstance(value, str | Real | Decimal):
        return str(value)
    raise TypeError(f"a value must be a number, a bool or a string, not {type(value).__name__}")


def _texts(values: Mapping[str, Value] | None) -> list[tuple[str, str]]:
    return [(name, _text(value)) for name, value in dict(values or {}).items()]


def _listed(name: str, values: Iterable[Value]) -> list[Value]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"the values of {name} must be in a list or another iterable, not {values!r}")
    return list(values)


def _row(result: Result, by_text: Mapping[str, Mapping[str, Value]]) -> dict[str, object]:
    answer = {
        "status": result.status,
        "reason": result.reason,
        "lower": result.lower,
        "upper": result.upper,
        "exact": result.exact,
        "states": result.states,
        "rounds": len(result.rounds),
        "seconds": result.seconds,
        "warnings": "\n".join(map(str, result.warnings)),
    }
    row: dict[str, object] = {"property": result.property}
    for name, values in by_text.items():
        is_taken = name == "property" or name in answer
        row[f"const {name}" if is_taken else name] = values[result.constants[name]]
    return row | answer
