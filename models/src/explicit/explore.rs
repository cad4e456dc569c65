//! Breadth-first search, in two stages that overlap: states are expanded on all threads, while one of them
//! numbers the successors of the batch before.

use std::sync::{Mutex, MutexGuard, PoisonError};

use games::mdp::{Builder, Target};
use games::{Interrupt, NumberId, Numbers};
use rayon::prelude::*;

use super::calculator::Calculator;
use super::code::{Compiler, Fault};
use super::layout::Layout;
use super::rows::{Chunk, Expander, Rules};
use super::store::Store;
use super::{Earnings, Needs, Origin, Space, deadlock_warning, initial, likeliest, scaling_assumptions};
use crate::{Diagnostic, Stop, System};

/// The transitions that a chunk should have, so that it stays in the cache, and a narrow search has several.
const CHUNK_EDGES: usize = 512;
/// The most chunks of a batch, for each thread.
const BATCH_CHUNKS: usize = 64;
/// The fewest chunks that are worth sharing among threads.
const SHARED_CHUNKS: usize = 2;

/// Builds what `needs` asks for. `progress` is told, now and then, how many states have been found.
pub fn explore(
    system: &System,
    needs: &Needs,
    interrupt: &Interrupt,
    progress: &mut dyn FnMut(usize),
) -> Result<Space, Stop> {
    explore_while(system, needs, interrupt, &mut |states, _| {
        progress(states);
        true
    })
}

/// Likewise, where `goes_on` is told of the states and the transitions. If it says no, that counts as an interrupt.
pub fn explore_while(
    system: &System,
    needs: &Needs,
    interrupt: &Interrupt,
    goes_on: &mut dyn FnMut(usize, usize) -> bool,
) -> Result<Space, Stop> {
    build(system, needs, None, interrupt, goes_on)
}

/// The `count` states that runs are likeliest to visit, and their successors, which are a frontier. Just
/// [`partial_answer`](crate::check::partial_answer) may be given this.
pub fn explore_likeliest(
    system: &System,
    needs: &Needs,
    count: usize,
    interrupt: &Interrupt,
) -> Result<Space, Stop> {
    build(system, needs, Some(count), interrupt, &mut |_, _| true)
}

