//! What the last game shows, in the program's own terms.

use frontend::cfg::Program;
use frontend::{Diagnostic, Place};
use games::{Game, Interrupt, Query};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::GameEngine;
use super::lane::Lane;
use super::observed::essence;
use super::search::{Extent, Search, Way};
use crate::explorer::Explorer;
use crate::machine::{Machine, Policy, Stage, Target};
use crate::{Run, Wanted};

/// So many ways through the game are tried besides one for each run that is wanted.
const SPARE_WAYS: usize = 4;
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
        let reduced = self.lane.explorer.machine();
        let names = reduced.scalar_ids().map(|id| reduced.name(id));
        let relevant = names.chain(wanted.globals.iter().map(|&name| name.to_owned())).collect();
        let mut stage = Stage { relevant, steps_left: wanted.steps, interrupt };

        let Lane { explorer: Explorer { space, built, .. }, predicates, .. } = &mut self.lane;
        let Some(strategy) = games::strategy(&built.game, query, interrupt) else { return vec![] };
        let mut machine = Machine::new(whole, Policy::new(self.settings.max_depth));
        let confirm = |Way { log_probability, end, script }| {
            let reaches = end == Game::GOAL;
            let target = if reaches { Target::Goal } else { Target::Miss };
            // A choice that slicing dropped may lead to undefined behaviour, as a null result does.
            let mut plays =
                [0, 1].into_iter().filter_map(|filler| machine.play(script.clone(), filler, &mut stage));
            let played = plays.find(|played| played.target == target)?;
            Some(Run {
                log_probability,
                reaches,
                reward: played.reward,
                picks: played.picks,
                end: played.end,
            })
        };
        let extent = Extent { ways: 2 * wanted.count + SPARE_WAYS, visits: wanted.steps / STEPS_PER_VISIT };
        let parts = (space, &*built, &predicates.observed);
        let search = Search::new(parts, &strategy, wanted.ends, extent, interrupt);
        search.take(extent.ways).filter_map(confirm).take(wanted.count).collect()
    }

    /// At most `most` predicates of the last game, each at a line where it is observed.
    pub fn predicates(&mut self, most: usize) -> Vec<Diagnostic> {
        let Lane { explorer: Explorer { space, built, .. }, predicates, .. } = &mut self.lane;
        let machine = &mut space.unfolding.machine;
        let (mut seen, mut found) = (FxHashSet::default(), IndexMap::new());
        for shape in built.game.nodes().filter_map(|node| Some(built.state(node)?.shape)) {
            for &term in predicates.observed.of_built(shape) {
                let term = essence(&mut machine.terms, term);
                if found.len() < most && seen.insert(term) {
                    let prefix = if machine.terms.width(term) == 1 { "" } else { "the value of " };
                    let text = format!("{prefix}{}", machine.phrase(shape, term));
                    found.entry(text).or_insert(machine.position(shape));
                }
            }
        }
        found.sort_by(|_, a, _, b| a.cmp(b));
        let files = &machine.program().files;
        let located = found.into_iter().map(|(message, position)| {
            let place = Place::Line { file: files[position.file].clone(), line: position.line };
            Diagnostic { message, place: Some(place), hint: None }
        });
        located.collect()
    }
}
