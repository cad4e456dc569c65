//! The chart that `--plot` asks for.

use super::chart::{self, Chart};
use super::plot::{Layout, closing};
use crate::answer::Findings;
use crate::job::Job;
use crate::message::Message;

/// Refuses, before the work starts, a plot that cannot be drawn.
pub(crate) fn check(job: &Job) -> Result<(), Message> {
    let Some(path) = &job.options.experiment.plot else { return Ok(()) };
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
        return Err(Message::new(format!("--plot writes SVG, which {} is not", path.display()))
            .hint("give a name that ends in .svg"));
    }
    if plots_rounds(job) { Ok(()) } else { Layout::new(job).map(drop) }
}

fn plots_rounds(job: &Job) -> bool {
    job.settings.len() == 1 && job.options.refines()
}

/// The job has passed [`check`].
pub(super) fn plot(job: &Job, findings: &Findings) -> String {
    if !plots_rounds(job) {
        return Layout::new(job).expect("the plot can be drawn").render(job, findings);
    }
    let rounds = job.tasks.iter().zip(&findings.answers);
    let charts = rounds.map(|(task, answer)| Chart { title: task.text.clone(), ..closing(task, answer) });
    chart::render(&charts.collect::<Vec<_>>())
}
