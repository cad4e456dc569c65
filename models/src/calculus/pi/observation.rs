//! What atoms and rewards say of the modules.
//!
//! A name in a pattern stands for every name that is declared with that spelling.

use rustc_hash::FxHashSet;

use super::Specification;
use super::encoding::Encoding;
use super::graph::{Action, Condition, Value};
use super::modules::Messages;
use super::syntax::{Pattern, Process, RewardItem, Rewards};
use crate::calculus::network::Budget;
use crate::calculus::vocabulary::Atom;
use crate::diagnostic::in_source;
use crate::prism::ast::{self, Name, Term};
use crate::{Diagnostic, Place};

pub(super) struct Observer<'a> {
    specification: &'a Specification,
    encoding: &'a Encoding<'a>,
    /// Those of the globals, and of the names of all restrictions.
    spellings: FxHashSet<&'a str>,
    /// That of each number of a name.
    spelling_of: Vec<&'a str>,
}

/// What a list of names must be like.
struct Filter<'a> {
    /// None for any name.
    spellings: Vec<Option<&'a str>>,
    /// Whether more names may follow.
    is_open: bool,
}

impl Filter<'_> {
    fn admits_length(&self, length: usize) -> bool {
        self.is_open || length == self.spellings.len()
    }
}

impl<'a> Observer<'a> {
    pub(super) fn new(specification: &'a Specification, encoding: &'a Encoding<'a>) -> Self {
        let restricted = specification.processes.all.iter().flat_map(|(process, _)| match process {
            Process::Restriction(names, _) => &names[..],
            _ => &[],
        });
        let spellings =
            restricted.map(|name| &name.text).chain(specification.globals.keys()).map(String::as_str);
        let names = encoding.graph.names.values().zip(&encoding.numbers);
        let spelling_of = names.flat_map(|(origin, numbers)| numbers.clone().map(|_| &*origin.name.text));
        Self {
            specification,
            encoding,
            spellings: spellings.collect(),
            spelling_of: [""].into_iter().chain(spelling_of).collect(),
        }
    }

    /// Some component is ready for the input or the output, or behaves as the process.
    pub(super) fn meaning(
        &self,
        atom: &'a Atom<Vec<Pattern>>,
        budget: &mut Budget,
    ) -> Result<Term, Diagnostic> {
        let (Encoding { graph, flow, .. }, head, place) = (self.encoding, &*atom.head.text, atom.place);
        let mut cases: Vec<(usize, &[Condition], Vec<Value>)> = Vec::new();
        let filter = if let "in" | "out" = head {
            for (location, step) in flow.offers() {
                cases.push(match (&step.action, head) {
                    (Action::Input(channel, _), "in") => (location, &step.conditions, vec![*channel]),
                    (Action::Output(channel, values), "out") => {
                        (location, &step.conditions, [&[*channel], &values[..]].concat())
                    }
                    _ => continue,
                });
            }
            self.message(atom)?
        } else {
            for (index, location) in graph.locations.iter().enumerate() {
                for call in location.calls.iter().filter(|call| call.process == head) {
                    if !location.children.is_empty() {
                        return Err(Diagnostic::new(
                            format!("`{head}` is not a state of a component"),
                            atom.head.place,
                        )
                        .hint("name one of the processes that it puts in parallel"));
                    }
                    cases.extend(
                        flow.reached
                            .contains(&index)
                            .then(|| (index, &call.conditions[..], call.arguments.clone())),
                    );
                }
            }
            self.arguments(atom)?
        };
        let mut terms = Vec::new();
        for (location, conditions, values) in cases {
            if let Some(agree) = self.agreement(&values, &filter, place) {
                let term = Term::all([self.encoding.guard(location, conditions, place), agree], place);
                budget.spend(term.size(), place)?;
                terms.push(term);
            }
        }
        Ok(Term::any(terms, place))
    }

