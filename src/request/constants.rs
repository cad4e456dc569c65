//! Constants: named values, and sweeps over them in exact decimal arithmetic.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;
use std::sync::Arc;

use dashu::base::{Sign, UnsignedAbs};
use dashu::rational::RBig;

use diagnostics::Diagnostic;

/// The most settings in one run. Each has the program read again.
const MOST_SETTINGS: usize = 10_000;

/// No double has more decimal places that matter.
const MOST_PLACES: usize = 350;

/// Names, each with the values that it takes, and the text of `--const` that says so.
#[derive(Clone, Debug)]
pub(crate) struct Constants(Vec<(String, Vec<String>)>, String);

impl Constants {
    /// One constant, which takes each of the `values` as it is written.
    pub(crate) fn listed(name: &str, values: Vec<String>) -> Result<Self, Diagnostic> {
        if !is_name(name) || values.is_empty() || !values.iter().all(|value| is_value(value)) {
            let message =
                format!("the constant `{name}` must have a name as in C, and values of one line each");
            return Err(Diagnostic::plain(message));
        }
        Ok(Self(vec![(name.to_owned(), values)], String::new()))
    }

    /// As it was given.
    pub(crate) fn text(&self) -> &str {
        &self.1
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// Those whose names are wanted.
    pub(crate) fn only(&self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let kept = items(&self.1).zip(&self.0).filter(|(_, (name, _))| is_wanted(name));
        let (texts, constants): (Vec<_>, _) = kept.map(|(text, constant)| (text, constant.clone())).unzip();
        Self(constants, texts.join(","))
    }
}

/// One value for each constant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Setting(Arc<[(String, String)]>);

impl Setting {
    /// Each name, with its value.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.iter().find_map(|(other, value)| (other == name).then_some(value))
    }

    /// As for `cc -D`.
    pub(crate) fn defines(&self) -> impl Iterator<Item = String> {
        self.iter().map(|(name, value)| format!("{name}={value}"))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.defines().collect::<Vec<_>>().join(","))
    }
}

/// Every combination of the constants' values, with the last constant varying fastest. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Sweep(Vec<Setting>);

impl Default for Sweep {
    fn default() -> Self {
        Self(vec![Setting::default()])
    }
}

impl Deref for Sweep {
    type Target = [Setting];

    fn deref(&self) -> &[Setting] {
        &self.0
    }
}

impl Sweep {
    /// The names that are `taken` are set in another way, so no constant may have one.
    pub(crate) fn new<'a>(
        arguments: &'a [Constants],
        taken: impl Iterator<Item = &'a str>,
    ) -> Result<Self, Diagnostic> {
        let mut taken: Vec<_> = taken.collect();
        let mut settings = vec![Setting::default()];
        for (name, values) in arguments.iter().flat_map(|argument| &argument.0) {
            if taken.contains(&name.as_str()) {
                return Err(Diagnostic::plain(format!("the constant `{name}` is set twice"))
                    .hint(format!("set it once; to try several values, sweep as in `--const {name}=1:5`")));
            }
            taken.push(name);
            if settings.len() * values.len() > MOST_SETTINGS {
                return Err(Diagnostic::plain(too_many()));
            }
            let extended = |setting: &Setting, value: &String| {
                Setting([&setting.0[..], &[(name.clone(), value.clone())]].concat().into())
            };
            settings =
                settings.iter().flat_map(|old| values.iter().map(|value| extended(old, value))).collect();
        }
        Ok(Self(settings))
    }

    /// A note that says to which settings a message applies, unless that is all of them.
    pub(crate) fn note_on(&self, indices: &[usize]) -> Option<String> {
        let first = &self[*indices.first()?];
        (indices.len() < self.len()).then(|| match indices.len() - 1 {
            0 => format!("with {first}"),
            more => format!("with {first}, and {more} more of the settings"),
        })
    }
}

impl FromStr for Constants {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self(items(text).map(constant).collect::<Result<_, _>>()?, text.to_owned()))
    }
}

fn items(text: &str) -> impl Iterator<Item = &str> {
    split_outside_brackets(text, ',').into_iter().filter(|item| !item.is_empty())
}

/// constant = name "=" (value | first ":" [step ":"] last)
fn constant(item: &str) -> Result<(String, Vec<String>), String> {
    let (name, value) = item.split_once('=').map_or((item, ""), |(name, value)| (name.trim(), value.trim()));
    if !is_name(name) || !is_value(value) {
        return Err(format!(
            "expected NAME=VALUE, as in `A=1,B=0.5`, `A=1:5` or `A=0:0.1:1`, found `{item}`"
        ));
    }
    let values = match split_outside_brackets(value, ':')[..] {
        [single] => vec![single.to_owned()],
        [first, last] => sweep(first, "1", last)?,
        [first, step, last] => sweep(first, step, last)?,
        _ => return Err(format!("a sweep is FIRST:LAST or FIRST:STEP:LAST, not `{value}`")),
    };
    Ok((name.to_owned(), values))
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_numeric())
        && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
}

fn is_value(text: &str) -> bool {
    !text.is_empty() && !text.contains(['\n', '\r'])
}

