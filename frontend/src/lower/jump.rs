//! Jumps, and what they do to the variables whose scopes they cross.
//!
//! The automatic variables of a function form a tree, in which each one's parent is the variable declared
//! last before it that is still in scope. A jump runs the cleanups on the way up from its source, and lets
//! the adversary pick the values on the way down to its target.

use indexmap::IndexMap;

use super::bits::equals;
use super::link::SymbolId;
use super::place::{Location, Place};
use super::value::Value;
use super::{Lowerer, Result};
use crate::cfg::{Base, Expr, NodeId, Op};

/// The address that `&&label` gives to the first label. It lies in no object.
const FIRST_LABEL_ADDRESS: usize = 0x1000;

/// Where in a function control is, as far as scopes go.
#[derive(Clone, Copy, Default)]
pub(super) struct Live {
    /// The variable declared last among those in scope, as an index into [`Jumps::variables`].
    variable: Option<usize>,
    /// The innermost block, as an index into [`Jumps::blocks`], or none for the function's own.
    block: Option<usize>,
}

/// What happens when a variable goes out of scope.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    Nothing,
    Free,
    Cleanup(SymbolId),
}

#[derive(Clone)]
struct Automatic {
    place: Place,
    exit: Exit,
    parent: Live,
}

/// A node, and the variables in scope there.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) node: NodeId,
    pub(super) live: Live,
}

/// A `switch` whose body is being lowered.
pub(super) struct Switch {
    /// The type of what is switched on.
    pub(super) ty: crate::types::Type,
    pub(super) cases: Vec<Case>,
    pub(super) default: Option<Target>,
}

/// A label in a `switch`, with its least and its greatest value, and its offset in the source.
pub(super) struct Case {
    pub(super) values: [i128; 2],
    pub(super) target: Target,
    pub(super) offset: usize,
}

enum Destination<'a> {
    Label(&'a str),
    Computed(Expr),
}

/// A `goto`, which is completed once every label is known.
struct Goto<'a> {
    from: Target,
    to: Destination<'a>,
    offset: usize,
}

#[derive(Default)]
pub(super) struct Jumps<'a> {
    variables: Vec<Automatic>,
    /// The block around each block.
    blocks: Vec<Option<usize>>,
    pub(super) live: Live,
    pub(super) breaks: Vec<Target>,
    pub(super) continues: Vec<Target>,
    pub(super) switches: Vec<Switch>,
    labels: IndexMap<&'a str, Target>,
    /// The labels whose address is taken.
    addressed: indexmap::IndexSet<&'a str>,
    gotos: Vec<Goto<'a>>,
}

impl<'a> Jumps<'a> {
    pub(super) fn declare(&mut self, place: Place, exit: Exit) {
        self.variables.push(Automatic { place, exit, parent: self.live });
        self.live.variable = Some(self.variables.len() - 1);
    }

    /// Returns what was live before.
    pub(super) fn enter_block(&mut self) -> Live {
        let outer = self.live;
        self.live.block = Some(self.blocks.len());
        self.blocks.push(outer.block);
        outer
    }

    fn is_within(&self, inner: Option<usize>, outer: Option<usize>) -> bool {
        outer.is_none()
            || std::iter::successors(inner, |&block| self.blocks[block]).any(|block| Some(block) == outer)
    }

    /// Whether any variable in scope has something to do when it leaves it.
    pub(super) fn has_exits(&self) -> bool {
        let mut chain =
            std::iter::successors(self.live.variable, |&index| self.variables[index].parent.variable);
        chain.any(|index| !matches!(self.variables[index].exit, Exit::Nothing))
    }
}

impl<'a> Lowerer<'a> {
    /// A new open node in the present scope.
    pub(super) fn jump_target(&mut self) -> Target {
        Target { node: self.graph.node(), live: self.frame.jumps.live }
    }

