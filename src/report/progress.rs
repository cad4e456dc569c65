//! Live progress: one line on a terminal, or a line for each round in the log.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{decimal, summary};
use crate::answer::Answer;
use crate::job::{Job, Task};
use crate::options::Options;

/// A line for work that has so many steps. It shows on a terminal alone, and is erased when it is dropped.
pub(crate) fn bar(steps: usize, is_hidden: bool) -> ProgressBar {
    let count = if steps > 1 { "[{bar:20}] {pos}/{len} " } else { "" };
    let style = ProgressStyle::with_template(&format!("{{spinner}} {{elapsed:>3}} {count}{{wide_msg}}"));
    let line = if is_hidden { ProgressBar::hidden() } else { ProgressBar::new(steps as u64) };
    line.set_style(style.expect("a valid template").progress_chars("=> "));
    if !line.is_hidden() {
        line.enable_steady_tick(Duration::from_millis(100));
    }
    line.with_finish(ProgressFinish::AndClear)
}

/// The line is erased when this is dropped.
pub(crate) struct Progress<'a> {
    options: &'a Options,
    line: ProgressBar,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(job: &'a Job) -> Self {
        let line = bar(job.rows().count(), job.options.verbose > 0).with_message("reading");
        Self { options: &job.options, line }
    }

    /// Counts a result that is final.
    pub(crate) fn advance(&self) {
        self.line.inc(1);
    }

    pub(crate) fn show(&self, task: &Task, answer: &Answer) {
        let bounds = decimal::interval(answer.bounds, 7);
        let text = format!("{bounds} after {}: {}", summary::effort(self.options, answer), task.text);
        log::info!("{text}");
        self.line.set_message(text);
    }
}
