from typing import NoReturn, final

from _typeshed import StrPath

from ._results import Result

__all__ = ["VERSION", "Model", "command", "load", "tactics"]

VERSION: str

@final
class Model:
    def check(self, property: str | None, options: dict[str, object]) -> tuple[list[Result], bool]: ...

def load(file: StrPath, options: dict[str, object]) -> Model: ...
def tactics() -> list[str]: ...
def command(script: StrPath, library: StrPath, arguments: list[str]) -> NoReturn: ...
