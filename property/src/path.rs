//! Paths. The tokens are split at their loosest operator, until a part has no temporal operator. That part is a state
//! formula, and goes to the [`Language`] whole.
//!
//! From the loosest, the operators are `U`, `W` and `R`; `X`, `F` and `G`; `=>`; `<=>`; `|`; `&`; and `!`. So `F a & b`
//! is `F (a & b)`, and `F a U b` is `(F a) U b`, as in PRISM and in Storm.

use crate::operator::{Parser, PathOf};
use crate::{Connective, Dialect, Error, Kind, Language, Logic, Path, Token, program_path};

/// The deepest nesting. A program's properties are read on the caller's stack, which may be small.
const MOST_DEPTH: usize = 10_000;
const MOST_DEPTH_OF_PROGRAM: usize = 100;

/// From the loosest. Just C has `||` and `&&` as tokens.
const LOGIC: [(&str, Logic); 6] = [
    ("=>", Logic::Implies),
    ("<=>", Logic::Iff),
    ("||", Logic::Or),
    ("&&", Logic::And),
    ("|", Logic::Or),
    ("&", Logic::And),
];

impl<L: Language> Parser<'_, '_, L> {
    /// Reads all that is left: path = unary [("U" | "W" | "R") windows unary]
    pub(crate) fn path(self) -> Result<PathOf<L>, Error> {
        if !Self::IS_MODEL && self.is_simple() { self.simple_path() } else { self.nested_path() }
    }

    fn nested_path(mut self) -> Result<PathOf<L>, Error> {
        let Some((at, connective)) = self.connective() else { return self.unary() };
        let left = self.tokens.split_off(at);
        let left = self.inner(left).unary()?;
        self.tokens.take(1);
        let windows = self.windows()?;
        if let Some((at, _)) = self.connective() {
            return Err(Error::new(
                "it is unclear which operator applies first",
                self.tokens.rest()[at].span.clone(),
            )
            .hint("use brackets, as in `a U (b U c)`"));
        }
        Ok(Path::Binary(left.into(), connective, windows, self.inner(self.tokens).unary()?.into()))
    }

    /// The first `U`, `W` or `R` outside brackets, with its place among the tokens. The bounds on each `F` and `G` are
    /// stepped over, since what follows one starts an operand, as the `R` does in `F<=3 R>1 [ C ]`.
    fn connective(&self) -> Option<(usize, Connective)> {
        let (all, mut ahead) = (self.tokens.rest(), self.inner(self.tokens));
        while let Some(token) = ahead.tokens.rest().first() {
            let (at, is_outer) = (all.len() - ahead.tokens.rest().len(), token.depth == all[0].depth);
            ahead.tokens.take(1);
            if let Some(connective) = connective_at(all, at).filter(|_| is_outer) {
                return Some((at, connective));
            } else if is_outer && is_unary_at(all, at) && !token.is("X") && ahead.windows().is_ok() {
                ahead.tokens.eat("R");
            }
        }
        None
    }

    /// unary = "X" unary | ("F" | "G") windows unary | logic
    fn unary(mut self) -> Result<PathOf<L>, Error> {
        let most = if Self::IS_MODEL { MOST_DEPTH } else { MOST_DEPTH_OF_PROGRAM };
        if self.depth > most {
            return Err(Error::new(format!("this nests more than {most} deep"), self.tokens.here()));
        }
        // At the start of a whole path the letters are keywords, so that a missing operand is reported as that.
        let is_keyword =
            Self::IS_MODEL && self.depth <= 1 && self.tokens.rest().first().is_some_and(is_unary_letter);
        if !is_keyword && !is_unary_at(self.tokens.rest(), 0) {
            return self.logic(0);
        }
        let letter = self.tokens.take(1)[0].text;
        let windows = if letter == "X" { Vec::new() } else { self.windows()? };
        let operand = self.inner(self.tokens).unary()?.into();
        Ok(match letter {
            "X" => Path::Next(operand),
            "F" => Path::Eventually(windows, operand),
            _ => Path::Always(windows, operand),
        })
    }

