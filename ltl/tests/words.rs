//! Automata against the definition of LTL, on words that end in a cycle.

use ltl::Formula::{self, And, Atom, Constant, Next, Not, Or, Release, Until};
use ltl::{Automaton, Marks, State, Steps, TooLarge};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

const ATOMS: usize = 3;

/// After its last letter it goes back to the one at `cycle`.
#[derive(Debug)]
struct Lasso {
    letters: Vec<u32>,
    cycle: usize,
}

impl Lasso {
    fn random(rng: &mut SmallRng) -> Self {
        let letters: Vec<_> = (0..rng.random_range(1..8)).map(|_| rng.random_range(0..1 << ATOMS)).collect();
        Self { cycle: rng.random_range(0..letters.len()), letters }
    }

    fn after(&self, at: usize) -> usize {
        if at + 1 < self.letters.len() { at + 1 } else { self.cycle }
    }

    /// The truth of `formula` at each position.
    fn truths(&self, formula: &Formula) -> Vec<bool> {
        let each = |truth: &dyn Fn(usize) -> bool| (0..self.letters.len()).map(truth).collect();
        match formula {
            Constant(truth) => each(&|_| *truth),
            Atom(atom) => each(&|at| self.letters[at] >> atom & 1 == 1),
            Not(inner) => self.truths(inner).into_iter().map(|it| !it).collect(),
            And(parts) | Or(parts) => {
                let (parts, is_and): (Vec<_>, _) =
                    (parts.iter().map(|it| self.truths(it)).collect(), matches!(formula, And(_)));
                each(&|at| parts.iter().all(|it| it[at] == is_and) == is_and)
            }
            Next(inner) => {
                let inner = self.truths(inner);
                each(&|at| inner[self.after(at)])
            }
            Until(left, steps, right) | Release(left, steps, right) => {
                let (left, right, wanted) =
                    (self.truths(left), self.truths(right), matches!(formula, Until(..)));
                each(&|mut at| {
                    for step in 0..=steps.to.unwrap_or(steps.from + self.letters.len() as u64) {
                        if step >= steps.from && right[at] == wanted {
                            return wanted;
                        } else if left[at] != wanted {
                            break;
                        }
                        at = self.after(at);
                    }
                    !wanted
                })
            }
        }
    }

    /// The marks that the run sees infinitely often, and a state that it keeps coming back to.
    fn run(&self, automaton: &mut Automaton) -> (Marks, State) {
        let (mut seen, mut marks, mut now) = (Vec::new(), Vec::new(), (0, Automaton::START));
        while !seen.contains(&now) {
            seen.push(now);
            let edge = automaton.step(now.1, &mut |atom| self.letters[now.0] >> atom & 1 == 1).unwrap();
            now = (self.after(now.0), edge.target);
            marks.push(edge.marks);
        }
        let first = seen.iter().position(|it| *it == now).unwrap();
        (marks[first..].iter().fold(Marks::new(), |all, it| &all | it), now.1)
    }
}

fn eventually(steps: Steps, goal: Formula) -> Formula {
    Until(Constant(true).into(), steps, goal.into())
}

fn always(steps: Steps, safe: Formula) -> Formula {
    Release(Constant(false).into(), steps, safe.into())
}

fn random_formula(rng: &mut SmallRng, size: usize) -> Formula {
    if size <= 1 {
        return if rng.random_ratio(1, 20) {
            Constant(rng.random())
        } else {
            Atom(rng.random_range(0..ATOMS))
        };
    }
    let from = if rng.random_ratio(1, 10) { rng.random_range(1..3) } else { 0 };
    let steps = Steps { from, to: rng.random_ratio(1, 8).then(|| from + rng.random_range(0..3)) };
    let (kind, left) = (rng.random_range(0..10), rng.random_range(1..size));
    let mut part = |size| random_formula(rng, size);
    match kind {
        0 => !part(size - 1),
        1 => Next(part(size - 1).into()),
        2 => eventually(steps, part(size - 1)),
        3 => always(steps, part(size - 1)),
        4 => And(vec![part(left), part(size - left)]),
        5 => Or(vec![part(left), part(size - left)]),
        6 => Or(vec![!part(left), part(size - left)]),
        7 | 8 => Until(part(left).into(), steps, part(size - left).into()),
        _ => Release(part(left).into(), steps, part(size - left).into()),
    }
}

/// How many states it reaches.
fn size(formula: &Formula) -> State {
    let (mut automaton, mut found, mut done) = (Automaton::new(&[formula]).unwrap(), 1, 0);
    while done < found {
        found = automaton.edges(done).unwrap().iter().map(|it| it.1.target + 1).fold(found, State::max);
        done += 1;
    }
    found
}

#[test]
fn an_automaton_accepts_the_words_that_satisfy_its_formulas() {
    let rng = &mut SmallRng::seed_from_u64(1);
    for round in 0..1500 {
        let formulas = [2 + round % 11, 3].map(|size| random_formula(rng, size));
        let mut automaton = Automaton::new(&[&formulas[0], &formulas[1]]).unwrap();
        for word in (0..12).map(|_| Lasso::random(rng)) {
            let (marks, state) = word.run(&mut automaton);
            for (index, formula) in formulas.iter().enumerate() {
                let (truth, verdict) = (word.truths(formula)[0], automaton.verdict(index, state));
                assert_eq!(automaton.acceptance(index).accepts(&marks), truth, "{formula:?} on {word:?}");
                assert_ne!(automaton.acceptance(index).negated().accepts(&marks), truth);
                assert_ne!(verdict, Some(!truth), "{formula:?} on {word:?}");
                assert!(!(truth && formula.is_co_safe()) || verdict.is_some(), "{formula:?} on {word:?}");
            }
        }
    }
}

#[test]
fn each_letter_has_one_edge() {
    let rng = &mut SmallRng::seed_from_u64(2);
    for _ in 0..500 {
        let (mut automaton, mut state) =
            (Automaton::new(&[&random_formula(rng, 8)]).unwrap(), Automaton::START);
        for letter in Lasso::random(rng).letters {
            let mut holds = |atom: usize| letter >> atom & 1 == 1;
            let mut edges = automaton.edges(state).unwrap();
            edges.retain(|(label, _)| label.iter().all(|&(atom, value)| holds(atom) == value));
            let edge = automaton.step(state, &mut holds).unwrap();
            state = edge.target;
            assert_eq!(edges.into_iter().map(|it| it.1).collect::<Vec<_>>(), [edge]);
        }
    }
}

#[test]
fn common_formulas_have_small_automata() {
    let all = Steps::default();
    let recurs = |atom| always(all, eventually(all, Atom(atom)));
    let fairness = (0..4).map(|pair| Or(vec![!recurs(2 * pair), recurs(2 * pair + 1)]));
    assert_eq!(size(&And(fairness.collect())), 1);
    let response = |steps| always(all, Or(vec![!Atom(0), eventually(steps, Atom(1))]));
    assert_eq!(size(&response(all)), 2);
    assert_eq!(size(&response(Steps { from: 0, to: Some(100) })), 103);
}

#[test]
fn a_formula_past_the_limits_is_refused() {
    let choices = (0..40).map(|pair| Or(vec![Next(Atom(2 * pair).into()), Next(Atom(2 * pair + 1).into())]));
    let mut automaton = Automaton::new(&[&always(Steps::default(), And(choices.collect()))]).unwrap();
    assert_eq!(automaton.step(Automaton::START, &mut |_| true), Err(TooLarge));
}
