//! Sweeps and `qprover bench`.

mod cluster;
mod plans;
mod resuming;
mod suites;
mod support;
mod sweeps;
