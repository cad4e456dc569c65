"""Loading, checking and sweeping, and what they give or raise."""

import math
import pickle
from fractions import Fraction
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pandas as pd
import pytest
import qprover
from support import EXAMPLES, GUESS, MODELS, write

COIN = "bool heads; int main(void) { heads = coin(P); }"


def test_a_result_has_its_runs_warnings_and_assumptions(tmp_path: Path) -> None:
    text = "#include <stdlib.h>\nint ask(void); bool fail;\nint main(void) {\n"
    text += "if (coin(0.25)) abort();\nfail = ask() && coin(0.5); }"
    file = write(tmp_path / "main.c", text)
    result = qprover.load(file).check("Pmax fail", exact=True, explain=1)
    assert (result.status, result.reason, result.exact) == ("converged", None, Fraction(3, 8))
    assert [(it.file, it.line) for it in result.warnings] == [(str(file), 4)]
    assert any("ask" in it.message for it in result.assumptions)
    assert [(it.kind, it.line) for it in result.unfinished] == [("abort", 4)]
    assert result.runs[0].probability == pytest.approx(3 / 8)
    assert result.runs[0].steps[-1] == qprover.Step(str(file), 5, True, "coin(0.5)", "true")
    assert result.runs[0].repeats is None
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_run_that_never_ends_says_how_many_steps_repeat(tmp_path: Path) -> None:
    text = "bool done; int main(void) { if (coin(0.25)) while (ndet(2) && ndet(3) == 2) {} done = 1; }"
    [run] = qprover.load(write(tmp_path / "main.c", text)).check("P>=1 [ F done ]", explain=1).runs
    assert [step.outcome for step in run.steps] == ["true", "1", "2"]
    assert run.repeats == 2


def test_exact_values_may_be_infinite_or_long(tmp_path: Path) -> None:
    text = "bool won; int main(void) { for (int i = 0; i < 50; i++) if (!coin(1e-100)) return 0; won = 1; }"
    model = qprover.load(write(tmp_path / "main.c", text))
    assert model.check("Rmax=? [ F won ]", exact=True).exact == math.inf
    tiny = model.check("Pmax won", exact=True)
    assert tiny.exact == Fraction(1, 10**5000)
    assert str(tiny).endswith("exactly 1/1" + "0" * 5000)


@pytest.mark.parametrize("value", [0.1, 1e-7, Fraction(1, 3), "1.0 / 3", 1])
def test_a_number_means_the_same_in_c_and_in_a_model(tmp_path: Path, value: Fraction | float | str) -> None:
    expected = Fraction(str(value).replace("1.0 / ", "1/"))
    program = qprover.load(write(tmp_path / "main.c", COIN), defines={"P": value})
    assert program.check("Pmax heads", exact=True).exact == expected
    text = "dtmc const double Q; module m x : [0..2]; [] x=0 -> Q : (x'=1) + 1-Q : (x'=2); endmodule"
    model = qprover.load(write(tmp_path / "coin.pm", text), constants={"Q": value})
    assert model.check("P=? [ F x=1 ]", exact=True).exact == expected


def test_the_options_of_load_reach_the_program(tmp_path: Path) -> None:
    (tmp_path / "include").mkdir()
    write(tmp_path / "include/a.h", "#define A 10")
    text = """#include <stdlib.h>
        #include "a.h"
        int n;
        int main(int argc, char **argv) {
            n = A + B + C + sizeof(long) + atoi(argv[1]) + atoi(getenv("E"));
        }"""
    model = qprover.load(
        write(tmp_path / "main.c", text),
        include_dirs=tmp_path / "include",
        includes=[write(tmp_path / "b.h", "#define B 20")],
        defines={"C": True},
        target="arm-none-eabi",
        args=["100"],
        env={"E": "1000"},
    )
    assert model.check("Emax n", exact=True).exact == 1135


def test_rows_make_a_data_frame() -> None:
    model = qprover.load(MODELS / "nand.pm", constants={"WIRES": 1, "UNITS": 7})
    rows = model.sweep('P=? [ F "done" & high = 0 ]', {"UNITS": range(2), "FAULT": [0.1, 0.0]}, jobs=2)
    frame = pd.DataFrame(rows)
    assert list(zip(frame.UNITS, frame.FAULT, strict=True)) == [(0, 0.1), (0, 0.0), (1, 0.1), (1, 0.0)]
    assert list(frame.lower) == pytest.approx([0.748, 0.81, 0.65872, 0.81])
    assert (frame.FAULT.dtype.kind, frame.upper.dtype.kind, set(frame.status)) == ("f", "f", {"converged"})
    assert model.sweep("P=? [ F high = 0 ]", {"FAULT": frame.FAULT.to_numpy()[:1]})[0]["FAULT"] == 0.1


