//! The edges into a recursive call that is run apart from its callers (see [`crate::execute::Activation`]), and past it.

use std::collections::hash_map::Entry;

use frontend::cfg::Width;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::canonical::{Generaliser, Numbering};
use super::contents::canonical;
use super::{Edge, Machine, Scalars, SymbolicId, Target, UpdateId};
use crate::execute::{
    Activation, Branching, Cause, Crossing, Interpreter, Life, Object, Pause, Read, Terminator, Value,
    Working, first_dynamic,
};
use crate::term::{ObjectId, Substitution, Symbol, TermId};

/// What a state does if it is about to enter such a call, or to leave it.
#[derive(Clone, Copy)]
pub(crate) enum Boundary {
    /// It descends along the edge.
    Call(Edge),
    /// It ends the call that was entered in that state.
    Exit(SymbolicId),
}

/// An edge from a call to what follows it, for the runs in which the callee gets to one exit.
#[derive(Clone)]
pub(crate) struct Return {
    pub(crate) edge: Edge,
    pub(crate) exit: SymbolicId,
    /// For each symbol of the exit, a term over the symbols of the edge. The edge is taken with just those values that runs have at the exit.
    pub(crate) values: Vec<TermId>,
}

/// A call that has descended.
struct Descent {
    entry: SymbolicId,
    /// For each symbol of the entry, a term over those of the caller.
    numbers: Vec<TermId>,
    /// The caller's numbers for [`Activation::objects`].
    objects: Vec<ObjectId>,
}

impl Machine<'_> {
    pub(crate) fn boundary(&mut self, symbolic: SymbolicId) -> Option<Boundary> {
        self.interpreter.precision.recursive.as_ref().filter(|it| !it.is_empty())?;
        if let Crossing::Return(_) = self.crossing(symbolic)? {
            return Some(Boundary::Exit(SymbolicId::from_raw(self.activation().entry)));
        }
        let Descent { entry, numbers, .. } = self.descend(symbolic);
        let update = self.intern_update(numbers);
        let (target, reward) = (Target::State(entry), games::NumberId::ZERO);
        Some(Boundary::Call(Edge { target, reward, marks: 0, update }))
    }

    /// Loads the state, and runs it as far as its crossing.
    fn crossing(&mut self, symbolic: SymbolicId) -> Option<Crossing> {
        self.load(symbolic);
        self.interpreter.step().err().and(self.interpreter.block.crossing.take())
    }

    fn activation(&self) -> &Activation {
        self.interpreter
            .state
            .activation
            .as_ref()
            .expect("just a call that has descended stops at its return")
    }

    fn descend(&mut self, call: SymbolicId) -> Descent {
        let Some(Crossing::Call(function, arguments)) = self.crossing(call) else {
            unreachable!("the state is at a call")
        };
        let (interpreter, none) = (&mut self.interpreter, &Scalars::default());
        interpreter.descend(function, &arguments);
        // What is known of an object that the callee cannot reach must not keep it in the state, or each level would add one.
        let (reads, terminators) = (
            std::mem::take(&mut interpreter.state.reads),
            std::mem::take(&mut interpreter.state.terminators),
        );
        let mut generaliser = Generaliser::default();
        self.store.store_with(interpreter, &mut generaliser, none);
        let first = first_dynamic(interpreter.program);
        let is_reached = |object| object < first || generaliser.objects.others.contains(&object);
        interpreter.state.reads.extend(reads.into_iter().filter(|it| is_reached(it.object)));
        interpreter.state.terminators.extend(terminators.into_iter().filter(|it| is_reached(it.object)));

        let mut generaliser = Generaliser::default();
        let entry = self.store.store_with(interpreter, &mut generaliser, none);
        let (numbers, objects) = (generaliser.definitions, generaliser.objects.others);
        let first = first + interpreter.state.slots.len();
        let activation = Activation {
            entry: entry.raw(),
            numbers: old_symbols(interpreter, &numbers),
            objects: (0..objects.len()).map(|place| first + place).collect(),
        };
        self.activations.insert(entry, activation);
        Descent { entry, numbers, objects }
    }

    /// The `exit` is one of the state into which the `call` descends. `entering` is the update of an edge into it.
    pub(crate) fn returning(&mut self, call: SymbolicId, exit: SymbolicId, entering: UpdateId) -> Return {
        let Descent { numbers, objects, .. } = self.descend(call);
        let Some(Crossing::Return(returned)) = self.crossing(exit) else {
            unreachable!("the state is at a return")
        };
        let activation = self.activation().clone();
        self.interpreter.end_activation();
        let callee = self.interpreter.state.clone();
        self.crossing(call);

        let definitions = self.update(entering).definitions.clone();
        let interpreter = &mut self.interpreter;
        let mut symbols = old_symbols(interpreter, &definitions);
        let count = symbols.len();
        if let Some((Value::Term(result), _)) = returned {
            symbols.extend(interpreter.terms.symbols(&[result]));
        }
        let mut renaming = Substitution::from_iter(activation.numbers.into_iter().zip(numbers));
        let known = Vec::from_iter(activation.objects.into_iter().zip(objects));
        let mut values = vec![];
        let resume = || {
            for symbol in symbols.into_iter().unique() {
                values.push(match renaming.entry(symbol) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        *new.insert(interpreter.unknown(Cause::Forgotten, interpreter.terms.width(symbol))?)
                    }
                });
            }
            take_over(interpreter, &callee, renaming, &known, returned)
        };
        let pause = { resume }().err().unwrap_or(Pause::Branching(Branching::None));
        assert!(values.len() >= count, "the operands of a call have no choices, so the abstraction may pick");
        Return { edge: self.finish(pause).0, exit, values }
    }
}

