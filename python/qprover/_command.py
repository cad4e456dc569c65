"""The `qprover` command, as the script that the wheel installs."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from . import _native


def main() -> NoReturn:
    """Puts the process in the state in which a Rust program starts, and hands it to the command."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # An output file must not get the number of a standard stream that was closed.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    _native.command(Path(sys.argv[0]).absolute(), Path(_native.__file__).absolute(), sys.argv)
