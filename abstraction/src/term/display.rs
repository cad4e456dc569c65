//! Terms as text, for dumps and logs.

use frontend::cfg::{BinaryOp, signed};

use super::{Opaque, Symbol, Term, TermId, Terms};

/// A term is a graph, whose text can be exponentially long. Deeper operands are left out.
const MOST_DEPTH: u32 = 8;

impl Terms {
    /// `s0` is a symbol of the state, `c0` one chosen on the edge, and `x[8:15]` a slice.
    pub(crate) fn show(&self, term: TermId) -> String {
        self.show_with(term, &[])
    }

    /// The same, with names in place of some subterms.
    pub(crate) fn show_with(&self, term: TermId, names: &[(String, TermId)]) -> String {
        self.show_to_depth(term, names, MOST_DEPTH)
    }

    fn show_to_depth(&self, term: TermId, names: &[(String, TermId)], depth: u32) -> String {
        let name = |id: TermId| names.iter().find(|&&(_, named)| named == id).map(|(name, _)| name.clone());
        if let Some(name) = name(term) {
            return name;
        }
        let Some(depth) = depth.checked_sub(1) else { return "...".into() };
        let width = self.width(term);
        let operand = |id: TermId| match self.get(id) {
            Term::Sum(..) | Term::Binary(..) | Term::Ite(..) if name(id).is_none() => {
                format!("({})", self.show_to_depth(id, names, depth))
            }
            _ => self.show_to_depth(id, names, depth),
        };
        match self.get(term) {
            Term::Const(bits) if width >= 32 => signed(*bits, width).to_string(),
            Term::Const(bits) => bits.to_string(),
            Term::Symbol(Symbol::Old(index)) => format!("s{index}"),
            Term::Symbol(Symbol::Fresh(index)) => format!("c{index}"),
            Term::Opaque(Opaque::Real(real)) => self.real(*real).value().to_string(),
            Term::Opaque(Opaque::Unread(..)) => "unread".into(),
            Term::Opaque(Opaque::Address(object)) => format!("&object{}", object.index()),
            Term::Opaque(Opaque::Forgotten) => "forgotten".into(),
            Term::Extract(whole, from) => format!("{}[{from}:{}]", operand(*whole), from + width - 1),
            Term::Concat(parts) => {
                let parts: Vec<_> = parts.iter().rev().map(|&part| operand(part)).collect();
                format!("{{{}}}", parts.join(", "))
            }
            Term::Repeat(bit) => format!("repeat({})", self.show_to_depth(*bit, names, depth)),
            Term::Not(inner) => format!("{}{}", if width == 1 { '!' } else { '~' }, operand(*inner)),
            Term::Sum(constant, summands) => {
                let multiples = summands.iter().map(|&(term, factor)| match signed(factor, width) {
                    1 => operand(term),
                    -1 => format!("-{}", operand(term)),
                    factor => format!("{factor} * {}", operand(term)),
                });
                let constant = (*constant != 0).then(|| signed(*constant, width).to_string());
                multiples.chain(constant).collect::<Vec<_>>().join(" + ").replace("+ -", "- ")
            }
            Term::Binary(op, a, b) => format!("{} {} {}", operand(*a), spelling(*op), operand(*b)),
            Term::Ite(a, b, c) => format!("{} ? {} : {}", operand(*a), operand(*b), operand(*c)),
        }
    }
}

fn spelling(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Sub => "-",
        BinaryOp::Mul => "*",
        BinaryOp::UDiv => "/u",
        BinaryOp::SDiv => "/",
        BinaryOp::URem => "%u",
        BinaryOp::SRem => "%",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::Shl => "<<",
        BinaryOp::LShr => ">>u",
        BinaryOp::AShr => ">>",
        BinaryOp::Eq => "==",
        BinaryOp::ULt | BinaryOp::PLt => "<u",
        BinaryOp::SLt => "<",
    }
}