def test_a_constant_does_not_hide_a_column(tmp_path: Path) -> None:
    model = qprover.load(write(tmp_path / "main.c", COIN), defines={"P": "1 - upper"})
    (row,) = model.sweep("Pmax heads", {"upper": [0.25]})
    assert (row["const upper"], row["upper"]) == (0.25, 0.75)


def test_an_error_has_its_file_and_line(tmp_path: Path) -> None:
    for name, text in [("main.c", "int x;\nint main(void) { int ; = }"), ("m.pm", "dtmc\nmodule ;")]:
        file = write(tmp_path / name, text)
        with pytest.raises(qprover.Error, match=f"{name}:2") as caught:
            qprover.load(file)
        error = pickle.loads(pickle.dumps(caught.value))
        assert (error.file, error.line) == (str(file), 2)


@pytest.mark.parametrize("file", ["missing.c", "README.md", "ping.props", "a\0b.c", ""])
def test_a_bad_file_is_an_error(file: str) -> None:
    with pytest.raises(qprover.Error):
        qprover.load(EXAMPLES / file)


@pytest.mark.parametrize(
    ("property", "options", "kind", "words"),
    [
        ("Pmax fial", {}, qprover.Error, "fail"),
        ("", {}, qprover.Error, "propert"),
        ("Pmax fail; Pmin fail", {}, qprover.Error, "propert"),
        ("Pmax fail", {"timeout": -1}, qprover.Error, "timeout"),
        ("Pmax fail", {"timeout": math.nan}, qprover.Error, "timeout"),
        ("Pmax fail", {"epsilon": -1}, qprover.Error, "epsilon"),
        ("Pmax fail", {"memory_limit": -1}, qprover.Error, "memory_limit"),
        ("Pmax fail", {"explain": 2**63}, qprover.Error, "at most 100"),
        ("Pmax fail", {"engine": "fast"}, qprover.Error, "symbolic"),
        ("Pmax fail", {"without": "interval"}, qprover.Error, "intervals"),
        ("Pmax fail", {"predicates": ["nobody > 0"]}, qprover.Error, "nobody"),
        ("Pmax fail", {"timeout": "1"}, TypeError, "timeout"),
        ("Pmax fail", {"on_round": 1}, TypeError, "on_round"),
        ("Pmax fail", {"time_out": None}, TypeError, "time_out"),
    ],
)
def test_a_bad_call_is_named(property: str, options: Any, kind: type[Exception], words: str) -> None:
    with pytest.raises(kind, match=words):
        qprover.load(EXAMPLES / "messages.c").check(property, **options)


def test_check_takes_one_property() -> None:
    model = qprover.load(MODELS / "nand.pm", constants={"WIRES": 1, "UNITS": 0, "FAULT": 0})
    with pytest.raises(qprover.Error, match="check_all"):
        model.check("P=? [ F high = 0 ]; P=? [ F high = 1 ]")


def test_a_bad_sweep_is_named() -> None:
    model = qprover.load(EXAMPLES / "backoff.c")
    with pytest.raises(qprover.Error, match="TRIES"):
        model.sweep("Pmin delivered", {"TRIES": []})
    with pytest.raises(TypeError, match="TRIES"):
        model.sweep("Pmin delivered", {"TRIES": "1:3"})


def test_jupyter_gets_the_chart_and_the_users_text_as_text(tmp_path: Path) -> None:
    file = write(tmp_path / "<img src=x>.c", "int ask(void);\n" + GUESS.replace("won = true", "won = ask()"))
    properties = write(tmp_path / "main.props", '"<script>&amp;": Pmax won && a<b')
    (result,) = qprover.load(file).check_all(files=properties)
    page = ElementTree.fromstring(result._repr_html_())
    tags = {element.tag.rpartition("}")[2] for element in page.iter()}
    assert {"svg", "polyline"} <= tags and not tags & {"script", "img"}
    text = "".join(page.itertext())
    assert "<script>&amp;: converged, in [0.25, 0.25]" in text and "<img src=x>.c" in text
