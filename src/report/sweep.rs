//! The files that `--csv` and `--plot` ask for.

use super::chart::{self, Chart};
use super::csv;
use super::plot::{Layout, closing};
use crate::answer::Findings;
use crate::job::Job;
use crate::message::Message;
use crate::output;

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

pub(crate) fn write(job: &Job, findings: &Findings) -> Result<(), Message> {
    if let Some(path) = &job.options.experiment.csv {
        output::write(path, csv::render(job, findings))?;
    }
    if let Some(path) = &job.options.experiment.plot {
        let rounds = job
            .tasks
            .iter()
            .zip(&findings.answers)
            .map(|(task, answer)| Chart { title: task.text.clone(), ..closing(task, answer) });
        let svg = if plots_rounds(job) {
            chart::render(&rounds.collect::<Vec<_>>())
        } else {
            Layout::new(job)?.render(job, findings)
        };
        output::write(path, svg)?;
    }
    Ok(())
}