fn build(
    system: &System,
    needs: &Needs,
    count: Option<usize>,
    interrupt: &Interrupt,
    goes_on: &mut dyn FnMut(usize, usize) -> bool,
) -> Result<Space, Stop> {
    let (layout, numbers) = (Layout::new(system.variables.clone()), Mutex::new(Numbers::default()));
    let rules = Rules::new(system, needs, &mut Compiler::new(&layout), &mut Calculator::new(&numbers));
    let expander = |_| Mutex::new(Expander::new(&rules, &layout, &numbers));
    let expanders: Vec<_> = (0..rayon::current_num_threads()).map(expander).collect();
    let mut store = initial::states(
        &system.initial,
        &layout,
        needs.most_bytes / bytes_of_a_state(layout.width),
        interrupt,
    )?;
    let initial = store.len();
    if let Some(count) = count {
        store = likeliest::states(store, &mut lock(&expanders[0]), (count, needs.most_bytes), interrupt)?;
    }
    let inner = count.map_or(usize::MAX, |_| store.len());
    let mut recorder = Recorder::new(store, system.rewards.len());
    search(&mut recorder, &expanders, (layout.width, needs.most_bytes, inner), interrupt, goes_on)?;
    let frontier = recorder.split_off_frontier(inner);

    let scaled = expanders
        .into_iter()
        .flat_map(|it| it.into_inner().unwrap_or_else(PoisonError::into_inner).mover.effects.scaled);
    let assumptions = scaling_assumptions(system, scaled);
    let Recorder { store: Store { words, .. }, builder, exit_rates, deadlocks, earnings, origins, .. } =
        recorder;
    let mdp = builder.finish(numbers.into_inner().unwrap_or_else(PoisonError::into_inner));
    let (actions, empty) = (system.actions.clone(), Space::empty(system.kind, layout, initial));
    let mut space = Space {
        words,
        mdp,
        exit_rates,
        deadlocks,
        frontier,
        earnings,
        origins,
        actions,
        assumptions,
        ..empty
    };
    if let Some(&first) = space.deadlocks.first().filter(|_| !system.may_stop) {
        let example = space.layout.describe(space.state(first as usize));
        space.warnings.push(deadlock_warning(space.deadlocks.len().into(), &example));
    }
    Ok(space)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Just the first `inner` states get their moves.
fn search(
    recorder: &mut Recorder,
    expanders: &[Mutex<Expander>],
    (width, most_bytes, inner): (usize, usize, usize),
    interrupt: &Interrupt,
    goes_on: &mut dyn FnMut(usize, usize) -> bool,
) -> Result<(), Stop> {
    let fill = |(words, chunk): (&[u64], &mut Chunk)| {
        lock(&expanders[rayon::current_thread_index().unwrap_or(0)]).fill(words, chunk)
    };
    let most = BATCH_CHUNKS * expanders.len();
    let [mut pending, mut fresh] = [(); 2].map(|()| (0..most).map(|_| Chunk::default()).collect::<Vec<_>>());
    let (mut expanded, mut waiting, mut batch, mut told) = (0, 0, Vec::new(), 0);
    while expanded < recorder.store.len() || waiting > 0 {
        if interrupt.is_raised() {
            goes_on(recorder.store.len(), recorder.edges);
            return Err(Stop::Interrupted);
        } else if recorder.store.len() > told + (1 << 16) {
            told = recorder.store.len();
            if !goes_on(told, recorder.edges) {
                return Err(Stop::Interrupted);
            }
        }
        recorder.builder.check_size(recorder.store.len()).map_err(|_| too_large())?;
        if recorder.store.len() * bytes_of_a_state(width) + recorder.builder.bytes() > most_bytes {
            return Err(too_large());
        }
        let size = (CHUNK_EDGES * recorder.states / recorder.edges.max(1)).clamp(1, CHUNK_EDGES);
        if expanded == inner {
            expanders.iter().for_each(|it| lock(it).halts = true);
        }
        let known = recorder.store.len().min(if expanded < inner { inner } else { usize::MAX }) - expanded;
        let is_shared = expanders.len() > 1 && known >= SHARED_CHUNKS * size;
        // Half of the unexpanded states are left for the next batch, so that it can be expanded while this one is
        // numbered.
        let count = if !is_shared {
            known.min(size)
        } else if waiting == 0 {
            known / 2
        } else {
            known
        }
        .min(most * size);
        batch.clear();
        batch.extend_from_slice(&recorder.store.words[expanded * width..][..count * width]);
        expanded += count;

        let mut record = || pending[..waiting].iter().for_each(|chunk| recorder.record(chunk));
        let fault: Option<Fault> = if is_shared {
            let chunks = batch.par_chunks(size * width).zip(&mut fresh).with_max_len(1);
            rayon::join(record, || chunks.find_map_first(|it| fill(it).err())).1
        } else {
            record();
            fill((&batch, &mut fresh[0])).err()
        };
        if let Some(fault) = fault {
            let has_too_many_outcomes =
                expanders.iter().any(|it| it.lock().is_ok_and(|it| it.mover.has_too_many_outcomes));
            return Err(if has_too_many_outcomes { Stop::Outgrown(*fault) } else { Stop::Refused(*fault) });
        }
        waiting = count.div_ceil(size);
        std::mem::swap(&mut pending, &mut fresh);
    }
    Ok(())
}

/// Its words, and its entry in the table.
fn bytes_of_a_state(width: usize) -> usize {
    8 * width + 16
}

/// The model so far.
struct Recorder {
    store: Store,
    builder: Builder,
    exit_rates: Vec<NumberId>,
    deadlocks: Vec<u32>,
    earnings: Vec<Earnings>,
    origins: Vec<Origin>,
    /// How many have been recorded.
    states: usize,
    edges: usize,
    successors: Vec<u32>,
    targets: Vec<Target>,
}

impl Recorder {
    fn new(store: Store, structures: usize) -> Self {
        let (builder, exit_rates, deadlocks, origins, successors, targets) = Default::default();
        let earnings = vec![Earnings::default(); structures];
        Self {
            store,
            builder,
            exit_rates,
            deadlocks,
            earnings,
            origins,
            states: 0,
            edges: 0,
            successors,
            targets,
        }
    }

    /// The states from the number `inner` on that were taken for deadlocks. They are made to earn nothing.
    fn split_off_frontier(&mut self, inner: usize) -> Vec<u32> {
        let frontier = self.deadlocks.split_off(self.deadlocks.partition_point(|&it| (it as usize) < inner));
        for Earnings { states, .. } in self.earnings.iter_mut().filter(|it| !it.states.is_empty()) {
            frontier.iter().for_each(|&state| states[state as usize] = NumberId::ZERO);
        }
        frontier
    }

    fn record(&mut self, chunk: &Chunk) {
        let Self { store, builder, earnings, successors, targets, .. } = self;
        store.number_all(&chunk.outcomes.words, &chunk.hashes, successors);
        self.exit_rates.extend(&chunk.exit_rates);
        self.origins.extend(&chunk.origins);
        self.deadlocks.extend(chunk.deadlocks.iter().map(|place| self.states as u32 + place));
        earnings.iter_mut().zip(&chunk.costs).for_each(|(all, costs)| all.edges.extend(costs));
        let mut earners = smallvec::SmallVec::<[_; 4]>::new();
        for (all, [states, moves]) in earnings.iter_mut().zip(&chunk.rewards) {
            all.states.extend(states);
            if !moves.is_empty() {
                all.moves.states.resize(self.states, NumberId::ZERO);
                earners.push((&mut all.moves, moves));
            }
        }

        let (mut index, mut first) = (0, 0);
        for &choices in &chunk.choices {
            for (all, own) in &mut earners {
                all.states.push(if choices == 1 { own[index] } else { NumberId::ZERO });
            }
            targets.clear();
            for _ in 0..choices {
                let edges = first..chunk.ends[index] as usize;
                let (probabilities, states) =
                    (&chunk.outcomes.weights[edges.clone()], &successors[edges.clone()]);
                if choices == 1 {
                    builder.add_chance(probabilities, states);
                } else if edges.len() == 1 && earners.iter().all(|(_, own)| own[index] == NumberId::ZERO) {
                    targets.push(Target::state(states[0]));
                } else {
                    targets.push(builder.add_draw(probabilities, states));
                    earners.iter_mut().for_each(|(all, own)| all.draws.push(own[index]));
                }
                (index, first) = (index + 1, edges.end);
            }
            match choices {
                0 => builder.add_unexplored(),
                1 => {}
                _ => builder.add_choice(targets),
            }
        }
        self.states += chunk.choices.len();
        self.edges += first;
    }
}

pub(super) fn too_large() -> Stop {
    Stop::Outgrown(Diagnostic::new(
        "the explicit engine takes at most 2^30 states and 2^31 transitions",
        None,
    ))
}
