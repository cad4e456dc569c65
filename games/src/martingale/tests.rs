use dashu::rational::RBig;

use super::*;
use crate::counter::FIRST_OUTCOME;

fn number(value: i32) -> Polynomial {
    Polynomial::constant(value)
}

/// A walk from `start` that rises with the chance `rise`, and earns 1 in each step. It exits at 0 and at `top`.
fn walk(start: i32, top: i32, rise: &RBig) -> Program {
    let level = || Polynomial::variable(0);
    let to = |value| Next::Node(1, vec![Value::Known(value)]);
    let case = |[least, most]: [i32; 2], [down, up]: [Next; 2]| {
        let step = |(probability, next)| Move { probability, reward: [number(1), number(1)], next };
        let moves = [(RBig::ONE - rise, down), (rise.clone(), up)].map(step).into();
        Case { guards: vec![level() - number(least), number(most) - level()], wraps: false, moves }
    };
    let [down, up] = [-1, 1].map(|step| to(level() + number(step)));
    let cases = vec![
        case([1, 1], [Next::Exit(0), up.clone()]),
        case([2, top - 2], [down.clone(), up]),
        case([top - 1, top - 1], [down, Next::Exit(1)]),
    ];
    let first = Move { probability: RBig::ONE, reward: Default::default(), next: to(number(start)) };
    let first = Case { guards: vec![], wraps: false, moves: vec![first] };
    let nodes = vec![
        Node { spans: vec![], is_choice: false, cases: vec![first] },
        Node { spans: vec![[RBig::ONE, (top - 1).into()]], is_choice: false, cases },
    ];
    Program { nodes, exits: 2, is_analysed_twice: false }
}

fn solved(program: &Program) -> Option<Solution> {
    solve(program, &mut Work { done: 0, most: 1 << 30 })
}

fn holds([least, most]: &Span, value: &RBig) -> bool {
    least <= value && value <= most
}

#[test]
fn a_fair_walk_has_the_ruin_of_the_textbook() {
    let solution = solved(&walk(250_000, 1_000_000, &(RBig::ONE / RBig::from(2)))).unwrap();
    assert!(solution.is_tight);
    assert!(holds(&solution.options[0].reward, &RBig::from(250_000_i64 * 750_000)));
    assert!(holds(&solution.options[0].chances[FIRST_OUTCOME + 1], &(RBig::ONE / RBig::from(4))));
}

#[test]
fn the_bounds_of_a_biased_walk_hold_its_values() {
    let rise = RBig::ONE / RBig::from(3);
    for (start, top) in [(1, 5), (3, 9), (11, 12)] {
        let wins = RBig::from((1 << start) - 1) / RBig::from((1 << top) - 1);
        let steps = (RBig::from(start) - RBig::from(top) * &wins) * RBig::from(3);
        let solution = solved(&walk(start, top, &rise)).unwrap();
        assert!(holds(&solution.options[0].chances[FIRST_OUTCOME + 1], &wins), "{start} of {top}");
        assert!(holds(&solution.options[0].reward, &steps), "{start} of {top}");
    }
}

/// Without optional stopping, any constant would pass for a lower bound.
#[test]
fn a_walk_that_may_not_end_has_no_solution() {
    let mut program = walk(5, 10, &(RBig::ONE / RBig::from(2)));
    for step in &mut program.nodes[1].cases[2].moves {
        step.next = Next::Node(1, vec![Value::Known(Polynomial::variable(0))]);
    }
    assert!(solved(&program).is_none());
}