    /// Goes on at a new node, to which others can jump.
    pub(super) fn landmark(&mut self) -> Target {
        let target = self.jump_target();
        self.graph.enter(target.node);
        target
    }

    /// `&&label`.
    pub(super) fn label_address(&mut self, label: &'a str) -> Value {
        let number = FIRST_LABEL_ADDRESS + self.frame.jumps.addressed.insert_full(label).0;
        self.integer(number as u128, self.target.pointer())
    }

    /// Goes from one scope to another, or out of the function. A parent's index is less than its child's.
    pub(super) fn cross(&mut self, source: Live, target: Option<Live>) -> Result<()> {
        let (mut from, mut to) = (source.variable, target.and_then(|target| target.variable));
        while let Some(index) = from.max(to).filter(|_| from != to) {
            let Automatic { place, exit, parent } = self.frame.jumps.variables[index].clone();
            if from < to {
                if matches!(exit, Exit::Free) {
                    return self.fail("this jumps into the scope of a variable-length array");
                }
                self.havoc(&place);
                to = parent.variable;
                continue;
            }
            match exit {
                Exit::Nothing => {}
                Exit::Free => self.graph.emit(Op::Free(self.address_of(place.clone())?.expr)),
                Exit::Cleanup(function) => {
                    drop(self.call_symbol(function, None, vec![self.address_of(place.clone())?], false)?)
                }
            }
            // A variable lives to the end of its block, even if a jump goes to before its declaration.
            if let Location::Memory(Expr::Address(Base::Slot(slot), _)) = place.location
                && target.is_some_and(|target| !self.frame.jumps.is_within(target.block, parent.block))
            {
                self.graph.emit(Op::Expire(slot));
            }
            from = parent.variable;
        }
        Ok(())
    }

    pub(super) fn jump(&mut self, from: Live, to: Target) -> Result<()> {
        self.cross(from, Some(to.live))?;
        self.graph.jump(to.node);
        Ok(())
    }

    pub(super) fn define_label(&mut self, name: &'a str) -> Result<()> {
        let target = self.landmark();
        if self.frame.jumps.labels.insert(name, target).is_some() {
            return self.fail(format!("the label `{name}` is defined twice"));
        }
        self.passed_label(name)
    }

    pub(super) fn goto(&mut self, label: &'a str) -> Result<()> {
        if self.frame.jumps.labels.contains_key(label) {
            self.loop_turns()?;
        }
        self.defer(Destination::Label(label));
        Ok(())
    }

    /// `goto *address`.
    pub(super) fn computed_goto(&mut self, address: Expr) -> Result<()> {
        self.loop_turns()?;
        self.defer(Destination::Computed(address));
        Ok(())
    }

    fn defer(&mut self, to: Destination<'a>) {
        let from = self.jump_target();
        self.graph.jump(from.node);
        self.frame.jumps.gotos.push(Goto { from, to, offset: self.graph.offset });
    }

    pub(super) fn complete_gotos(&mut self) -> Result<()> {
        for Goto { from, to, offset } in std::mem::take(&mut self.frame.jumps.gotos) {
            (self.graph.at, self.graph.offset) = (from.node, offset);
            match to {
                Destination::Label(label) => self.jump_to_label(from.live, label)?,
                Destination::Computed(address) => {
                    for (number, label) in (FIRST_LABEL_ADDRESS..).zip(self.frame.jumps.addressed.clone()) {
                        let otherwise = self.graph.split(equals(address.clone(), number as u128));
                        self.jump_to_label(from.live, label)?;
                        self.graph.at = otherwise;
                    }
                    self.graph.give_up("a computed `goto` to something that is not a label");
                }
            }
        }
        Ok(())
    }

    fn jump_to_label(&mut self, from: Live, label: &str) -> Result<()> {
        match self.frame.jumps.labels.get(label) {
            Some(&target) => self.jump(from, target),
            None => self.fail(format!("the label `{label}` is not defined")),
        }
    }
}
