//! What can be learnt from the edges of a game, without arithmetic.

mod accepting;
mod attractor;
mod component;
mod end_components;
mod order;
mod qualitative;
mod scc;

pub(crate) use accepting::Marked;
pub(crate) use attractor::{Opponent, ensure_progress};
pub(crate) use component::{Component, Excerpt, Extractor, Owner};
pub(crate) use end_components::{collapse_end_components, end_components};
pub(crate) use order::{back_edge_targets, breadth_first_order, likely_first_order};
pub(crate) use qualitative::{Class, Classes, classify};
pub(crate) use scc::{Sccs, Segment};
