//! The linear equations between the symbols of each state: Karr's analysis, modulo a power of two as by Müller-Olm
//! and Seidl. A stride is such an equation too: `x` is odd just if `2^31 x = 2^31` in 32 bits.
//!
//! It looks at the edges so far, and at no condition. Its results are just guesses at good predicates.

use frontend::cfg::{Width, mask, signed};
use indexmap::{IndexMap, IndexSet};

use crate::state::{BlockGraph, SymbolicId, Target};
use crate::term::{Symbol, Term, TermId, Terms};

/// A state with more symbols of one width is not looked at.
const MOST_SYMBOLS: usize = 16;
const LEAST_TRUNCATED: Width = 32;
/// To make an equation's factors small, each in turn is scaled to a power of two times an odd number below this.
const MOST_FACTOR: u128 = 128;

/// The combinations of some vectors modulo `2^width`, in Howell's form: the row at each index starts there.
struct Module {
    rows: Vec<Option<Vec<u128>>>,
    width: Width,
}

impl Module {
    fn new(size: usize, width: Width) -> Self {
        Self { rows: vec![None; size], width }
    }

    /// Returns whether it has grown.
    fn insert(&mut self, vector: Vec<u128>) -> bool {
        let (all, mut open, mut has_grown) = (mask(self.width), vec![vector], false);
        let scaled =
            |vector: &[u128], by: u128| Vec::from_iter(vector.iter().map(|it| it.wrapping_mul(by) & all));
        while let Some(vector) = open.pop() {
            let Some(first) = vector.iter().position(|&entry| entry != 0) else { continue };
            let zeros = vector[first].trailing_zeros();
            match &mut self.rows[first] {
                Some(row) if row[first].trailing_zeros() <= zeros => {
                    let multiple = scaled(row, vector[first] / row[first]);
                    open.push(
                        vector.iter().zip(multiple).map(|(own, it)| own.wrapping_sub(it) & all).collect(),
                    );
                }
                row => {
                    let vector = scaled(&vector, inverse(vector[first] >> zeros));
                    open.push(scaled(&vector, 1 << (self.width - zeros)));
                    open.extend(row.replace(vector));
                    has_grown = true;
                }
            }
        }
        has_grown
    }

    /// Vectors whose combinations are all those that give 0 in a product with each member.
    fn orthogonal(&self) -> impl Iterator<Item = Vec<u128>> {
        let (rows, size) = (Vec::from_iter(self.rows.iter().flatten()), self.rows.len());
        let mut both = Self::new(rows.len() + size, self.width);
        for column in 0..size {
            both.insert(
                rows.iter().map(|row| row[column]).chain((0..size).map(|it| (it == column).into())).collect(),
            );
        }
        both.rows.into_iter().skip(rows.len()).flatten().map(move |mut row| row.split_off(row.len() - size))
    }
}

/// The multiplicative inverse of an odd number modulo a power of two, by Newton's method.
fn inverse(odd: u128) -> u128 {
    (0..7).fold(odd, |guess, _| guess.wrapping_mul(2_u128.wrapping_sub(odd.wrapping_mul(guess))))
}

/// The same equation with small factors, which are much the easiest for SAT: `3x - y`, and not `x - y / 3`.
fn smallest_multiple(factors: &[u128], width: Width) -> Vec<u128> {
    let inverses = factors.iter().filter(|&&it| it != 0).map(|&it| inverse(it >> it.trailing_zeros()));
    let units =
        inverses.flat_map(|inverse| (1..MOST_FACTOR).step_by(2).map(move |odd| inverse.wrapping_mul(odd)));
    let multiples =
        units.map(|unit| Vec::from_iter(factors.iter().map(|it| it.wrapping_mul(unit) & mask(width))));
    let size =
        |it: &Vec<u128>| it[..it.len() - 1].iter().map(|&it| signed(it, width).unsigned_abs()).sum::<u128>();
    multiples.min_by_key(size).expect("an equation has a factor")
}

/// A state's symbols of one width, and the values that they can have together. A vector ends with a 1 for a value,
/// and with a 0 for a direction.
struct Values {
    symbols: Vec<TermId>,
    module: Module,
}

