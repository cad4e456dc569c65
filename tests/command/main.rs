//! The command and the library, as users call them. These are one crate, since each crate takes time to build.

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod calculi;
mod ci;
mod cli;
mod compile_commands;
mod constants;
mod engines;
mod experiments;
mod explaining;
mod heuristics;
mod host;
mod install;
mod layers;
mod library;
mod limits;
mod manual;
mod models;
mod native;
mod outputs;
mod ping;
mod sharing;
mod stored;
mod systems;
mod temporal;
mod warnings;
