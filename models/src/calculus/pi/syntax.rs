//! Processes, by recursive descent, with each production above its function.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use property::{Cursor, Error, Kind};

use super::Specification;
use crate::Place;
use crate::calculus::logic::Logic;
use crate::calculus::processes::{self, Definition, Id, Processes, expect_defining, refuse_repeats};
use crate::calculus::vocabulary::{Arguments, Atom, Vocabulary};
use crate::prism::ast::{Name, Term};
use crate::prism::term::{Parser, list};

/// The words that start a process, and so cannot name one.
const KEYWORDS: [&str; 5] = ["in", "new", "out", "prob", "tau"];
const PROB_HINT: &str = "a probabilistic choice looks like `prob { 1/3 : P, 2/3 : Q }`";

#[derive(Debug)]
pub(super) enum Process {
    Nil,
    /// One step, to each process with its probability. `tau` has none.
    Silent(Vec<(Option<Term>, Id)>),
    Input(Message, Id),
    Output(Message, Id),
    Choice(Vec<Id>),
    Parallel(Vec<Id>),
    Restriction(Vec<Name>, Id),
    Match {
        names: [Name; 2],
        is_equal: bool,
        body: Id,
    },
    Call(Name, Vec<Name>),
}

#[derive(Debug)]
pub(super) struct Message {
    pub(super) channel: Name,
    pub(super) names: Vec<Name>,
}

/// An argument of an atom. The name `_` stands for any.
#[derive(Debug)]
pub(in crate::calculus) enum Pattern {
    Name(Name),
    Tuple(Vec<Name>, Place),
}

#[derive(Debug)]
pub(super) struct Rewards {
    pub(super) name: Option<Name>,
    pub(super) items: Vec<RewardItem>,
}

#[derive(Debug)]
pub(super) struct RewardItem {
    /// The steps that earn it, unless it is earned in states.
    pub(super) steps: Option<Atom<Vec<Pattern>>>,
    pub(super) guard: Term,
    pub(super) value: Term,
}

/// The names that are free in a process, each with one of its uses.
pub(super) type FreeNames<'a> = BTreeMap<&'a str, Place>;

struct Reader<'a> {
    parser: &'a Parser,
    processes: &'a mut Processes<Process, Name>,
}

impl processes::Process for Process {
    fn calling(name: Name) -> Self {
        Self::Call(name, Vec::new())
    }

    fn operands(&self) -> Vec<Id> {
        match self {
            Self::Nil | Self::Call(..) => Vec::new(),
            Self::Silent(branches) => branches.iter().map(|it| it.1).collect(),
            Self::Choice(all) | Self::Parallel(all) => all.clone(),
            Self::Input(_, body)
            | Self::Output(_, body)
            | Self::Restriction(_, body)
            | Self::Match { body, .. } => vec![*body],
        }
    }

    fn call(&self) -> Option<(&Name, usize)> {
        if let Self::Call(name, arguments) = self { Some((name, arguments.len())) } else { None }
    }

    fn is_prefix(&self) -> bool {
        matches!(self, Self::Silent(_) | Self::Input(..) | Self::Output(..))
    }

    fn as_static(&self) -> Option<&'static str> {
        matches!(self, Self::Parallel(_)).then_some("parallel composition")
    }
}

impl Process {
    /// The names that it binds in its operands, and those that it uses itself.
    fn names(&self) -> (&[Name], Vec<&Name>) {
        match self {
            Self::Input(Message { channel, names }, _) => (names, vec![channel]),
            Self::Output(Message { channel, names }, _) => (&[], names.iter().chain([channel]).collect()),
            Self::Restriction(names, _) => (names, Vec::new()),
            Self::Match { names, .. } => (&[], names.iter().collect()),
            Self::Call(_, arguments) => (&[], arguments.iter().collect()),
            _ => (&[], Vec::new()),
        }
    }
}

impl Arguments for Vec<Pattern> {
    /// patterns = [pattern {"," pattern}];  pattern = name | "(" names ")"
    fn read(parser: &Parser, inside: Cursor) -> Result<Self, Error> {
        list(inside, |tokens| {
            let start = *tokens;
            match tokens.at("(") {
                true => {
                    Ok(Pattern::Tuple(names(parser, tokens.brackets("(")?)?, parser.place(start, tokens)))
                }
                false => parser.name(tokens).map(Pattern::Name),
            }
        })
    }
}

