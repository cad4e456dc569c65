//! Finds the runs that explain a result.

use abstraction::GameEngine;
use frontend::Sources;
use frontend::cfg::Role;
use games::{Interrupt, Query};

use crate::explanation::{Explanation, Sought};
use crate::job::Task;

const MOST_RUNS: usize = 3;

/// `engine` has solved `query` on the task's reduced program.
pub(super) fn explain(
    engine: &mut GameEngine,
    (sources, task): (&Sources, &Task),
    query: &Query,
    interrupt: &Interrupt,
) -> Option<Explanation> {
    // Lowering gives the same program again, with the same keys.
    let whole = sources.lower(&task.monitor).ok()?.program;
    let sought = Sought::of(query);
    let runs = engine.runs(query, sought.ends(), MOST_RUNS, &whole, interrupt);
    let labels = whole
        .functions
        .iter()
        .flat_map(|function| &function.nodes)
        .filter_map(|node| node.tag.label.as_ref());
    let bodiless = labels.filter(|label| matches!(label.role, Role::Errno | Role::Stop));
    Some(Explanation { sought, runs, bodiless: bodiless.map(|label| label.name.clone()).collect() })
}
