//! Live progress: one line on a terminal, or a line for each step in the log.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::format::decimal;
use crate::outcome::Answer;
use crate::report::summary;
use crate::request::Request;
use crate::verify::Phase;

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

pub(super) fn show(line: &ProgressBar, request: &Request, phase: Phase, answer: Option<&Answer>) {
    let text = match answer.filter(|_| !matches!(phase, Phase::Reading | Phase::Lowering)) {
        None => phase.to_string(),
        Some(answer) if answer.size.states == 0 && answer.rounds.is_empty() => {
            format!("{phase}: {}", answer.task.text)
        }
        Some(answer) => {
            let (bounds, effort) = (decimal::interval(answer.bounds, 7), summary::effort(request, answer));
            format!("{phase}: {bounds} after {effort}: {}", answer.task.text)
        }
    };
    log::info!("{text}");
    line.set_message(text);
}
