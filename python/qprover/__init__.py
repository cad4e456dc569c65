"""A verifier for probabilistic C programs and PRISM models.

`load` reads the files, and `Model.check` proves bounds on a probability or an expected cost:

    result = qprover.load("ping.c").check("Pmax fail")
    print(result.lower, result.upper)

The true value lies between the bounds, with rounding counted, however early the check stops.
"""

from . import _native
from ._model import Model, Options, load
from ._results import Diagnostic, Error, Interrupted, Pivot, Result, Round, Run, Step, Unfinished

__all__ = [
    "TACTICS",
    "Diagnostic",
    "Error",
    "Interrupted",
    "Model",
    "Options",
    "Pivot",
    "Result",
    "Round",
    "Run",
    "Step",
    "Unfinished",
    "load",
]

__version__ = _native.VERSION

TACTICS = tuple(_native.tactics())
"""The names that the option `without` takes."""
