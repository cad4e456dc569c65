//! A system as one program, in which each node has its own names and is a coroutine.
//!
//! The network has the number 0, and is where a run starts. `include/qprover_net/system/` has its C and that of a
//! node's host, with the rules that they keep.

use super::link::SymbolId;
use super::monitor::Event;
use super::scope::Origin;
use super::value::Value;
use super::{Lowerer, Result};
use crate::cfg::{BinaryOp, Expr, StopReason};
use crate::syntax::Unit;
use crate::system::Parts;

/// A shell shows death by a signal as this plus its number.
const KILLED: u128 = 128;

/// How a process ends.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    /// Its streams are flushed.
    Exit,
    AtOnce,
}

impl<'a> Lowerer<'a> {
    /// Returns the network's entry function, and then that of each node which has a program.
    pub(super) fn read_system(&mut self, units: &'a [Unit], parts: &'a Parts) -> Result<Vec<SymbolId>> {
        self.linker.others.resize_with(parts.nodes.len() + 1, Default::default);
        self.read_program([(&parts.network, Origin::System)].into_iter())?;
        let mut entries = vec![self.supplied("qprover__run")];
        for (node, member) in (1..).zip(&parts.nodes) {
            self.linker.enter(node);
            let own = units[member.units.clone()].iter().map(|unit| (unit, Origin::Program));
            self.read_program(own.chain([(&parts.host, Origin::System)]))?;
            if !member.units.is_empty() {
                entries.push(self.find_entry().map_err(|error| member.blame(error))?);
            }
        }
        self.linker.enter(0);
        Ok(entries)
    }

    /// What the present node's host, or the network, defines under this name.
    pub(super) fn supplied(&self, name: &str) -> SymbolId {
        self.linker.find(name).expect("the system's own C defines it")
    }

    /// Makes a coroutine for each node. That of a node with no program is never resumed.
    pub(super) fn lower_nodes(&mut self, entries: &[SymbolId]) -> Result<()> {
        for member in self.nodes {
            let root = self.new_function(&format!("%{}", member.name));
            self.program.coroutines.push(root);
        }
        entries.iter().try_for_each(|&entry| {
            self.within_start(entry, |this| {
                this.run_program(entry)?;
                this.install(this.program.coroutines[this.linker.node - 1])
            })
        })
    }

    pub(super) fn node_of(&self, id: SymbolId) -> usize {
        self.files[self.linker.symbols[id].file].node
    }

    /// Whether the user's own files define it.
    pub(super) fn is_users(&self, id: SymbolId) -> bool {
        let symbol = &self.linker.symbols[id];
        symbol.is_own() && self.files[symbol.file].is_own
    }

    /// Calls a function of the system's own C that never returns.
    pub(super) fn call_for_good(&mut self, id: SymbolId, arguments: Vec<Value>) -> Result<()> {
        self.call_symbol(id, None, arguments, false)?;
        self.unreachable();
        Ok(())
    }

    /// The process ends. So does the run, unless it is a node of a system.
    pub(super) fn end(&mut self, ending: Ending, status: Value) -> Result<()> {
        let name = match ending {
            _ if self.nodes.is_empty() => return self.observe(Event::End(status)),
            Ending::Exit => "qprover__exit",
            Ending::AtOnce => "qprover__terminate",
        };
        self.call_for_good(self.supplied(name), vec![status])
    }

    /// A signal kills the process.
    pub(super) fn killed(&mut self, signal: Expr) -> Result<()> {
        if self.nodes.is_empty() {
            return self.observe(Event::Stop(StopReason::Killed));
        }
        let status = Expr::binary(BinaryOp::Add, Expr::Const(KILLED, signal.width()), signal);
        self.end(Ending::AtOnce, Value::new(status, self.target.int()))
    }
}