impl Specification {
    /// specification = {declaration | ("free" | "new") name {"," name} ";" | rewards | definition | ";"}
    pub(in crate::calculus) fn read(parser: &Parser, tokens: &mut Cursor) -> Result<Self, Error> {
        let (vocabulary, processes) = (Vocabulary::new(), Processes::new());
        let mut own = Self { vocabulary, processes, globals: IndexMap::new(), rewards: Vec::new() };
        let mut globals = Vec::new();
        while !tokens.rest().is_empty() {
            let is_free = tokens.at("free");
            if tokens.eat("free") || tokens.eat("new") {
                globals.extend(some_names(parser, tokens)?.into_iter().map(|name| (name, is_free)));
                tokens.expect(";")?;
            } else if tokens.eat("rewards") {
                let rewards = own.reward_structure(parser, tokens)?;
                own.rewards.push(rewards);
            } else if !tokens.eat(";") && !own.vocabulary.declaration(parser, tokens)? {
                Reader { parser, processes: &mut own.processes }.definition(tokens)?;
            }
        }
        refuse_repeats(globals.iter().map(|it| &it.0))?;
        own.globals = globals.into_iter().map(|it| (it.0.text.clone(), it)).collect();
        own.processes.finish(tokens).map(|()| own)
    }

    /// rewards = [quoted] {(formula | "[" atom "]" [formula]) ":" term ";"} "endrewards"
    fn reward_structure(&mut self, parser: &Parser, tokens: &mut Cursor) -> Result<Rewards, Error> {
        let (name, mut items) = (parser.quoted(tokens).ok(), Vec::new());
        while !tokens.eat("endrewards") {
            let steps = tokens.at("[").then(|| {
                let mut inside = tokens.brackets("[")?;
                let atom = Atom::read(parser, &mut inside)?;
                inside.finish("action").map(|()| atom)
            });
            let steps = steps.transpose()?;
            let guard = match &steps {
                Some(atom) if tokens.at(":") => Term::truth(true, atom.place),
                _ => self.vocabulary.formula(parser, tokens)?,
            };
            tokens.expect(":")?;
            items.push(RewardItem { steps, guard, value: parser.term(tokens)? });
            tokens.expect(";")?;
        }
        Ok(Rewards { name, items })
    }
}

