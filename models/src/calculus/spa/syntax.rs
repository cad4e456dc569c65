//! Processes, by recursive descent, with each production above its function.

use property::{Cursor, Error, Language};

use super::{Specification, TAU};
use crate::calculus::processes::{
    self, Definition, Id, Processes, expect_defining, plain_name, refuse_repeats,
};
use crate::calculus::vocabulary::{Arguments, Vocabulary};
use crate::prism::Properties;
use crate::prism::ast::{Name, Term};
use crate::prism::term::{Parser, list};

#[derive(Debug)]
pub(super) enum Process {
    Stop,
    Prefix {
        action: Name,
        rate: Term,
        next: Id,
    },
    Choice(Vec<Id>),
    Guarded(Term, Id),
    Call(Name, Vec<Term>),
    /// Synchronised on these actions.
    Parallel(Id, Vec<Name>, Id),
    Hiding(Vec<Name>, Id),
}

/// An integer from 0 up to a bound.
#[derive(Debug)]
pub(super) struct Parameter {
    pub(super) name: Name,
    pub(super) high: Term,
    /// The name and the bound, as they are written but for spaces.
    pub(super) text: String,
}

struct Reader<'a> {
    parser: &'a Parser,
    processes: &'a mut Processes<Process, Parameter>,
}

impl processes::Process for Process {
    fn calling(name: Name) -> Self {
        Self::Call(name, Vec::new())
    }

    fn operands(&self) -> Vec<Id> {
        match *self {
            Self::Stop | Self::Call(..) => Vec::new(),
            Self::Prefix { next, .. } | Self::Guarded(_, next) | Self::Hiding(_, next) => vec![next],
            Self::Choice(ref all) => all.clone(),
            Self::Parallel(left, _, right) => vec![left, right],
        }
    }

    fn call(&self) -> Option<(&Name, usize)> {
        if let Self::Call(name, arguments) = self { Some((name, arguments.len())) } else { None }
    }

    fn is_prefix(&self) -> bool {
        matches!(self, Self::Prefix { .. })
    }

    fn as_static(&self) -> Option<&'static str> {
        match self {
            Self::Parallel(..) => Some("parallel composition"),
            Self::Hiding(..) => Some("hiding"),
            _ => None,
        }
    }
}

impl Arguments for Term {
    fn read(parser: &Parser, inside: Cursor) -> Result<Self, Error> {
        parser.formula(inside)
    }
}

impl Specification {
    /// specification = {declaration | requirement | definition | ";"}
    pub(in crate::calculus) fn read(
        parser: &Parser,
        tokens: &mut Cursor,
    ) -> Result<(Self, Properties), Error> {
        let mut own =
            Self { vocabulary: Vocabulary::new(), processes: Processes::new(), programs: Vec::new() };
        let mut requirements = Properties::default();
        while !tokens.rest().is_empty() {
            if tokens.at("spdl") {
                requirements.list.push(own.requirement(parser, tokens)?);
            } else if !tokens.eat(";") && !own.vocabulary.declaration(parser, tokens)? {
                Reader { parser, processes: &mut own.processes }.definition(tokens)?;
            }
        }
        own.processes.finish(tokens).map(|()| (own, requirements))
    }
}

