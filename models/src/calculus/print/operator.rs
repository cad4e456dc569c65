//! Operators and their paths, in PRISM's property language.

use property::{
    Comparison, Connective, Counted, Limit, Logic, Measure, Operator, Optimum, Path, Question, RewardName,
    Until, Window,
};

use super::{Printer, Sort, Text};
use crate::prism::ast::Term;

impl<'a> Printer<'a> {
    pub(super) fn operator(&mut self, operator: &'a Operator<Term, Term>) -> Text {
        let Operator { measure, question, selectors } = operator;
        let (head, inside) = match measure {
            Measure::Conditional(path, condition) => {
                ("P".to_owned(), format!("{} || {}", self.path(path)?, self.path(condition)?))
            }
            Measure::Probability(path) => ("P".to_owned(), self.path(path)?),
            Measure::SteadyState(formula) => ("S".to_owned(), self.term(formula)?),
            Measure::Reward { name: RewardName::Time, until } => ("T".to_owned(), self.until(until)?),
            Measure::Reward { name, until } => (format!("R{}", self.reward_name(name)?), self.until(until)?),
            Measure::FinalValue(_) => unreachable!("just programs have `E`"),
        };
        let word = |optimum| if optimum == Optimum::Min { "min" } else { "max" };
        let question = match question {
            Question::Value => "=?".to_owned(),
            Question::Optimum(optimum) => format!("{}=?", word(*optimum)),
            Question::Threshold(optimum, comparison, bound) => {
                let optimum = if *optimum == comparison.worst_case() { "" } else { word(*optimum) };
                let symbol = match comparison {
                    Comparison::Below => "<",
                    Comparison::AtMost => "<=",
                    Comparison::AtLeast => ">=",
                    Comparison::Above => ">",
                };
                format!("{optimum}{symbol}{}", self.operand(bound)?)
            }
        };
        let selectors = self.each(selectors, "", |own, term| match term.as_name() {
            Some(fold @ ("min" | "max")) => Ok(format!("{{{fold}}}")),
            _ => Ok(format!("{{{}}}", own.term(term)?)),
        })?;
        Ok(format!("{head}{question} [ {inside}{selectors} ]"))
    }

    fn reward_name(&mut self, name: &'a RewardName<Term>) -> Text {
        Ok(match name {
            RewardName::Default | RewardName::Time => String::new(),
            RewardName::Named(name) => format!("{{{}}}", self.quoted(Sort::Reward, name)),
            RewardName::Numbered(number) => format!("{{{}}}", self.term(number)?),
        })
    }

    pub(super) fn path(&mut self, path: &'a Path<Term, Term>) -> Text {
        let (before, windows, last) = match path {
            Path::State(formula) => return self.operand(formula),
            Path::Not(inner) => return Ok(format!("!{}", self.part(inner)?)),
            Path::Logic(logic, parts) => {
                let symbol = match logic {
                    Logic::And => " & ",
                    Logic::Or => " | ",
                    Logic::Implies => " => ",
                    Logic::Iff => " <=> ",
                };
                return self.each(parts, symbol, Self::part);
            }
            Path::Next(next) => return Ok(format!("X {}", self.part(next)?)),
            Path::Eventually(windows, goal) => ("F".to_owned(), windows, goal),
            Path::Always(windows, safe) => ("G".to_owned(), windows, safe),
            Path::Binary(left, connective, windows, right) => {
                let letter = match connective {
                    Connective::Until => 'U',
                    Connective::WeakUntil => 'W',
                    Connective::Release => 'R',
                };
                (format!("{} {letter}", self.part(left)?), windows, right)
            }
            Path::AtEnd(_) => unreachable!("just programs have the short forms"),
        };
        let bounds = match &windows[..] {
            [] | [Window { counted: Counted::Time, .. }] => self.each(windows, "", Self::range)?,
            _ => format!("^{{{}}}", self.each(windows, ",", Self::window)?),
        };
        Ok(format!("{before}{bounds} {}", self.part(last)?))
    }

    /// In brackets, unless it is a state formula.
    fn part(&mut self, path: &'a Path<Term, Term>) -> Text {
        self.path(path).map(|text| if path.as_state().is_some() { text } else { format!("({text})") })
    }

    fn window(&mut self, window: &'a Window<Term>) -> Text {
        let counted = match &window.counted {
            Counted::Time => "time".to_owned(),
            Counted::Steps => "steps".to_owned(),
            Counted::Reward(name) => format!("rew{}", self.reward_name(name)?),
        };
        Ok(counted + &self.range(window)?)
    }

    fn range(&mut self, window: &'a Window<Term>) -> Text {
        let (symbol, Limit { at, strict }) = match (&window.from, &window.to) {
            (None, None) => return Ok(String::new()),
            (Some(from), Some(to)) => {
                return Ok(format!("[{}, {}]", self.term(&from.at)?, self.term(&to.at)?));
            }
            (Some(from), None) => ('>', from),
            (None, Some(to)) => ('<', to),
        };
        Ok(format!("{symbol}{}{}", if *strict { "" } else { "=" }, self.operand(at)?))
    }

    fn until(&mut self, until: &'a Until<Term, Term>) -> Text {
        Ok(match until {
            Until::Reached(goal) => format!("F {}", self.operand(goal)?),
            Until::Satisfied(path) => self.path(path)?,
            Until::Forever => "C".to_owned(),
            Until::Time(time) => format!("C<={}", self.operand(time)?),
            Until::Instant(time) => format!("I={}", self.operand(time)?),
            Until::LongRun => "S".to_owned(),
            Until::End => unreachable!("just programs have the short forms"),
        })
    }
}
