//! Picks the states that runs are likeliest to visit, for a model that is too large to list.
//!
//! Probability flows from the initial states, and is split evenly at a choice. It waits at a state that has not been
//! expanded, and the state is expanded once that has reached a threshold, which is halved again and again. No bound rests
//! on which states are picked.

use std::ops::Range;

use games::Interrupt;

use super::explore::too_large;
use super::rows::{Chunk, Expander};
use super::store::{Store, hash};
use crate::Stop;

/// For one threshold. Fewer do, once a sweep moves less than that.
const MOST_SWEEPS: usize = 64;

struct Flow {
    store: Store,
    /// By state: the probability that has yet to flow on, and its edges once it is expanded.
    waiting: Vec<f64>,
    rows: Vec<Option<Range<u32>>>,
    edges: Vec<(u32, f32)>,
    /// The expanded states, in order.
    picked: Vec<u32>,
    chunk: Chunk,
    successors: Vec<u32>,
}

/// The `initial` states and then the likeliest others, `count` in all unless there are fewer, or more initial ones.
pub(super) fn states(
    initial: Store,
    expander: &mut Expander,
    (count, most_bytes): (usize, usize),
    interrupt: &Interrupt,
) -> Result<Store, Stop> {
    let (width, count) = (expander.mover.evaluator.layout.width, count.max(initial.len()));
    let (waiting, rows) = (vec![1.0; initial.len()], vec![None; initial.len()]);
    let (edges, picked, chunk, successors) = Default::default();
    let mut flow = Flow { store: initial, waiting, rows, edges, picked, chunk, successors };
    let (mut threshold, mut sweeps) = (1.0, 0);
    while flow.picked.len() < count.min(flow.store.len()) {
        let (mut state, mut moved) = (0, 0.0);
        while state < flow.store.len() && flow.picked.len() < count {
            if interrupt.is_raised() {
                return Err(Stop::Interrupted);
            } else if flow.rows[state].is_none() && flow.waiting[state] >= threshold {
                flow.expand(state, width, expander)?;
                if (8 * width + 36) * flow.store.len() + 8 * flow.edges.len() > most_bytes.min(1 << 32) {
                    return Err(too_large());
                }
            }
            moved += flow.pass_on(state);
            state += 1;
        }
        sweeps += 1;
        if moved < threshold || sweeps == MOST_SWEEPS {
            (threshold, sweeps) = (threshold / 2.0, 0);
        }
    }
    let mut picked = Store::new(width);
    for state in flow.picked.iter().map(|&state| &flow.store.words[state as usize * width..][..width]) {
        picked.number(state, hash(state));
    }
    Ok(picked)
}

impl Flow {
    fn expand(&mut self, state: usize, width: usize, expander: &mut Expander) -> Result<(), Stop> {
        let Self { store, edges, chunk, successors, .. } = self;
        expander
            .fill(&store.words[state * width..][..width], chunk)
            .map_err(|fault| Stop::Refused(*fault))?;
        store.number_all(&chunk.outcomes.words, &chunk.hashes, successors);
        let (first, choices) = (edges.len() as u32, f64::from(chunk.choices[0]));
        let shares =
            chunk.outcomes.weights.iter().map(|&it| (expander.mover.calculator.float(it) / choices) as f32);
        edges.extend(successors.iter().copied().zip(shares));
        self.waiting.resize(store.len(), 0.0);
        self.rows.resize(store.len(), None);
        self.rows[state] = Some(first..edges.len() as u32);
        self.picked.push(state as u32);
        Ok(())
    }

    /// Returns how much has left the `state`.
    fn pass_on(&mut self, state: usize) -> f64 {
        let Some(row) = self.rows[state].as_ref().filter(|_| self.waiting[state] > 0.0) else { return 0.0 };
        let amount = std::mem::take(&mut self.waiting[state]);
        for &(next, share) in &self.edges[row.start as usize..row.end as usize] {
            self.waiting[next as usize] += amount * f64::from(share);
        }
        amount
    }
}
