//! Where a program's path has its temporal operators. Their letters may also be names in C, so an operator is a letter
//! that stands where no name could.

use crate::operator::{Parser, PathOf};
use crate::path::{ends_operand, is_unary_letter};
use crate::{Connective, Error, Kind, Language, Path, Token};

impl<L: Language> Parser<'_, '_, L> {
    /// Whether the path has no operator but a leading `F` or `G`, or just one `U`.
    pub(crate) fn is_simple(&self) -> bool {
        let all = self.tokens.rest();
        let operators: Vec<_> = (0..all.len()).filter(|&at| is_operator_at(all, at)).collect();
        match operators[..] {
            [] => true,
            [0] => !all[0].is("X"),
            [at] => is_until(all, at),
            _ => false,
        }
    }

    /// simple = formula "U" formula | "F" deadline formula | "G" formula
    pub(crate) fn simple_path(mut self) -> Result<PathOf<L>, Error> {
        let state = |formula| Box::new(Path::State(formula));
        let all = self.tokens.rest();
        if let Some(at) = (1..all.len()).find(|&at| is_until(all, at)) {
            let left = self.language.formula(self.tokens.split_off(at))?;
            self.tokens.take(1);
            self.refuse_bound()?;
            Ok(Path::Binary(state(left), Connective::Until, Vec::new(), state(self.formula()?)))
        } else if self.tokens.eat("F") {
            Ok(Path::Eventually(self.deadline()?, state(self.formula()?)))
        } else if self.tokens.eat("G") {
            self.refuse_bound()?;
            Ok(Path::Always(Vec::new(), state(self.formula()?)))
        } else {
            let hint = "a path is `F E`, `F<=k E`, `G E` or `E1 U E2`, or nests them as in `G (E1 => F E2)`";
            Err(self.tokens.expected("a path").hint(hint))
        }
    }
}

/// C has no `=>` or `<=>`, so they join paths even where those are state formulas.
pub(crate) fn is_operator_at(all: &[Token], at: usize) -> bool {
    is_unary_at(all, at) || is_connective_at(all, at) || matches!(all[at].text, "=>" | "<=>")
}

/// Whether an operand starts here that could not follow a name.
fn starts_operand(rest: &[Token]) -> bool {
    rest.first().is_some_and(|it| it.kind != Kind::Symbol || matches!(it.text, "(" | "!" | "~" | "@"))
}

/// A macro with several arguments, as in `F(x, y)`, is no operator.
pub(crate) fn is_unary_at(all: &[Token], at: usize) -> bool {
    let Some([letter, later @ ..]) = all.get(at..) else { return false };
    let is_name = at > 0 && matches!(all[at - 1].text, "." | "->" | "::" | "@" | "<=");
    match later {
        _ if is_name || !is_unary_letter(letter) => false,
        [open, inside @ ..] if open.is("(") => {
            let mut inside = inside.iter().take_while(|it| it.depth > open.depth);
            !inside.any(|it| it.is(",") && it.depth == open.depth + 1)
        }
        [next, rest @ ..] if matches!(next.text, "U" | "W" | "R") => !starts_operand(rest),
        [at_most, bound, rest @ ..] if at_most.is("<=") => bound.kind != Kind::Symbol && starts_operand(rest),
        [brace, ..] if brace.is("{") => true,
        _ => starts_operand(later),
    }
}

pub(crate) fn is_connective_at(all: &[Token], at: usize) -> bool {
    matches!(all[at].text, "U" | "W" | "R")
        && at > 0
        && ends_operand(&all[at - 1])
        && !is_unary_at(all, at - 1)
        && starts_operand(&all[at + 1..])
}

/// The one `U` of a simple path may also come before a sign or a `*`.
fn is_until(path: &[Token], at: usize) -> bool {
    let Some([last, token, next]) = path.get(at - 1..at + 2) else { return false };
    // After a leading `F` or `G`, or its bound, the sign of `U - 1` is no prefix.
    let bounded = path[1].is("<=") && at == 3;
    let may_start_formula = (path[0].is("F") || path[0].is("G")) && (at == 1 || bounded);
    let prefixes = if may_start_formula { "(!~@" } else { "(!~@-+*" };
    let before_operand = next.kind != Kind::Symbol || (next.text.len() == 1 && prefixes.contains(next.text));
    token.is("U") && token.depth == 1 && ends_operand(last) && before_operand
}
