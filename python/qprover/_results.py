"""What a check gives its caller. All of it is plain data, so it can be pickled."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from html import escape
from typing import Literal


class Error(Exception):
    """Bad input: a file, a property or the value of an option. `str` gives the place, the cause and hints."""

    __module__ = "qprover"

    message: str
    """The cause alone."""
    file: str | None
    """The file that is at fault, if one is."""
    line: int | None
    """The line there, counted from 1."""

    def __init__(self, text: str, message: str, file: str | None, line: int | None) -> None:
        super().__init__(text, message, file, line)
        self.message, self.file, self.line = message, file, line

    def __str__(self) -> str:
        return str(self.args[0])


class Interrupted(KeyboardInterrupt):
    """Ctrl-C has stopped a check. It is raised so that a loop of checks stops too."""

    __module__ = "qprover"

    results: list["Result"]
    """One for each property and setting, with the bounds reached."""

    def __init__(self, results: list["Result"]) -> None:
        super().__init__(results)
        self.results = results

    def __str__(self) -> str:
        if len(self.results) == 1:
            return str(self.results[0])
        answered = sum(result.status != "unknown" for result in self.results)
        return f"{answered} of {len(self.results)} results have an answer"


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """A warning, an assumption or a note. `str` gives its place and hints too."""

    message: str
    file: str | None
    line: int | None
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True, slots=True)
class Round:
    """One abstraction, built and solved, with the best bounds so far. `number` counts from 1."""

    number: int
    lower: float
    upper: float
    states: int
    predicates: int


@dataclass(frozen=True, slots=True)
class Pivot:
    """A place in the game where the abstraction chooses differently for the two bounds."""

    gap: float
    """Its upper bound less its lower bound. It may be infinite."""
    weight: float
    """An estimate of the probability that a play gets here."""
    distance: int
    """The fewest edges of the game from the start to here."""


@dataclass(frozen=True, slots=True)
class Step:
    """One choice of a run, such as `coin(0.1)`, with its outcome, such as `true`."""

    file: str
    line: int
    by_chance: bool
    """Whether chance makes it, and not the adversary."""
    choice: str
    outcome: str


@dataclass(frozen=True, slots=True)
class Run:
    """A run of a C program, by the choices on which the property may depend."""

    probability: float
    reward: float
    steps: tuple[Step, ...]
    repeats: int | None
    """If it never ends, how many of the last steps can repeat for ever."""


@dataclass(frozen=True, slots=True)
class Unfinished:
    """The runs that stop in one way at one place, or that go on for ever."""

    kind: str
    """As in the command's JSON, such as `abort` or `hang`."""
    file: str | None
    line: int | None
    probability: tuple[float, float]
    """A lower and an upper bound."""


@dataclass(frozen=True, slots=True, repr=False)
class Result:
    """How the check of one property, under one setting of the constants, ended.

    Whatever the status, the value lies between `lower` and `upper`.
    """

    name: str | None
    """The `"name":` before the property."""
    property: str
    constants: dict[str, str]
    """The text of each constant that is set."""
    status: Literal["converged", "holds", "violated", "unknown"]
    reason: Literal["time", "memory", "refinements", "stopped", "stuck"] | None
    """Why the status is `unknown`, if it is."""
    lower: float
    """At most the value. For a threshold, the value is that of the worst adversary."""
    upper: float
    """At least the value. It may be infinite."""
    exact: Fraction | float | None
    """The value, if it was asked for and found. It is a float just if it is infinite."""
    warnings: tuple[Diagnostic, ...]
    """Why the bounds are wide, or the result may not mean what was intended."""
    assumptions: tuple[Diagnostic, ...]
    """What the result rests on, such as the functions that have no body."""
    notes: tuple[Diagnostic, ...]
    """What the filters of a model list."""
    engine: Literal["game", "explicit", "symbolic"]
    rounds: tuple[Round, ...]
    """Those of the engine `game`."""
    states: int
    """Of the last game or model that was solved."""
    seconds: float
    runs: tuple[Run, ...]
    """The likeliest runs under the worst adversary, if `explain` asked for them."""
    unfinished: tuple[Unfinished, ...]
    """The ways in which runs fail to end, for a short form, or miss the target, for an infinite reward."""
    with_unfinished: tuple[float, float] | None
    """If the runs that crash, are killed or hang keep a threshold from holding, bounds that count them."""
    open_checks: tuple[Diagnostic, ...]
    """The undefined behaviour that keeps the bounds apart, and was neither found nor ruled out."""
    without_checks: tuple[float, float] | None
    """If there are open checks, the bounds that hold if none of them fails."""
    chart: str | None
    """The bounds round by round, as an SVG document, if there are several rounds."""
    _interval: str

    def __str__(self) -> str:
        setting = ", ".join(f"{name}={value}" for name, value in self.constants.items())
        subject = f"{self.name or self.property}{f' with {setting}' if setting else ''}"
        reason = f" ({self.reason})" if self.reason else ""
        exact = "" if self.exact is None else f", exactly {_exact_text(self.exact)}"
        return f"{subject}: {self.status}{reason}, in {self._interval}{exact}"

    def __repr__(self) -> str:
        return f"<Result {self}>"

    def _repr_html_(self) -> str:
        """What Jupyter shows. The chart escapes its own text, and the classes keep `$` from MathJax."""
        kinds = {"warning": self.warnings, "assumption": self.assumptions, "note": self.notes}
        remarks = (f"<pre>{kind}: {escape(str(it))}</pre>" for kind, each in kinds.items() for it in each)
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><code>{escape(str(self))}</code></p>{self.chart or ''}{''.join(remarks)}</div>"
        )


# Both go through `Decimal`, since `int` refuses to read or write more than 4,300 digits.
def exact_value(text: str) -> Fraction | float:
    """Reads the library's `19/100`, `4` or `inf`."""
    if text.endswith("inf"):
        return float(text)
    return Fraction(*(int(Decimal(part)) for part in text.split("/")))


def _exact_text(value: Fraction | float) -> str:
    if not isinstance(value, Fraction):
        return str(value)
    return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}".removesuffix("/1")
