//! Defining equations, and what their recursion must be like for the states to be finitely many.

use indexmap::IndexMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use property::{Cursor, Error};

use crate::Place;
use crate::prism::ast::Name;
use crate::prism::term::Parser;

/// The index of a process. Its operands have lesser ones.
pub(super) type Id = usize;

/// The outermost operator of a process.
pub(super) trait Process {
    /// A call with no arguments.
    fn calling(name: Name) -> Self;
    fn operands(&self) -> Vec<Id>;
    /// The definition that it calls, and the number of its arguments.
    fn call(&self) -> Option<(&Name, usize)>;
    /// Whether a step comes before its operands.
    fn is_prefix(&self) -> bool;
    /// The operator's name, if it is static: if it remains as its operands move, as parallel composition does.
    fn as_static(&self) -> Option<&'static str>;
}

/// Processes of type `P`, and definitions whose parameters are of type `Q`.
#[derive(Debug)]
pub(super) struct Processes<P, Q> {
    pub(super) all: Vec<(P, Place)>,
    pub(super) definitions: IndexMap<String, Definition<Q>>,
    /// A call of the whole system, once they are [finished](Self::finish).
    pub(super) system: Id,
}

#[derive(Debug)]
pub(super) struct Definition<Q> {
    pub(super) name: Name,
    pub(super) parameters: Vec<Q>,
    pub(super) body: Id,
}

impl<P: Process, Q> Processes<P, Q> {
    pub(super) fn new() -> Self {
        Self { all: Vec::new(), definitions: IndexMap::new(), system: 0 }
    }

    pub(super) fn add(&mut self, process: P, place: Place) -> Id {
        self.all.push((process, place));
        self.all.len() - 1
    }

    pub(super) fn define(&mut self, definition: Definition<Q>) -> Result<(), Error> {
        let Name { text, place } = definition.name.clone();
        match self.definitions.insert(text.clone(), definition) {
            Some(_) => Err(Error::new(format!("`{text}` is defined twice"), place.span())),
            None => Ok(()),
        }
    }

    /// Finds the system, and checks that each call fits a definition, and that recursion is guarded and passes
    /// through no static operator. `end` is the end of the text.
    pub(super) fn finish(&mut self, end: &Cursor) -> Result<(), Error> {
        let system = self.definitions.get("System").or(self.definitions.values().next());
        let Some(Definition { name, parameters, .. }) = system else {
            return Err(
                Error::new("the model defines no process", end.here()).hint("start with `System := ...`")
            );
        };
        if !parameters.is_empty() {
            let message = format!("`{}` is the whole system, so it takes no parameters", name.text);
            return Err(Error::new(message, name.place.span())
                .hint("the system is the process named `System`, or else the first"));
        }
        self.system = self.add(P::calling(name.clone()), name.place);
        for (process, place) in &self.all {
            process.call().map_or(Ok(()), |(name, count)| self.check_call(name, count, *place))?;
        }
        let unguarded = self.on_cycles(|process| !process.is_prefix());
        for (((process, place), is_unguarded), recurs) in self.all.iter().zip(unguarded).zip(self.recurring())
        {
            if let Some(operator) = process.as_static().filter(|_| recurs) {
                let message =
                    format!("this {operator} is inside a recursion, so the process is not finite-control");
                return Err(Error::new(message, place.span()).hint("each turn would add another copy of it"));
            } else if let Some((name, _)) = process.call().filter(|_| is_unguarded) {
                let message =
                    format!("this recursion is unguarded: `{}` calls itself with no step between", name.text);
                return Err(Error::new(message, place.span()).hint("put a prefix before the call"));
            }
        }
        Ok(())
    }

    pub(super) fn defines(&self, name: &str) -> bool {
        self.definitions.contains_key(name)
    }

    /// The names of the definitions.
    pub(super) fn names(&self) -> Vec<String> {
        self.definitions.keys().cloned().collect()
    }

    pub(super) fn check_call(&self, name: &Name, count: usize, place: Place) -> Result<(), Error> {
        let Some(Definition { parameters, .. }) = self.definitions.get(&name.text) else {
            let error = Error::new(format!("unknown process `{}`", name.text), name.place.span());
            return Err(error.suggest(&name.text, self.definitions.keys().map(String::as_str)));
        };
        let (wanted, plural) = (parameters.len(), if parameters.len() == 1 { "" } else { "s" });
        if count != wanted {
            return Err(Error::new(
                format!("`{}` takes {wanted} argument{plural}, not {count}", name.text),
                place.span(),
            ));
        }
        Ok(())
    }

    /// For each process, whether recursion can lead back to it.
    pub(super) fn recurring(&self) -> Vec<bool> {
        self.on_cycles(|_| true)
    }

    /// For each process, whether operands and calls lead back to it through processes that `passes` accepts.
    fn on_cycles(&self, passes: impl Fn(&P) -> bool) -> Vec<bool> {
        let mut graph = DiGraph::<(), ()>::new();
        self.all.iter().for_each(|_| _ = graph.add_node(()));
        for (id, (process, _)) in self.all.iter().enumerate().filter(|it| passes(&it.1.0)) {
            let body = process.call().map(|(name, _)| self.definitions[&name.text].body);
            for next in process.operands().into_iter().chain(body) {
                graph.add_edge(NodeIndex::new(id), NodeIndex::new(next), ());
            }
        }
        let mut on_cycle = vec![false; self.all.len()];
        for members in kosaraju_scc(&graph) {
            let is_cycle = members.len() > 1 || graph.contains_edge(members[0], members[0]);
            members.iter().for_each(|member| on_cycle[member.index()] = is_cycle);
        }
        on_cycle
    }
}

/// Reads a name that is none of the `keywords`, which would mean something else where it is used.
pub(super) fn plain_name(parser: &Parser, tokens: &mut Cursor, keywords: &[&str]) -> Result<Name, Error> {
    match parser.name(tokens)? {
        Name { text, place } if keywords.contains(&&*text) => {
            Err(Error::new(format!("`{text}` is a keyword"), place.span()).hint("choose another name"))
        }
        name => Ok(name),
    }
}

/// Reads `:=`.
pub(super) fn expect_defining(tokens: &mut Cursor) -> Result<(), Error> {
    let start = *tokens;
    if tokens.eat(":") && tokens.eat("=") { Ok(()) } else { Err(start.expected("`:=`")) }
}

/// Refuses a name that is bound twice at once.
pub(super) fn refuse_repeats<'a>(names: impl IntoIterator<Item = &'a Name>) -> Result<(), Error> {
    let mut seen = rustc_hash::FxHashSet::default();
    match names.into_iter().find(|name| !seen.insert(&name.text)) {
        Some(name) => Err(Error::new(format!("`{}` is declared twice", name.text), name.place.span())),
        None => Ok(()),
    }
}
