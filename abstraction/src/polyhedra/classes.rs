//! Conditions on one byte, such as `isdigit(c)`. However they are computed, most hold in a few intervals.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::flow::Flow;
use crate::solver::TruthTable;
use crate::state::{Machine, Target};
use crate::term::{Substitution, Symbol, TermId, Terms};

/// A condition that changes more often, such as a test of the lowest bit, is better read as arithmetic.
const MOST_FLIPS: usize = 10;

/// Where a condition holds, as its symbol counts up from 0.
pub(super) struct Classes {
    pub(super) symbol: TermId,
    pub(super) holds_at_zero: bool,
    /// The values at which its truth changes.
    pub(super) flips: Vec<usize>,
}

/// Those of each condition so far.
#[derive(Default)]
pub(super) struct KnownClasses(RefCell<FxHashMap<TermId, Option<Rc<Classes>>>>);

impl KnownClasses {
    /// None unless the condition is more than one comparison, and is on a single byte.
    pub(super) fn of(&self, terms: &Terms, condition: TermId) -> Option<Rc<Classes>> {
        let find = || {
            let facts = terms.facts(condition);
            let [symbol] = terms.symbols(&[condition])[..] else { return None };
            (facts.depth > 2 && !facts.has_opaque && terms.width(symbol) == 8).then_some(())?;
            let values = TruthTable::values(terms, condition)?;
            let flips = Vec::from_iter((1..values.len()).filter(|&it| values[it] != values[it - 1]));
            (flips.len() <= MOST_FLIPS)
                .then(|| Rc::new(Classes { symbol, holds_at_zero: values[0] == 1, flips }))
        };
        self.0.borrow_mut().entry(condition).or_insert_with(find).clone()
    }
}

/// Where a state tests what has just been computed from a byte, such as its entry in the table of `<ctype.h>`, and still has
/// that byte, makes its condition one on the byte. Both agree along every edge into the state.
pub(super) fn test_bytes_directly(flow: &mut Flow, machine: &mut Machine, classes: &KnownClasses) {
    let edges = flow.locations.values().flat_map(|it| &it.edges).chain([&flow.start]);
    let entering = edges
        .filter_map(|it| if let Target::State(state) = it.target { Some((state, it.update)) } else { None });
    let entering = entering.unique().into_group_map();
    for (state, location) in &mut flow.locations {
        let is_over_state = |&it: &TermId| !machine.interpreter.terms.facts(it).has_fresh;
        let Some(condition) = location.condition.filter(is_over_state) else { continue };
        let direct = |&update| {
            let (mut before, definitions) =
                (machine.precondition(update), machine.update(update).definitions.clone());
            let terms = &mut machine.interpreter.terms;
            let precondition = terms.substitute(condition, &mut before);
            let byte = classes.of(terms, precondition)?.symbol;
            let copy = terms.symbol(Symbol::Old(definitions.iter().position(|&it| it == byte)? as u32), 8);
            Some(terms.substitute(precondition, &mut Substitution::from_iter([(byte, copy)])))
        };
        if let Ok(Some(direct)) = entering[state].iter().map(direct).all_equal_value() {
            location.condition = Some(direct);
        }
    }
}
