//! Systems, as users meet them. Their values are in `tests/cases/systems/`.

mod bad_input;
mod explaining;
mod linux;
mod starting;

use crate::common::project::Project;
use crate::common::{Finished, finish};

const BOOKING: &str = "examples-c/booking.toml";

/// Builds and runs a witness, by the commands that qprover has printed.
fn replay(project: &Project, saving: &Finished) -> Finished {
    let recipe = &saving.stderr[saving.stderr.find("cc -g").expect("the commands are printed")..];
    finish(&mut project.shell(&format!("qprover --print-header > qprover.h && {recipe}")))
}