/// The free names of `process`, given those of the `earlier` ones.
pub(super) fn free_names<'a>(process: &'a Process, earlier: &[FreeNames<'a>]) -> FreeNames<'a> {
    let (bound, used) = process.names();
    let operands = processes::Process::operands(process).into_iter().rev();
    let mut all: FreeNames = operands.flat_map(|operand| earlier[operand].clone()).collect();
    bound.iter().for_each(|name| _ = all.remove(&*name.text));
    all.extend(used.into_iter().map(|name| (&*name.text, name.place)));
    all
}

impl Reader<'_> {
    fn add(&mut self, process: Process, start: Cursor, tokens: &Cursor) -> Id {
        self.processes.add(process, self.parser.place(start, tokens))
    }

    /// definition = name ["(" names ")"] ":=" process
    fn definition(&mut self, tokens: &mut Cursor) -> Result<(), Error> {
        let start = *tokens;
        let name = self.parser.name(tokens).ok().filter(|name| !KEYWORDS.contains(&&*name.text));
        let name =
            name.ok_or_else(|| start.expected("a definition, such as `Echo(c) := in(c, x).out(x).0`"))?;
        let parameters = self.arguments(tokens)?;
        refuse_repeats(&parameters)?;
        expect_defining(tokens)?;
        let body = self.process(tokens)?;
        self.processes.define(Definition { name, parameters, body })
    }

    fn arguments(&self, tokens: &mut Cursor) -> Result<Vec<Name>, Error> {
        if tokens.at("(") { names(self.parser, tokens.brackets("(")?) } else { Ok(Vec::new()) }
    }

    /// process = choice {"|" choice};  choice = simple {"+" simple}
    fn process(&mut self, tokens: &mut Cursor) -> Result<Id, Error> {
        self.several(tokens, ("|", Process::Parallel), |own, tokens| {
            own.several(tokens, ("+", Process::Choice), Self::simple)
        })
    }

    fn several(
        &mut self,
        tokens: &mut Cursor,
        (symbol, operator): (&str, fn(Vec<Id>) -> Process),
        operand: fn(&mut Self, &mut Cursor) -> Result<Id, Error>,
    ) -> Result<Id, Error> {
        let start = *tokens;
        let mut all = vec![operand(self, tokens)?];
        while tokens.eat(symbol) {
            all.push(operand(self, tokens)?);
        }
        Ok(if let [one] = all[..] { one } else { self.add(operator(all), start, tokens) })
    }

    /// simple = "0" | ("tau" | ("in" | "out") message) next | "prob" "{" branch {"," branch} "}"
    ///        | "new" name {"," name} "." simple | "[" name ("=" | "!=") name "]" simple
    ///        | "(" process ")" | name ["(" names ")"]
    ///
    /// The place of a prefix, a restriction or a match leaves out what follows it.
    fn simple(&mut self, tokens: &mut Cursor) -> Result<Id, Error> {
        let (start, parser) = (*tokens, self.parser);
        parser.nested(tokens, |tokens| {
            let mut head = None;
            let process = if tokens.at("(") {
                let mut inside = tokens.brackets("(")?;
                let inner = self.process(&mut inside)?;
                return inside.finish("process").map(|()| inner);
            } else if tokens.eat("0") {
                Process::Nil
            } else if tokens.eat("tau") {
                head = Some(*tokens);
                Process::Silent(vec![(None, self.next(tokens)?)])
            } else if tokens.eat("in") {
                let message = self.message(tokens)?;
                refuse_repeats(&message.names)?;
                head = Some(*tokens);
                Process::Input(message, self.next(tokens)?)
            } else if tokens.eat("out") {
                let message = self.message(tokens)?;
                head = Some(*tokens);
                Process::Output(message, self.next(tokens)?)
            } else if tokens.eat("prob") {
                Process::Silent(self.branches(tokens)?)
            } else if tokens.eat("new") {
                let names = some_names(parser, tokens)?;
                refuse_repeats(&names)?;
                if !tokens.at(".") && !tokens.at(".0") {
                    return Err(tokens.expected("`.`").hint("a restriction looks like `new a, b . (P | Q)`"));
                }
                head = Some(*tokens);
                Process::Restriction(names, self.next(tokens)?)
            } else if tokens.at("[") {
                let (names, is_equal) = self.comparison(tokens.brackets("[")?)?;
                head = Some(*tokens);
                Process::Match { names, is_equal, body: self.simple(tokens)? }
            } else {
                let name = parser.name(tokens).map_err(|_| match start.rest().first() {
                    Some(token) if token.kind == Kind::Number => start.expected("a process").hint(PROB_HINT),
                    _ => start.expected("a process"),
                })?;
                Process::Call(name, self.arguments(tokens)?)
            };
            Ok(self.add(process, start, head.as_ref().unwrap_or(tokens)))
        })
    }

    /// next = ["." simple]
    fn next(&mut self, tokens: &mut Cursor) -> Result<Id, Error> {
        if tokens.eat(".") {
            return self.simple(tokens);
        }
        let place = Place::new(0, tokens.here());
        // This is read as a number.
        tokens.eat(".0");
        Ok(self.processes.add(Process::Nil, place))
    }

    /// message = "(" name ["," (name | "(" names ")")] ")"
    fn message(&self, tokens: &mut Cursor) -> Result<Message, Error> {
        let hint =
            |error: Error| error.hint("a message looks like `out(c)`, `out(c, a)` or `out(c, (a, b))`");
        let mut inside = tokens.brackets("(").map_err(hint)?;
        let channel = self.parser.name(&mut inside)?;
        let names = match inside.eat(",") {
            true if inside.at("(") => self.arguments(&mut inside)?,
            true => vec![self.parser.name(&mut inside)?],
            false => Vec::new(),
        };
        inside.finish("message").map_err(hint).map(|()| Message { channel, names })
    }

    /// branch = term ":" process
    fn branches(&mut self, tokens: &mut Cursor) -> Result<Vec<(Option<Term>, Id)>, Error> {
        let hint = |error: Error| error.hint(PROB_HINT);
        let (mut inside, mut all) = (tokens.brackets("{").map_err(hint)?, Vec::new());
        while all.is_empty() || inside.eat(",") {
            let probability = self.parser.term(&mut inside).map_err(hint)?;
            inside.expect(":").map_err(hint)?;
            all.push((Some(probability), self.process(&mut inside)?));
        }
        inside.finish("choice").map_err(hint).map(|()| all)
    }

    fn comparison(&self, mut inside: Cursor) -> Result<([Name; 2], bool), Error> {
        let (left, is_equal) = (self.parser.name(&mut inside)?, !inside.eat("!="));
        if is_equal {
            inside.expect("=")?;
        }
        let right = self.parser.name(&mut inside)?;
        inside.finish("match").map(|()| ([left, right], is_equal))
    }
}

/// names = [name {"," name}]
fn names(parser: &Parser, inside: Cursor) -> Result<Vec<Name>, Error> {
    list(inside, |tokens| parser.name(tokens))
}

fn some_names(parser: &Parser, tokens: &mut Cursor) -> Result<Vec<Name>, Error> {
    let mut all = vec![parser.name(tokens)?];
    while tokens.eat(",") {
        all.push(parser.name(tokens)?);
    }
    Ok(all)
}
