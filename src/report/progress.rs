//! Live progress: one line on a terminal, or a line for each round in the log.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{decimal, summary};
use crate::answer::Answer;
use crate::job::{Job, Task};
use crate::options::Options;

/// The line is erased when this is dropped.
pub(crate) struct Progress<'a> {
    options: &'a Options,
    line: ProgressBar,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(job: &'a Job) -> Self {
        let style =
            ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}").expect("a valid template");
        let line = if job.options.verbose > 0 { ProgressBar::hidden() } else { ProgressBar::new_spinner() };
        let line =
            line.with_style(style).with_message("reading the program").with_finish(ProgressFinish::AndClear);
        if !line.is_hidden() {
            line.enable_steady_tick(Duration::from_millis(100));
        }
        Self { options: &job.options, line }
    }

    pub(crate) fn show(&self, task: &Task, answer: &Answer) {
        let bounds = decimal::interval(answer.bounds, 7);
        let text = format!("{bounds} after {}: {}", summary::effort(self.options, answer), task.text);
        log::info!("{text}");
        self.line.set_message(text);
    }
}