/// The symbols of a state that has these definitions.
fn old_symbols(interpreter: &mut Interpreter, definitions: &[TermId]) -> Vec<TermId> {
    let terms = &mut interpreter.terms;
    (0..).zip(definitions).map(|(index, &it)| terms.symbol(Symbol::Old(index), terms.width(it))).collect()
}

/// Gives the working state, which is at a call, the globals and the memory that the `callee` has left, and passes the call.
/// `known` has the callee's number and the caller's for each object that was handed over.
fn take_over(
    interpreter: &mut Interpreter,
    callee: &Working,
    renaming: Substitution,
    known: &[(ObjectId, ObjectId)],
    returned: Option<(Value, Width)>,
) -> Result<(), Pause> {
    let Interpreter { program, state, terms, memory, .. } = interpreter;
    let first = first_dynamic(program);
    let generaliser = &mut Generaliser::new(renaming);
    generaliser.keeps_terms = true;
    generaliser.objects = Numbering::among(first, callee.objects.len(), known, state.objects.len());
    let mut rename = |generaliser: &mut Generaliser, value: Value, width| {
        let term = value.term(terms, width);
        let term = generaliser.generalise(terms, term);
        Value::of(terms, term)
    };
    let returned = returned.map(|(value, width)| (rename(generaliser, value, width), width));
    for (index, global) in program.globals.iter().enumerate() {
        state.registers[index] = rename(generaliser, callee.registers[index], global.variable.width);
    }

    let shared = FxHashSet::from_iter(known.iter().map(|it| it.1));
    let is_own = |object| object >= first && !shared.contains(&object);
    state.reads.retain(|it| is_own(it.object));
    state.terminators.retain(|it| is_own(it.object));
    state.tables.retain(|it| is_own(it.object));
    for &Read { object, offset, value } in &callee.reads {
        let [offset, value] = [offset, value].map(|it| generaliser.generalise(terms, it));
        state.reads.push(Read { object: generaliser.objects.number(object), offset, value });
    }
    for &Terminator { object, offset } in &callee.terminators {
        let offset = generaliser.generalise(terms, offset);
        state.terminators.push(Terminator { object: generaliser.objects.number(object), offset });
    }
    state.has_exposed_address = callee.has_exposed_address;

    // The callee may have allocated an object in the place of one that the caller had freed.
    state
        .objects
        .iter_mut()
        .filter(|it| matches!(it.life, Life::Freed(_)))
        .for_each(|it| it.life = Life::Freed(0));
    let mut renamed = |generaliser: &mut Generaliser, id: ObjectId| Object {
        contents: canonical(memory, terms, generaliser, callee.objects[id].contents),
        ..callee.objects[id]
    };
    let statics = (0..program.statics.len()).map(ObjectId::new).filter(|&it| callee.objects[it].writable);
    for (theirs, ours) in statics.map(|it| (it, it)).chain(known.iter().copied()) {
        let (object, before) = (renamed(generaliser, theirs), state.objects[ours].life);
        let life = if matches!(before, Life::Stack(_)) { before } else { object.life };
        state.objects[ours] = Object { life, ..object };
    }
    for index in 0.. {
        let Some(&new) = generaliser.objects.others.get(index) else { break };
        state.objects.push(renamed(generaliser, new));
    }
    // A symbol is made for arithmetic on an address, and has no meaning here.
    if !generaliser.definitions.is_empty() {
        return Err(interpreter.give_up(Cause::Address));
    }
    interpreter.pass_call(returned);
    Ok(())
}
