//! The forms of properties, the mistakes in them, and properties files.

use property::{Counted, Formula, Measure, Path, Property, Question, Until, Window, parse, parse_file};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

fn text<B>(path: &Path<Formula, B>) -> &str {
    &path.as_state().unwrap().text
}

/// The structure of a property, on one line.
fn shape(property: &Property) -> String {
    let question = match &property.question {
        Question::Value => "Value".to_owned(),
        Question::Optimum(optimum) => format!("{optimum:?}"),
        Question::Threshold(_, comparison, bound) => format!("{comparison:?} {bound}"),
    };
    let measure = match &property.measure {
        Measure::Probability(Path::AtEnd(e)) => format!("P at-end({})", e.text),
        Measure::Probability(Path::Eventually(windows, e)) => match &windows[..] {
            [Window { to: Some(to), counted: Counted::Reward(name), .. }] => {
                format!("P F({}) by {} {name:?}", text(e), to.at)
            }
            _ => format!("P F({})", text(e)),
        },
        Measure::Probability(Path::Always(_, e)) => format!("P G({})", text(e)),
        Measure::Probability(Path::Binary(a, _, _, b)) => format!("P ({})U({})", text(a), text(b)),
        Measure::Reward { name, until: Until::End } => format!("R {name:?} end"),
        Measure::Reward { name, until: Until::Reached(e) } => format!("R {name:?} F({})", e.text),
        Measure::Reward { name, until: Until::Forever } => format!("R {name:?} C"),
        Measure::FinalValue(e) => format!("E({})", e.text),
        other => panic!("{other:?} is for models"),
    };
    format!("{question}: {measure}")
}

#[test]
fn every_form_parses() {
    for (text, expected) in [
        ("Pmax fail", "Max: P at-end(fail)"),
        ("  p MIN a[1] == ']' ;", "Min: P at-end(a[1] == ']')"),
        ("Pmax -x < 0", "Max: P at-end(-x < 0)"),
        ("P<=0.2 fail", "AtMost 1/5: P at-end(fail)"),
        ("P<1/3(x)", "Below 1/3: P at-end((x))"),
        ("P>=1e-3 [ G !\"ub\" ]", "AtLeast 1/1000: P G(!\"ub\")"),
        ("P>.5 [a U b]", "Above 1/2: P (a)U(b)"),
        ("P=? [ F s=1 ]", "Value: P F(s=1)"),
        ("Pmin=?[F\"end\"&&(ok)]", "Min: P F(\"end\"&&(ok))"),
        (" Pmax = ?\t[F   f::n  ==1 ] ", "Max: P F(f::n  ==1)"),
        ("Pmin=? [ F<=5 @done ]", "Min: P F(@done) by 5 Default"),
        ("Pmin=? [ F{\"cost\"}<=2.5 ok ]", "Min: P F(ok) by 5/2 Named(\"cost\")"),
        ("Emax sent + 1", "Max: E(sent + 1)"),
        ("Rmin", "Min: R Default end"),
        ("r{\"energy\"}MAX", "Max: R Named(\"energy\") end"),
        ("R<=5", "AtMost 5: R Default end"),
        ("R{\"a\"}>2E1 [ F x ]", "Above 20: R Named(\"a\") F(x)"),
        ("Rmax=? [ C ]", "Max: R Default C"),
    ] {
        assert_eq!(shape(&parse(text).unwrap()), expected, "{text}");
    }
}

#[test]
fn variables_may_be_named_like_operators() {
    for (path, expected) in [
        ("F U", "F(U)"),
        ("F U - 1 == 0", "F(U - 1 == 0)"),
        ("F<=2 u - 1", "F(u - 1) by 2 Default"),
        ("F U G", "(F)U(G)"),
        ("G > 1 U -F < 0", "(G > 1)U(-F < 0)"),
        ("G p->U + 1", "G(p->U + 1)"),
        ("F x == 1U + y", "F(x == 1U + y)"),
        ("U U U", "(U)U(U)"),
    ] {
        assert_eq!(shape(&parse(&format!("Pmax=? [ {path} ]")).unwrap()), format!("Max: P {expected}"));
    }
}

/// A path, with each operator before its operands.
fn nesting<B>(path: &Path<Formula, B>) -> String {
    match path {
        Path::State(formula) | Path::AtEnd(formula) => format!("<{}>", formula.text),
        Path::Not(inner) => format!("!{}", nesting(inner)),
        Path::Next(inner) => format!("X{}", nesting(inner)),
        Path::Eventually(_, inner) => format!("F{}", nesting(inner)),
        Path::Always(_, inner) => format!("G{}", nesting(inner)),
        Path::Logic(logic, all) => format!("{logic:?}({})", all.iter().map(nesting).collect::<String>()),
        Path::Binary(left, connective, _, right) => {
            format!("{connective:?}({}{})", nesting(left), nesting(right))
        }
    }
}