/// Each equation is a term over the symbols of its state.
pub(crate) fn equations(graph: &mut BlockGraph) -> Vec<(SymbolicId, TermId)> {
    let mut edges = vec![];
    for (source, _, edge) in graph.edges() {
        if let Target::State(target) = edge.target {
            edges.push((source, target, graph.machine.update(edge.update).definitions.clone()));
        }
    }
    let (terms, mut found) = (&mut graph.machine.interpreter.terms, vec![]);
    let widths: IndexSet<Width> = edges.iter().flat_map(|edge| &edge.2).map(|&it| terms.width(it)).collect();
    for width in widths.into_iter().filter(|width| (2..=64).contains(width)) {
        let (mut states, mut has_grown) = (IndexMap::<SymbolicId, Values>::new(), true);
        while std::mem::take(&mut has_grown) {
            for (source, target, definitions) in &edges {
                // An `int` may count what is left behind a pointer, so the low bits of wider symbols take part.
                let takes_part = |own: Width| own == width || own > width && width >= LEAST_TRUNCATED;
                let own =
                    (0..).zip(definitions).filter(|it| takes_part(terms.width(*it.1))).take(MOST_SYMBOLS);
                let own = Vec::from_iter(own);
                let low_bits = |(index, &definition): (u32, &TermId)| {
                    let symbol = terms.symbol(Symbol::Old(index), terms.width(definition));
                    (terms.resize(symbol, width), terms.resize(definition, width))
                };
                let (symbols, definitions): (Vec<_>, Vec<_>) = own.into_iter().map(low_bits).unzip();
                let before = source.map(|source| states.get(&source));
                let vectors = if let Some(None) = before {
                    continue;
                } else {
                    images(terms, before.flatten(), &definitions)
                };
                let values = states
                    .entry(*target)
                    .or_insert_with(|| Values { module: Module::new(symbols.len() + 1, width), symbols });
                vectors.into_iter().for_each(|vector| has_grown |= values.module.insert(vector));
            }
        }
        for (symbolic, Values { symbols, module }) in states {
            for factors in module.orthogonal().map(|factors| smallest_multiple(&factors, width)) {
                let multiples = Vec::from_iter(symbols.iter().copied().zip(factors.iter().copied()));
                if !multiples.iter().any(|&(symbol, factor)| factor != 0 && terms.old_index(symbol).is_some())
                {
                    continue;
                }
                let (sum, zero) =
                    (terms.linear(factors[symbols.len()], &multiples, width), terms.constant(0, width));
                found.push((symbolic, terms.equal(sum, zero)));
            }
        }
    }
    found
}

/// What an edge makes of the values `before` it. A summand that is no symbol of theirs may be anything.
fn images(terms: &Terms, before: Option<&Values>, definitions: &[TermId]) -> Vec<Vec<u128>> {
    let sum = |&term: &TermId| match terms.get(term) {
        Term::Const(bits) => (*bits, vec![]),
        Term::Sum(constant, summands) => (*constant, summands.to_vec()),
        _ => (0, vec![(term, 1)]),
    };
    let sums: Vec<(u128, Vec<(TermId, u128)>)> = definitions.iter().map(sum).collect();
    let image = |value: &dyn Fn(TermId) -> u128, one: u128| {
        let add =
            |sum: u128, &(term, factor): &(TermId, u128)| sum.wrapping_add(factor.wrapping_mul(value(term)));
        let entries =
            sums.iter().map(|(constant, summands)| summands.iter().fold(constant.wrapping_mul(one), add));
        entries.zip(definitions).map(|(entry, &it)| entry & mask(terms.width(it))).chain([one]).collect()
    };
    let place = |term| before?.symbols.iter().position(|&symbol| symbol == term);
    let mut vectors = match before {
        None => vec![image(&|_| 0, 1)],
        Some(values) => {
            let rows = values.module.rows.iter().flatten();
            rows.map(|row| image(&|term| place(term).map_or(0, |at| row[at]), row[row.len() - 1])).collect()
        }
    };
    let free = sums.iter().flat_map(|it| &it.1).map(|it| it.0).filter(|&term| place(term).is_none());
    vectors.extend(free.map(|free| image(&|term| (term == free).into(), 0)));
    vectors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_equations_of_a_stride_and_a_ratio_are_found() {
        let mut module = Module::new(3, 8);
        assert!(
            module.insert(vec![1, 3, 1]) && module.insert(vec![3, 9, 1]) && !module.insert(vec![255, 253, 1])
        );
        let equations: Vec<_> = module.orthogonal().collect();
        let holds =
            |x: u128, y: u128| equations.iter().all(|it| (it[0] * x + it[1] * y + it[2]).is_multiple_of(256));
        for (x, y) in (0..256).flat_map(|x| (0..256).map(move |y| (x, y))) {
            assert_eq!(holds(x, y), x % 2 == 1 && y == 3 * x % 256, "{x}, {y}");
        }
    }
}