impl Reader<'_> {
    fn add(&mut self, process: Process, start: Cursor, tokens: &Cursor) -> Id {
        self.processes.add(process, self.parser.place(start, tokens))
    }

    /// definition = name ["(" parameter {"," parameter} ")"] ":=" process
    fn definition(&mut self, tokens: &mut Cursor) -> Result<(), Error> {
        let start = *tokens;
        if self.parser.name(&mut start.clone()).is_err() {
            return Err(start.expected("a definition, such as `Idle := (go, 1); Busy`"));
        }
        let name = plain_name(self.parser, tokens, &["hide", "stop"])?;
        let parameters = tokens.at("(").then(|| list(tokens.brackets("(")?, |it| self.parameter(it)));
        let parameters = parameters.transpose()?.unwrap_or_default();
        refuse_repeats(parameters.iter().map(|it| &it.name))?;
        expect_defining(tokens)?;
        let body = self.process(tokens)?;
        self.processes.define(Definition { name, parameters, body })
    }

    /// parameter = name "[" term "]"
    fn parameter(&self, tokens: &mut Cursor) -> Result<Parameter, Error> {
        let start = *tokens;
        let name = self.parser.name(tokens)?;
        let bound =
            tokens.brackets("[").map_err(|error| error.hint("a parameter has a bound, as in `n [10]`"))?;
        let text = tokens.since(start).iter().map(|token| token.text).collect();
        Ok(Parameter { name, high: self.parser.formula(bound)?, text })
    }

    /// process = "hide" actions "in" process | choice {("|[" actions "]|" | "|||") choice}
    fn process(&mut self, tokens: &mut Cursor) -> Result<Id, Error> {
        let (start, parser) = (*tokens, self.parser);
        if tokens.eat("hide") {
            let count = tokens.rest().iter().take_while(|token| !token.is("in")).count();
            let actions = self.actions(tokens.split_off(count))?;
            tokens.expect("in")?;
            let inner = parser.nested(tokens, |tokens| self.process(tokens))?;
            return Ok(self.add(Process::Hiding(actions, inner), start, tokens));
        }
        let mut left = self.choice(tokens)?;
        while tokens.eat("|") {
            let hint =
                |error: Error| error.hint("processes run in parallel as in `A |[a, b]| B` or `A ||| B`");
            let shared =
                if tokens.eat("|") { Vec::new() } else { self.actions(tokens.brackets("[").map_err(hint)?)? };
            tokens.expect("|").map_err(hint)?;
            let right = self.choice(tokens)?;
            left = self.add(Process::Parallel(left, shared, right), start, tokens);
        }
        Ok(left)
    }

    /// actions = [name {"," name}]
    fn actions(&self, tokens: Cursor) -> Result<Vec<Name>, Error> {
        let all = list(tokens, |tokens| self.parser.name(tokens))?;
        match all.iter().find(|action| action.text == TAU) {
            Some(tau) => {
                Err(Error::new("`tau` is internal, so it cannot be shared or hidden", tau.place.span()))
            }
            None => Ok(all),
        }
    }

    /// choice = (sum | guarded) {["+"] guarded};  guarded = "[" (term | "*") "]" "->" sum
    fn choice(&mut self, tokens: &mut Cursor) -> Result<Id, Error> {
        let start = *tokens;
        let mut all = if tokens.at("[") { Vec::new() } else { vec![self.sum(tokens)?] };
        while tokens.at("[") || (!all.is_empty() && tokens.eat("+")) {
            let (start, inside) = (*tokens, tokens.brackets("[")?);
            let guard = match inside.rest() {
                [star] if star.is("*") => Term::truth(true, self.parser.place(start, tokens)),
                _ => self.parser.formula(inside)?,
            };
            tokens.expect("->")?;
            let sum = self.sum(tokens)?;
            all.push(self.add(Process::Guarded(guard, sum), start, tokens));
        }
        Ok(if let [one] = all[..] { one } else { self.add(Process::Choice(all), start, tokens) })
    }

    /// sum = sequence {"+" sequence}
    fn sum(&mut self, tokens: &mut Cursor) -> Result<Id, Error> {
        let start = *tokens;
        let mut all = vec![self.sequence(tokens)?];
        while !tokens.sees(1, "[") && tokens.eat("+") {
            all.push(self.sequence(tokens)?);
        }
        Ok(if let [one] = all[..] { one } else { self.add(Process::Choice(all), start, tokens) })
    }

    /// sequence = "(" name "," term ")" ";" sequence | "(" process ")" | "stop" | name ["(" term {"," term} ")"]
    fn sequence(&mut self, tokens: &mut Cursor) -> Result<Id, Error> {
        let (start, parser) = (*tokens, self.parser);
        if tokens.at("(") {
            let mut inside = tokens.brackets("(")?;
            if !inside.sees(1, ",") {
                let inner = parser.nested(&mut inside, |inside| self.process(inside))?;
                return inside.finish("process").map(|()| inner);
            }
            let (place, action) = (parser.place(start, tokens), plain_name(parser, &mut inside, &["any"])?);
            inside.take(1);
            let rate = parser.formula(inside)?;
            tokens.expect(";").map_err(|error| error.hint("a prefix looks like `(send, 0.5); Next`"))?;
            let next = parser.nested(tokens, |tokens| self.sequence(tokens))?;
            return Ok(self.processes.add(Process::Prefix { action, rate, next }, place));
        } else if tokens.eat("stop") {
            return Ok(self.add(Process::Stop, start, tokens));
        } else if tokens.at("hide") {
            return Err(start.expected("a process").hint("as an operand, `(hide a in P)` needs brackets"));
        }
        let name = parser.name(tokens).map_err(|_| start.expected("a process"))?;
        let arguments =
            tokens.at("(").then(|| list(tokens.brackets("(")?, |it| parser.term(it))).transpose()?;
        Ok(self.add(Process::Call(name, arguments.unwrap_or_default()), start, tokens))
    }
}
