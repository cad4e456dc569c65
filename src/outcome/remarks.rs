//! Warnings, assumptions and notes, and how those of a sweep are put together.

use diagnostics::Diagnostic;
use indexmap::{IndexMap, IndexSet};

use super::{Answer, unfinished};
use crate::request::Sweep;

/// In a sweep, the causes of a warning are given for so many settings.
const MOST_EXPLAINED: usize = 3;

/// Something that the work has to say, besides the bounds.
#[derive(Clone, Debug)]
pub(crate) enum Remark {
    Warning(Diagnostic),
    /// A warning, and a cause of it that may differ from setting to setting, such as a probability.
    Caused(Diagnostic, String),
    Assumption(Diagnostic),
    /// The function with no body of that name is one of which the adversary makes use, as the text says.
    UsedFunction(String, String),
    /// Such as the states that a filter lists.
    Note(Diagnostic),
    /// A stage of the method, as text.
    Dump(String),
}

/// Remarks, sorted by kind. No warning or assumption comes twice.
#[derive(Debug, Default)]
pub(crate) struct Remarks {
    /// With notes on when each applies, and why.
    pub(crate) warnings: Vec<Diagnostic>,
    /// Those of which the adversary makes use come first, each with a note.
    pub(crate) assumptions: IndexSet<Diagnostic>,
    pub(crate) notes: Vec<Diagnostic>,
    pub(crate) dump: String,
}

/// The settings under which a warning applies, by their indices, each with its causes.
type Occasions = std::collections::BTreeMap<usize, IndexSet<String>>;

impl Remarks {
    /// Each remark and each answer comes with the index of its setting. The answers add their open checks,
    /// and the place that a search had reached when it was cut off.
    pub(super) fn gather<'a>(
        remarks: impl Iterator<Item = (usize, &'a Remark)>,
        answers: impl IntoIterator<Item = (&'a Answer, usize)>,
        sweep: &Sweep,
    ) -> Self {
        let (mut all, mut warnings) = (Self::default(), IndexMap::<Diagnostic, Occasions>::new());
        let mut warn = |warning, setting, cause: Option<&String>| {
            warnings.entry(warning).or_default().entry(setting).or_default().extend(cause.cloned());
        };
        let mut used_functions = IndexMap::new();
        for (setting, remark) in remarks {
            match remark {
                Remark::Warning(warning) => warn(warning.clone(), setting, None),
                Remark::Caused(warning, cause) => warn(warning.clone(), setting, Some(cause)),
                Remark::Assumption(assumption) => _ = all.assumptions.insert(assumption.clone()),
                Remark::UsedFunction(function, note) => _ = used_functions.entry(&**function).or_insert(note),
                Remark::Note(note) => all.notes.push(note.clone().maybe_note(sweep.note_on(&[setting]))),
                Remark::Dump(text) => all.dump += text,
            }
        }
        all.assumptions = ranked(all.assumptions, &used_functions);
        for (answer, setting) in answers {
            answer.reached.iter().for_each(|it| warn(it.clone(), setting, None));
            answer.open.iter().flat_map(unfinished::open_checks).for_each(|it| warn(it, setting, None));
        }
        all.warnings = warnings.into_iter().map(|(it, occasions)| annotated(it, &occasions, sweep)).collect();
        all
    }
}

fn ranked(
    assumptions: IndexSet<Diagnostic>,
    used_functions: &IndexMap<&str, &String>,
) -> IndexSet<Diagnostic> {
    let rank =
        |assumption: &Diagnostic| used_functions.get_index_of(frontend::bodiless_function(assumption)?);
    let mut ranked = Vec::from_iter(assumptions.into_iter().map(|it| (rank(&it), it)));
    ranked.sort_by_key(|&(rank, _)| rank.unwrap_or(usize::MAX));
    ranked
        .into_iter()
        .map(|(rank, it)| it.maybe_note(rank.map(|rank| used_functions[rank].clone())))
        .collect()
}

fn annotated(warning: Diagnostic, occasions: &Occasions, sweep: &Sweep) -> Diagnostic {
    let mut warning = warning.maybe_note(sweep.note_on(&occasions.keys().copied().collect::<Vec<_>>()));
    for (&setting, causes) in occasions.iter().take(MOST_EXPLAINED) {
        let context = sweep.note_on(&[setting]).filter(|_| occasions.len() > 1);
        let context = context.map(|context| context + ": ").unwrap_or_default();
        warning.notes.extend(causes.iter().map(|cause| format!("{context}{cause}")));
    }
    warning
}
