//! What the last game shows, in the program's own terms.

use frontend::cfg::Program;
use frontend::{Diagnostic, Place};
use games::{Game, Interrupt, Query};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::GameEngine;
use crate::boolean_program::normal_form;
use crate::execute::Halt;
use crate::game::GameBuilder;
use crate::refine::Member;
use crate::state::{name, scalar_ids};
use crate::trace::replay::Replayer;
use crate::trace::search::{Extent, Path, Search};
use crate::trace::used_functions::used_functions;
use crate::trace::{Run, Wanted};

/// So many paths through the game are tried besides one for each run that is wanted.
const SPARE_PATHS: usize = 4;
/// A visit of the search takes about as long as so many steps of the program.
const STEPS_PER_VISIT: usize = 100;

impl GameEngine<'_> {
    /// The likeliest runs under the best strategy that the last game shows for the adversary. Each is confirmed
    /// on `whole`, the program before it was reduced.
    pub fn runs(
        &mut self,
        query: &Query,
        wanted: &Wanted,
        whole: &Program,
        interrupt: &Interrupt,
    ) -> Vec<Run> {
        let reduced = self.portfolio.active.builder.machine();
        let names = scalar_ids(reduced.program()).map(|id| name(reduced.program(), id));
        let relevant = names.chain(wanted.globals.iter().map(|&name| name.to_owned())).collect();
        let mut replayer =
            Replayer::new(whole, reduced.interpreter.precision.max_depth, relevant, wanted, interrupt);

        let Member { builder: GameBuilder { space, built, .. }, boolean, .. } =
            self.portfolio.unsummarised(interrupt);
        let Some(strategy) = games::strategy(&built.game, query, interrupt) else { return vec![] };

        let confirm = |Path { log_probability, end, script, lasso }| {
            let reaches = end == Game::GOAL;
            // A choice that slicing dropped may lead to undefined behaviour, as a null result does.
            let mut plays = [0, 1].into_iter().filter_map(|filler| match lasso {
                Some(lasso) => replayer.play_lasso(script.clone(), lasso, filler),
                None => replayer.play(script.clone(), filler),
            });
            let played = plays.find(|played| match played.halt {
                _ if lasso.is_some() => true,
                Halt::Goal => reaches,
                Halt::Miss | Halt::Stopped(_) => !reaches,
                Halt::Unmodelled(_) => false,
            })?;
            Some(Run {
                log_probability,
                reaches,
                loop_start: played.loop_start,
                used_functions: used_functions(&mut replayer, &script, &played),
                reward: played.reward,
                picks: played.picks,
                traced: played.traced,
                end: played.end,
            })
        };
        let extent = Extent { paths: 2 * wanted.count + SPARE_PATHS, visits: wanted.steps / STEPS_PER_VISIT };
        let parts = (space, &*built, &boolean.predicates);
        let search = Search::new(parts, &strategy, (wanted.ends, wanted.lassos), extent, interrupt);
        search.take(extent.paths).filter_map(confirm).take(wanted.count).collect()
    }

    /// The work so far, in the units of [`Settings::patience`](crate::Settings::patience).
    pub fn effort(&self) -> u64 {
        self.portfolio.members().map(Member::effort).sum()
    }

    /// Whether the last game is the decision diagram of merged paths.
    pub fn is_merged(&self) -> bool {
        self.portfolio.active.is_merged()
    }

    /// The argument for each loop that the last game summarises, at a line of that loop.
    pub fn summaries(&self) -> Vec<Diagnostic> {
        let builder = &self.portfolio.active.builder;
        let (machine, mut found) = (builder.machine(), IndexMap::new());
        for (position, argument) in &builder.built.arguments {
            found.entry(argument).or_insert(*position);
        }
        found
            .into_iter()
            .map(|(argument, position)| Diagnostic::new(argument, machine.program().place(position)))
            .collect()
    }

    /// At most `most` predicates of the last game, each at a line where it is observed.
    pub fn predicates(&mut self, most: usize) -> Vec<Diagnostic> {
        let Member { builder: GameBuilder { space, built, .. }, boolean, .. } = &mut self.portfolio.active;
        let machine = &mut space.graph.machine;
        let (mut seen, mut found) = (FxHashSet::default(), IndexMap::new());
        for symbolic in built.game.nodes().filter_map(|node| Some(built.state(node)?.symbolic)) {
            for &term in boolean.predicates.of_built(symbolic) {
                let term = normal_form(&mut machine.interpreter.terms, term);
                if found.len() < most && seen.insert(term) {
                    let prefix =
                        if machine.interpreter.terms.width(term) == 1 { "" } else { "the value of " };
                    let text = format!("{prefix}{}", machine.phrase(symbolic, term));
                    found.entry(text).or_insert(machine.position(symbolic));
                }
            }
        }
        found.sort_by(|_, a, _, b| a.cmp(b));
        let files = &machine.program().files;
        let located = found.into_iter().map(|(message, position)| {
            let place = Place::Line { file: files[position.file].clone(), line: position.line };
            Diagnostic::new(message, place)
        });
        located.collect()
    }
}
