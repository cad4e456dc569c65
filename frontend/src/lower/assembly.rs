//! Inline assembly. One with no instruction that computes is exact, and the outputs of any other are not modelled.

use lang_c::ast::{AsmStatement, GnuAsmOperand};
use lang_c::span::Node;

use super::expression::literal;
use super::place::{Location, Place};
use super::value::Value;
use super::{Lowerer, Result};
use crate::cfg::Kind;

const ASSEMBLY: &str = "inline assembly";

/// The instructions that change no register and no memory: hints, and barriers.
const IDLE: [&str; 15] = [
    "nop", "rep", "pause", "yield", "mfence", "lfence", "sfence", "dmb", "dsb", "isb", "fence", "sync",
    "lwsync", "isync", "eieio",
];

fn is_idle(template: &str) -> bool {
    let is_comment = |line: &&str| {
        line.starts_with('#') || line.starts_with("/*") && line.find("*/") == Some(line.len() - 2)
    };
    let lines = template.lines().map(str::trim).filter(|line| !is_comment(line));
    lines.flat_map(|line| line.split(';')).all(|instruction| {
        match instruction.split_whitespace().collect::<Vec<_>>()[..] {
            ["rep", other, ..] => other == "nop",
            [first, ..] => IDLE.contains(&first),
            [] => true,
        }
    })
}

fn constraint(operand: &Node<GnuAsmOperand>) -> String {
    literal::text(&operand.node.constraints.node)
}

impl<'a> Lowerer<'a> {
    /// Instructions that may write elsewhere than to the outputs cannot be followed at all.
    pub(super) fn assembly(&mut self, syntax: &'a AsmStatement) -> Result<()> {
        let (template, extended) = match syntax {
            AsmStatement::GnuBasic(template) => (template, None),
            AsmStatement::GnuExtended(extended) => (&extended.template, Some(extended)),
        };
        let idle = is_idle(&literal::text(&template.node));
        // With no output, an instruction is there for some other effect, such as a trap.
        let confined = extended.is_some_and(|asm| {
            !asm.outputs.is_empty() && asm.clobbers.iter().all(|c| literal::text(&c.node) != "memory")
        });
        let mut outputs = Vec::new();
        for output in extended.iter().flat_map(|asm| &asm.outputs) {
            let mut place = self.place(&output.node.variable_name)?;
            if let Location::Memory(address) | Location::Bits(address, _) = &mut place.location {
                *address = self.graph.snapshot(address.clone(), Kind::Pointer);
            }
            outputs.push((output, place));
        }
        let mut inputs = Vec::new();
        for input in extended.iter().flat_map(|asm| &asm.inputs) {
            let value = self.value(&input.node.variable_name)?;
            let Value { expr, ty, .. } = self.detach(value)?;
            inputs.push((constraint(input), Value::new(self.graph.snapshot(expr, ty.kind()), ty)));
        }
        if !idle && !confined {
            self.graph.give_up(ASSEMBLY);
        }
        for (index, (output, place)) in outputs.iter().enumerate() {
            let letters = constraint(output);
            if idle && (letters.contains('+') || letters == "=m") {
                continue;
            }
            // An input that names an output is in its register.
            let name = output.node.symbolic_name.as_ref().map(|name| format!("[{}]", name.node.name));
            let tied = inputs.iter().find(|(it, _)| *it == index.to_string() || Some(it) == name.as_ref());
            self.output(place, tied.filter(|_| idle).map(|(_, value)| value.clone()))?;
        }
        Ok(())
    }

    fn output(&mut self, place: &Place, input: Option<Value>) -> Result<()> {
        let is_float = |kind| kind == Kind::Float;
        match input.filter(|input| input.ty.size() == place.ty.size()) {
            Some(input) if is_float(input.ty.kind()) == is_float(place.ty.kind()) => {
                self.assign(place, input).map(drop)
            }
            _ if place.ty.is_aggregate() => {
                self.make_unmodelled(place, ASSEMBLY);
                self.written(place)
            }
            _ => {
                let value = self.unmodelled(&place.ty, ASSEMBLY);
                self.assign(place, value).map(drop)
            }
        }
    }
}