    /// That the `values` pass the `filter`, unless they cannot.
    fn agreement(&self, values: &[Value<'a>], filter: &Filter, place: Place) -> Option<Term> {
        let is_spelt = |(&value, spelling): (&Value<'a>, &Option<&str>)| {
            let Some(spelling) = *spelling else { return Some(Term::truth(true, place)) };
            let mut numbers = self.encoding.candidates(value);
            numbers.retain(|&number| self.spelling_of[number] == spelling);
            (!numbers.is_empty())
                .then(|| Term::any(numbers.into_iter().map(|it| self.encoding.is(value, it, place)), place))
        };
        let all: Vec<_> = values.iter().zip(&filter.spellings).map(is_spelt).collect::<Option<_>>()?;
        filter.admits_length(values.len()).then(|| Term::all(all, place))
    }

    pub(super) fn rewards(
        &self,
        Rewards { name, items }: &'a Rewards,
        messages: &Messages,
        budget: &mut Budget,
    ) -> Result<ast::Rewards, Diagnostic> {
        let mut lowered = Vec::new();
        for RewardItem { steps, guard, value } in items {
            let actions = match steps {
                None => vec![None],
                Some(Atom { head, arguments: None, .. }) if head.text == "tau" => vec![Some(None)],
                Some(atom) if atom.head.text == "out" => {
                    let filter = self.message(atom)?;
                    let passes = |numbers: &[usize]| {
                        let mut pairs = filter.spellings.iter().zip(numbers);
                        filter.admits_length(numbers.len())
                            && pairs
                                .all(|(spelling, &it)| spelling.is_none_or(|own| own == self.spelling_of[it]))
                    };
                    messages
                        .iter()
                        .filter(|it| passes(it.1))
                        .map(|it| Some(Some(Name::new(it.0, atom.place))))
                        .collect()
                }
                Some(atom) => {
                    return Err(Diagnostic::new("expected `tau` or an output", atom.place)
                        .hint("`[out(c)] : 1;` earns 1 for each message on `c`"));
                }
            };
            budget.spend(actions.len() * (guard.size() + value.size()), value.place)?;
            lowered.extend(actions.into_iter().map(|action| ast::RewardItem {
                action,
                guard: guard.clone(),
                value: value.clone(),
            }));
        }
        Ok(ast::Rewards { name: name.clone(), items: lowered })
    }

    /// For a channel and the names of a message.
    fn message(
        &self,
        Atom { head, arguments, place }: &'a Atom<Vec<Pattern>>,
    ) -> Result<Filter<'a>, Diagnostic> {
        let (spellings, is_open) = match (&*head.text, arguments.as_deref().unwrap_or_default()) {
            (_, [channel]) => (vec![self.pattern(channel)], true),
            ("out", [channel, Pattern::Tuple(names, _)]) => (
                [self.pattern(channel)]
                    .into_iter()
                    .chain(names.iter().map(|name| self.spelling(name)))
                    .collect(),
                false,
            ),
            ("out", [channel, name]) => (vec![self.pattern(channel), self.pattern(name)], false),
            _ => {
                return Err(Diagnostic::new("this is not the form of an action", *place)
                    .hint("an action looks like `in(c)`, `out(c)`, `out(c, a)` or `out(c, (a, _))`"));
            }
        };
        Ok(Filter { spellings: spellings.into_iter().collect::<Result<_, _>>()?, is_open })
    }

    /// For the arguments of a call.
    fn arguments(
        &self,
        Atom { head, arguments, place }: &'a Atom<Vec<Pattern>>,
    ) -> Result<Filter<'a>, Diagnostic> {
        let Specification { processes, vocabulary, .. } = self.specification;
        if !processes.defines(&head.text) {
            return Err(vocabulary.unknown(head, processes.definitions.keys()));
        } else if let Some(patterns) = arguments {
            processes
                .check_call(head, patterns.len(), *place)
                .map_err(|error| in_source(error, place.source))?;
        }
        let spellings = arguments.iter().flatten().map(|pattern| self.pattern(pattern));
        Ok(Filter { spellings: spellings.collect::<Result<_, _>>()?, is_open: true })
    }

    fn pattern(&self, pattern: &'a Pattern) -> Result<Option<&'a str>, Diagnostic> {
        match pattern {
            Pattern::Name(name) => self.spelling(name),
            Pattern::Tuple(_, place) => {
                Err(Diagnostic::new("expected a name or `_`, but this is a tuple", *place))
            }
        }
    }

    fn spelling(&self, Name { text, place }: &'a Name) -> Result<Option<&'a str>, Diagnostic> {
        if text != "_" && !self.spellings.contains(&**text) {
            return Err(Diagnostic::new(format!("unknown name `{text}`"), *place)
                .hint("a pattern is `_`, or a name that `free` or `new` declares")
                .suggest(text, self.spellings.iter().copied()));
        }
        Ok((text != "_").then_some(text))
    }
}
