//! Sweeps and `qprover bench`.

#[expect(dead_code, reason = "each test crate uses a part")]
#[path = "../common/mod.rs"]
mod common;

mod cluster;
mod plans;
mod resuming;
mod suites;
mod support;
mod sweeps;
