//! The flags that steer refinement.

use std::fmt::Write;
use std::sync::Arc;

use abstraction::heuristics::{
    APPROXIMATIONS, Approximation, Heuristics, Named, SELECTORS, SPLITTERS, SPREADS, Selector, Splitter,
    Spread,
};
use abstraction::{Settings, TACTICS, Tracking};
use clap::Args;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};

use crate::request::tracking;

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Refinement")]
pub(crate) struct Refinement {
    /// How to split a pivot
    #[arg(long, value_name = "HOW", default_value = SPLITTERS[0].name, value_parser = one_of(SPLITTERS))]
    split: Named<dyn Splitter>,

    /// Which pivots to split
    #[arg(long, value_name = "WHICH", default_value = SELECTORS[0].name, value_parser = one_of(SELECTORS))]
    pivots: Named<dyn Selector>,

    /// How far new predicates spread
    #[arg(long, value_name = "HOW", default_value = SPREADS[0].name, value_parser = one_of(SPREADS))]
    spread: Named<dyn Spread>,

    /// How precisely to abstract an edge
    #[arg(long, value_name = "HOW", default_value = APPROXIMATIONS[0].name, value_parser = one_of(APPROXIMATIONS))]
    abstraction: Named<dyn Approximation>,

    /// Which variables keep their values beside predicates: auto, off, or names with commas between
    #[arg(long, value_name = "WHICH", default_value = "auto", value_parser = tracking)]
    track_values: Tracking,

    /// Start with this predicate over integer variables; may be repeated
    #[arg(long = "predicate", value_name = "EXPR", allow_hyphen_values = true)]
    pub(crate) predicates: Vec<String>,

    /// Turn this tactic off; may be repeated
    #[arg(long, value_name = "TACTIC", value_delimiter = ',', value_parser = tactic(), hide_possible_values = true)]
    without: Vec<&'static str>,

    /// Expand N states in the first game, before any tactic has a turn
    #[arg(long, value_name = "N", default_value_t = Settings::default().first_states, value_parser = states())]
    first_states: usize,

    /// Describe the heuristics and the tactics
    #[arg(long, exclusive = true)]
    pub(crate) list_heuristics: bool,
}

fn states() -> RangedU64ValueParser<usize> {
    (1..=1 << 25).into()
}

impl Refinement {
    pub(super) fn settings(&self, max_depth: usize) -> Settings {
        let heuristics = Heuristics {
            splitter: self.split,
            selector: Arc::new(self.pivots),
            spread: self.spread,
            approximation: self.abstraction,
        };
        let (tracking, without) = (self.track_values.clone(), self.without.clone());
        Settings {
            max_depth,
            tracking,
            heuristics,
            without,
            first_states: self.first_states,
            ..Settings::default()
        }
    }
}

fn one_of<T: ?Sized + Sync>(all: &'static [Named<T>]) -> impl TypedValueParser<Value = Named<T>> {
    PossibleValuesParser::new(all.iter().map(|named| named.name))
        .map(|name| *all.iter().find(|named| named.name == name).expect("the name is a possible value"))
}

fn tactic() -> impl TypedValueParser<Value = &'static str> {
    let names = || TACTICS.iter().map(|tactic| tactic.name);
    PossibleValuesParser::new(names())
        .map(move |name| names().find(|&it| it == name).expect("the name is a possible value"))
}

/// What `--list-heuristics` prints.
pub(crate) fn list_heuristics() -> String {
    fn rows<T: ?Sized>(all: &[Named<T>]) -> Vec<(&'static str, &'static str)> {
        all.iter().map(|named| (named.name, named.summary)).collect()
    }
    let tracking = vec![
        ("auto", "keep values and terms beside predicates, where that pays"),
        ("off", "pure predicate abstraction of the integer variables"),
        ("NAME,...", "keep the values of just these variables"),
    ];
    let flags = [
        ("--split", rows(SPLITTERS)),
        ("--pivots", rows(SELECTORS)),
        ("--spread", rows(SPREADS)),
        ("--abstraction", rows(APPROXIMATIONS)),
        ("--track-values", tracking),
    ];
    let mut text = String::new();
    for (flag, rows) in flags {
        _ = writeln!(text, "{flag}");
        for (index, (name, summary)) in rows.into_iter().enumerate() {
            _ = writeln!(text, "  {name:<18}{summary}{}", if index == 0 { " (default)" } else { "" });
        }
    }
    text.push_str("--without\n");
    for tactic in TACTICS {
        _ = writeln!(text, "  {:<18}{}", tactic.name, tactic.summary);
    }
    text
}
