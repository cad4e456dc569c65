//! What ties a choice in the reduced CFG to the same one in the lowered CFG, and that one to the source.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::Program;

/// The identity of a node.
#[derive(Clone, Debug, Default)]
pub struct Tag {
    /// The sum of the keys on a call stack names a choice in its context, and no reduction changes that sum.
    /// Byte `i` of what is chosen has the sum plus `i`. Lowering gives each node a key of random bits.
    pub key: u64,
    /// What the node is a part of, if the user would know that by a name.
    pub label: Option<Arc<Label>>,
    /// The index of the monitor whose formula it evaluates. Such a node is no part of the program's own behaviour.
    pub(crate) monitor: Option<usize>,
    /// Whether it is the header of a loop that is known to end.
    pub(crate) ends: bool,
}

/// A call that chooses, or a variable that starts with a chosen value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The function or the variable.
    pub name: String,
    /// What is chosen.
    pub role: Role,
    /// The linker's name for it, where `asm("name")` gives it another.
    pub renamed: Option<String>,
    /// Where it is in the preprocessed file, which orders the calls on one line.
    pub offset: usize,
}

/// What a labelled node chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The result of `coin`, `rand` or one of their kin.
    Draw,
    /// What a function with no body writes through an argument. Floating-point ones are not counted.
    Argument(usize),
    /// The `errno` that it leaves.
    Errno,
    /// Its result, if that is no pointer.
    Result,
    /// Which pointer it returns: 0 is null, 1 is an object of its own, and each further value is the next of the
    /// arguments whose bits are set here. Then what such an object holds.
    Pointer(u32),
    /// What it leaves in a variable that no file defines.
    Changed,
    /// Nothing: it does not return.
    Stop,
    /// An integer argument of the entry function.
    Parameter {
        /// Its place among all the arguments.
        index: usize,
        /// Its place among those that are not floating-point.
        register: usize,
    },
    /// The value of an uninitialised variable.
    Uninitialised,
    /// The initial value of a variable that no file defines.
    Undefined,
}

impl Program {
    pub(crate) fn assign_keys(&mut self) {
        for (id, function) in self.functions.iter_mut_enumerated() {
            for (index, node) in function.nodes.iter_mut_enumerated() {
                let mut hasher = DefaultHasher::new();
                (id, index).hash(&mut hasher);
                node.tag.key = hasher.finish();
            }
        }
    }
}
