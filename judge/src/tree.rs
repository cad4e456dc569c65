//! All runs of a compiled program, which forks at each choice and prints them in preorder.

use dashu::rational::RBig;

#[derive(Debug)]
pub(crate) enum Tree<Leaf> {
    Chance(Vec<(RBig, Self)>),
    Adversary(Vec<Self>),
    Leaf(Leaf),
}

impl<Leaf> Tree<Leaf> {
    /// Each line is a word and some numbers. `leaf` reads those that are no choice.
    pub(crate) fn read<'a>(
        lines: &mut impl Iterator<Item = &'a str>,
        leaf: &impl Fn(&str, &[u32]) -> Option<Leaf>,
    ) -> Option<Self> {
        let (kind, numbers) = lines.next()?.split_once(' ')?;
        let numbers: Vec<u32> = numbers.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let mut chance = |weights: Vec<u32>| {
            let total = RBig::from(weights.iter().sum::<u32>());
            let branch = |weight| Some((RBig::from(weight) / &total, Self::read(lines, leaf)?));
            weights.into_iter().map(branch).collect::<Option<_>>().map(Self::Chance)
        };
        match (kind, &numbers[..]) {
            ("coin", &[percent]) => chance(vec![100 - percent, percent]),
            ("uniform", &[count]) => chance(vec![1; count as usize]),
            ("ndet", &[count]) => {
                (0..count).map(|_| Self::read(lines, leaf)).collect::<Option<_>>().map(Self::Adversary)
            }
            _ => leaf(kind, &numbers).map(Self::Leaf),
        }
    }

    /// The expected worth of a leaf, under the adversary that `maximises` it, or else minimises it.
    pub(crate) fn value(&self, maximises: bool, worth: &dyn Fn(&Leaf) -> u32) -> RBig {
        match self {
            Self::Chance(branches) => branches
                .iter()
                .fold(RBig::ZERO, |sum, (weight, tree)| sum + weight * tree.value(maximises, worth)),
            Self::Adversary(branches) => {
                let values = branches.iter().map(|tree| tree.value(maximises, worth));
                if maximises { values.max() } else { values.min() }.expect("a choice has an outcome")
            }
            Self::Leaf(leaf) => worth(leaf).into(),
        }
    }
}