/// The trimmed parts between the separators that no bracket or quotation mark encloses.
fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut quote, mut escaped) = (0, None, false);
    let separates = |c| {
        match (c, quote) {
            _ if std::mem::take(&mut escaped) => {}
            ('\\', Some(_)) => escaped = true,
            (_, Some(open)) => quote = quote.filter(|_| c != open),
            ('"' | '\'', None) => quote = Some(c),
            ('(' | '[' | '{', None) => depth += 1,
            (')' | ']' | '}', None) => depth -= 1,
            _ => return c == separator && depth == 0,
        }
        false
    };
    text.split(separates).map(str::trim).collect()
}

/// `first`, `first + step` and so on, as far as `last`. If a part is written as a floating-point number then
/// all values are, so that C does not divide some of them as integers.
fn sweep(first: &str, step: &str, last: &str) -> Result<Vec<String>, String> {
    let is_real = [first, step, last].iter().any(|text| text.contains(['.', 'e', 'E']));
    let (start, stride, end) = (number(first)?, number(step)?, number(last)?);
    if stride.is_zero() {
        return Err("the step of a sweep must not be 0".to_owned());
    }
    let steps = ((end - &start) / &stride).floor();
    if steps.sign() == Sign::Negative {
        return Err(format!("steps of {step} from {first} never get to {last}; a sweep is FIRST:STEP:LAST"));
    }
    let steps = usize::try_from(steps).ok().filter(|&steps| steps < MOST_SETTINGS).ok_or_else(too_many)?;
    (0..=steps).map(|index| literal(&start + &stride * RBig::from(index), is_real)).collect()
}

fn number(text: &str) -> Result<RBig, String> {
    let value = match text.strip_prefix('-') {
        Some(digits) => property::decimal(digits).map(|value| -value),
        None => property::decimal(text.strip_prefix('+').unwrap_or(text)),
    };
    let largest = RBig::from(10).pow(MOST_PLACES as _);
    value.filter(|value| *value < largest && -value < largest).ok_or_else(|| {
        format!("a sweep takes decimal numbers, not `{text}`; put any other value with a `:` in parentheses")
    })
}

/// A decimal fraction, as C writes it.
fn literal(mut value: RBig, is_real: bool) -> Result<String, String> {
    let sign = if value < RBig::ZERO { "-" } else { "" };
    for places in 0..=MOST_PLACES {
        if value.is_int() && places >= usize::from(is_real) {
            let digits = format!("{:0>1$}", value.numerator().unsigned_abs().to_string(), places + 1);
            let (whole, fraction) = digits.split_at(digits.len() - places);
            return Ok(format!("{sign}{whole}{}{fraction}", if is_real { "." } else { "" }));
        }
        value *= RBig::from(10);
    }
    Err(format!("a sweep has at most {MOST_PLACES} decimal places"))
}

fn too_many() -> String {
    format!("a sweep has at most {MOST_SETTINGS} settings")
}

#[cfg(test)]
#[path = "../../tests/mutation/mod.rs"]
mod mutation;

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(text: &str) -> Result<String, String> {
        let all = Sweep::new(&[text.parse()?], ["D"].into_iter()).map_err(|error| error.message)?;
        Ok(all.iter().map(Setting::to_string).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn sweeps_are_exact_and_in_order() {
        for (text, expected) in [
            (" A = 1 , B=0.5,", "A=1,B=0.5"),
            ("A=1:2,B=8:9", "A=1,B=8 A=1,B=9 A=2,B=8 A=2,B=9"),
            ("A=0:0.1:0.3", "A=0.0 A=0.1 A=0.2 A=0.3"),
            ("A=1:2:6", "A=1 A=3 A=5"),
            ("A=0.25:-0.25:-0.25", "A=0.25 A=0.0 A=-0.25"),
            ("A=1e-3:1e-3:2e-3", "A=0.001 A=0.002"),
            ("A=f(1,2),B=(x?1:2),C=\"a\\\",:\"", "A=f(1,2),B=(x?1:2),C=\"a\\\",:\""),
        ] {
            assert_eq!(expand(text).as_deref(), Ok(expected));
        }
    }

    #[test]
    fn mutants_of_constants_are_read_or_refused() {
        let samples =
            ["A=1:3,B=0.5", "P=1e-3:+1e-3:2e-3", "N=2:-0.5:-1,", "F=f(1,2),G=(x?1:2),S=\"a\\\",:\",C=':'"];
        mutation::for_mutants(&samples, |text| expand(&String::from_utf8_lossy(text)).is_ok());
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, cause) in [
            ("A", "NAME=VALUE"),
            ("A=0,5", "found `5`"),
            ("=1", "NAME=VALUE"),
            ("A=5:1", "never get to"),
            ("A=0:0:1", "must not be 0"),
            ("A=1:", "decimal numbers"),
            ("A=1:2:3:4", "FIRST:STEP:LAST"),
            ("A=0:1e-30:1", "at most 10000"),
            ("A=1:200,B=1:200", "at most 10000"),
            ("A=1,A=2", "set twice"),
            ("D=1", "set twice"),
        ] {
            assert!(expand(text).is_err_and(|error| error.contains(cause)), "{text}");
        }
    }
}