    /// A path whose loosest operator is at least at this `level` of [`LOGIC`].
    fn logic(mut self, level: usize) -> Result<PathOf<L>, Error> {
        let all = self.tokens.rest();
        if !has_temporal(all) {
            return self.formula().map(Path::State);
        }
        // An `X`, `F` or `G` takes all that follows it.
        let outer = (0..all.len()).filter(|&at| all[at].depth == all[0].depth);
        let outer = outer.take_while(|&at| !is_unary_at(all, at));
        if let Some(at) = outer.clone().find(|&at| all[at].is("?") && at > 0 && !all[at - 1].is("=")) {
            return Err(Error::new("a path cannot be an operand of `? :`", all[at].span.clone()));
        }
        let Some(&(symbol, logic)) = LOGIC.get(level) else { return self.operand() };
        let mut cuts: Vec<_> = outer.filter(|&at| all[at].is(symbol)).collect();
        match logic {
            _ if cuts.is_empty() => return self.logic(level + 1),
            Logic::Implies => cuts.truncate(1),
            Logic::Iff => _ = cuts.drain(..cuts.len() - 1),
            // State formulas that are neighbours stay one, so that the first can guard the second, as in `x>0 & 1/x<1`.
            Logic::And | Logic::Or => {
                let starts = [0].into_iter().chain(cuts.iter().map(|at| at + 1));
                let parts = starts.zip(cuts.iter().copied().chain([all.len()]));
                let is_path: Vec<_> = parts.map(|(start, end)| has_temporal(&all[start..end])).collect();
                let mut pairs = is_path.windows(2);
                cuts.retain(|_| pairs.next().is_some_and(|pair| pair.contains(&true)));
            }
        }
        let (mut operands, mut done) = (Vec::new(), 0);
        for cut in cuts {
            let operand = self.tokens.split_off(cut - done);
            operands.push(self.inner(operand).unary()?);
            self.tokens.take(1);
            if Self::IS_MODEL && self.tokens.at(symbol) {
                return Err(Error::new(
                    format!("the PRISM language has no `{symbol}{symbol}` here"),
                    self.tokens.here(),
                )
                .hint(format!("write `{symbol}`")));
            }
            done = cut + 1;
        }
        operands.push(self.inner(self.tokens).unary()?);
        Ok(Path::Logic(logic, operands))
    }

    /// operand = "!" unary | "(" path ")"
    fn operand(mut self) -> Result<PathOf<L>, Error> {
        if self.tokens.eat("!") {
            return Ok(Path::Not(self.inner(self.tokens).unary()?.into()));
        }
        let hint = "a path is an operand only of `X`, `F`, `G`, `U`, `W`, `R`, `!`, `&`, `|`, `=>` and `<=>`";
        let start = self.tokens;
        let inside = self.tokens.brackets("(").map_err(|_| start.expected("a path").hint(hint))?;
        self.tokens.finish("path").map_err(|error| error.hint(hint))?;
        self.inner(inside).nested_path()
    }
}

/// Whether the tokens have a temporal operator that belongs to no `P` or the like among them.
pub(crate) fn has_temporal(all: &[Token]) -> bool {
    let mut at = 0;
    while let Some(token) = all.get(at) {
        let is_operator = match token.dialect {
            Dialect::C => program_path::is_operator_at(all, at),
            Dialect::Prism => is_unary_at(all, at) || connective_at(all, at).is_some(),
        };
        if is_operator {
            return true;
        }
        at += 1;
        if token.is("[") || token.is("{") {
            at += all[at..].iter().take_while(|it| it.depth > token.depth).count();
        }
    }
    false
}

pub(crate) fn is_unary_letter(token: &Token) -> bool {
    matches!(token.text, "X" | "F" | "G")
}

pub(crate) fn ends_operand(token: &Token) -> bool {
    token.kind != Kind::Symbol || token.is(")") || token.is("]")
}

pub(crate) fn starts_operand(token: &Token) -> bool {
    (token.kind != Kind::Symbol && !token.is("U") && !token.is("W")) || token.is("(") || token.is("!")
}

/// A variable may be named `X`, `F` or `G` too, but no operand follows it. In `F<3 done`, an operand follows the bound.
fn is_unary_at(all: &[Token], at: usize) -> bool {
    let Some([letter, later @ ..]) = all.get(at..) else { return false };
    if letter.dialect == Dialect::C {
        return program_path::is_unary_at(all, at);
    }
    let Some(next) = later.first().filter(|_| is_unary_letter(letter)) else { return false };
    if starts_operand(next)
        || next.is("[")
        || next.is("{")
        || (next.is("^") && later.get(1).is_some_and(|it| it.is("{")))
    {
        return true;
    } else if letter.is("X") || !matches!(next.text, "<" | "<=" | ">=" | ">" | "=") {
        return false;
    }
    let level = later.iter().take_while(|it| it.depth >= letter.depth).filter(|it| it.depth == letter.depth);
    let clause = level.take_while(|it| !matches!(it.text, "&" | "|" | "=>" | "<=>" | "?" | "U" | "W"));
    let is_function = |token: &Token| {
        matches!(token.text, "min" | "max" | "floor" | "ceil" | "round" | "pow" | "mod" | "log")
    };
    clause
        .clone()
        .zip(clause.skip(1))
        .any(|(last, next)| ends_operand(last) && !is_function(last) && starts_operand(next))
}

/// A connective stands between two operands. So an `R` that follows no operand is the reward operator.
fn connective_at(all: &[Token], at: usize) -> Option<Connective> {
    let connective = match all[at].text {
        "U" => Connective::Until,
        "W" => Connective::WeakUntil,
        "R" => Connective::Release,
        _ => return None,
    };
    let last = all.get(at.checked_sub(1)?)?;
    let is_connective = match last.dialect {
        Dialect::C => program_path::is_connective_at(all, at),
        Dialect::Prism => ends_operand(last) && !is_unary_at(all, at - 1),
    };
    is_connective.then_some(connective)
}