#[test]
fn a_nested_path_keeps_each_c_expression_whole() {
    for (path, expected) in [
        ("G F(x & 1)", "GF<(x & 1)>"),
        ("G (p && p->F => F \"end\")", "GImplies(<p && p->F>F<\"end\">)"),
        ("G (@a => (!@b U @c))", "GImplies(<@a>Until(<!@b><@c>))"),
        ("x & 1 || y && F G == R", "Or(<x & 1>And(<y>F<G == R>))"),
        ("!F a W (b R X c)", "WeakUntil(!F<a>Release(<b>X<c>))"),
        ("G F(x, y) > f(r)", "G<F(x, y) > f(r)>"),
        ("(F a) <=> b", "Iff(F<a><b>)"),
    ] {
        let Measure::Probability(found) = parse(&format!("Pmax=? [ {path} ]")).unwrap().measure else {
            panic!()
        };
        assert_eq!(nesting(&found), expected, "{path}");
    }
}

#[test]
fn mistakes_are_located() {
    for (text, underlined, message) in [
        ("", "", "expected a property"),
        ("Pmx fail", "Pmx", "expected a property, found `Pmx`"),
        ("Pmax", "", "expected an expression"),
        ("P fail", "fail", "expected `min`, `max` or a comparison"),
        ("Pmax F fail", "F", "expected an expression"),
        ("Pmax [ F x ]", "[", "expected `=?`"),
        ("Pmax=? fail", "fail", "expected `[`"),
        ("Pmax=? [ fail ]", "fail", "expected a path"),
        ("Pmax=? [ F ]", "", "expected an expression"),
        ("Pmax=? [ F (a == 2 ]", "(", "unclosed `(`"),
        ("Pmax=? [ F x ] y", "y", "expected the end"),
        ("Pmax=? [ F<5 x ]", "<", "expected `<=`"),
        ("Pmax=? [ G<=5 x ]", "<=", "a bound is not supported"),
        ("Pmax x)", ")", "unmatched `)`"),
        ("Pmax \"end", "\"", "unclosed quotation"),
        ("Pmax<=0.5 x", "<=", "a threshold takes no"),
        ("P<=3/2 x", "3/2", "a probability is at most 1"),
        ("P<=-1 x", "-", "expected a number"),
        ("P<=1/0 x", "0", "division by zero"),
        ("P<=1e-999999999999 x", "1e-999999999999", "the exponent is out of range"),
        ("R{energy}max", "energy", "expected a name in double quotes"),
        ("Rmax done", "done", "expected the end"),
        ("Rmax=? [ G x ]", "G", "expected `F` or `C`"),
        ("E<=3 x", "<=", "expected `min` or `max`"),
        ("Pmax a; Pmax b", "Pmax", "expected one property"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.message.starts_with(message), "{text}: {error}");
        assert_eq!(&text[error.place.unwrap()], underlined, "{text}");
    }
}

#[test]
fn a_file_holds_names_comments_and_any_line_ends() {
    let file = "\u{feff}// it's a comment\r\n\"a; b\": Pmax x; Rmin\r\"second\":\n  Pmin=? [ F x // why\n && y ]\n\n;";
    let properties = parse_file(file).unwrap();
    let listed: Vec<_> = properties.iter().map(|p| (p.name.as_deref(), p.text.as_str())).collect();
    assert_eq!(listed, [(Some("a; b"), "Pmax x"), (None, "Rmin"), (Some("second"), "Pmin=? [ F x && y ]")]);

    let Measure::Probability(Path::Eventually(_, formula)) = &properties[2].measure else { panic!() };
    let formula = formula.as_state().unwrap();
    assert_eq!(&file[formula.span.clone()], "x // why\n && y");
    assert_eq!(formula.text, "x         && y");
}

#[test]
fn any_text_gives_a_property_or_a_span_inside_it() {
    let pieces = [
        "Pmax", "Pmax=? [", "P", "R", "E", "min", "=", "?", "[", "]", "]", "(", ")", "{", "}", "F", "G", "U",
        "C", "<=", ">", "0.5", "1e", "/", "\"a\"", "\"", "'", "\\", ":", ";", " ", " ", "\n", "//", "/*",
        "é", "→", "x", "=>", "&&", "!", " W ", " X ",
    ];
    let mut random = SmallRng::seed_from_u64(1);
    for _ in 0..200_000 {
        let text: String =
            (0..random.random_range(0..9)).map(|_| *pieces.choose(&mut random).unwrap()).collect();
        for error in [parse(&text).err(), parse_file(&text).err()].into_iter().flatten() {
            assert!(text.get(error.place.unwrap()).is_some(), "{text:?}");
        }
    }
}
