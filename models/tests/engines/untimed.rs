//! `symbolic` and `game` against `explicit`.

use games::{Bounds, Interrupt, NodeId, Pivot};
use models::Stop;
use models::check::{self, Answer};
use models::explicit::{self, Needs};
use models::partition::Partition;
use models::prism::Instance;
use models::symbolic::{self, Limits};
use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use crate::{DEMAND, agree, generators, instance};

const VARIABLES: [&str; 4] = ["g", "x", "y", "z"];

fn pick<'a>(random: &mut SmallRng, options: &[&'a str]) -> &'a str {
    options.choose(random).expect("there are options")
}

fn formula(random: &mut SmallRng) -> String {
    let atom = |random: &mut SmallRng| {
        let (left, op) = (pick(random, &VARIABLES), pick(random, &["=", "!=", "<", ">=", "<="]));
        format!("{left}{op}{}", pick(random, &["0", "1", "2", "x", "y+1", "mod(g+z,2)"]))
    };
    match random.random_range(0..5) {
        0 => format!("({} & {})", atom(random), atom(random)),
        1 => format!("({} | {})", atom(random), atom(random)),
        _ => atom(random),
    }
}

fn command(random: &mut SmallRng, own: &str, is_continuous: bool) -> String {
    let action = pick(random, &["", "", "a", "b"]);
    let weights = pick(random, &["1", "1/2,1/2", "1/3,2/3", "0.1,0.2,0.7", "x/2,1-x/2"]);
    let branch = |weight| {
        let target = if action.is_empty() && random.random_bool(0.3) { "g" } else { own };
        let value = pick(random, &["0", "1", "2", "min(V+1,2)", "max(V-1,0)", "mod(V+y,3)", "z", "V"])
            .replace('V', target);
        let rate = if is_continuous { pick(random, &["", "*3", "/5"]) } else { "" };
        format!("({weight}){rate} : ({target}'={value})")
    };
    let branches: Vec<_> = weights.split(',').map(branch).collect();
    let guard = if random.random_bool(0.3) { "true".to_owned() } else { formula(random) };
    format!("  [{action}] {guard} -> {};\n", branches.join(" + "))
}

fn model(random: &mut SmallRng, kind: &str) -> String {
    let mut text = format!("{kind}\nglobal g : [0..2];\n");
    for own in &VARIABLES[1..] {
        let commands: String =
            (0..random.random_range(1..4)).map(|_| command(random, own, kind == "ctmc")).collect();
        text += &format!(
            "module m{own}\n  {own} : [0..2] init {};\n{commands}endmodule\n",
            random.random_range(0..3)
        );
    }
    let action = if text.contains("[a]") { "[a]" } else { "[]" };
    let amounts = [0, 1].map(|_| pick(random, &["1", "0", "x/3", "2.5"]));
    text + &format!(
        "rewards\n  {} : {};\n  {action} {} : {};\nendrewards\n",
        formula(random),
        amounts[0],
        formula(random),
        amounts[1]
    )
}

/// Those that a game answers come first.
fn property(random: &mut SmallRng, kind: &str, for_games: bool) -> String {
    let mut forms = vec![
        "P? [F @]",
        "P? [# U @]",
        "P? [G @]",
        "R? [F @]",
        "R? [C]",
        "P>=1 [F @]",
        "P>0 [G @]",
        "P<=0.5 [# U @]",
    ];
    if kind != "ctmc" || !for_games {
        forms.extend(["P? [F<=3 @]", "P? [G<=2 @]", "P>=1 [F<=2 @]"]);
    }
    if !for_games {
        forms.extend(["P? [X @]", "P? [# U[1,3] @]", "P? [# U>=2 @]", "P? [# W @]", "R? [C<=3]", "R? [I=2]"]);
        forms.extend([
            "P? [F P>0.4 [X @]]",
            "filter(avg, P? [F @], # | \"init\")",
            "filter(count, P>0 [F @])",
        ]);
        forms.extend([
            "filter(first, x+2*y, @ | \"init\")",
            "filter(sum, x, filter(argmax, y))",
            "1 - P? [F @] * x",
        ]);
        forms.extend(["A [# U @]", "E [G @]", "A [X E [F @]]", "A [# W @]"]);
        forms.extend(["S=? [@]", "R? [S]", "S>0 [@]"].into_iter().filter(|_| kind != "mdp"));
    }
    let question = if kind == "mdp" { pick(random, &["min=?", "max=?"]) } else { "=?" };
    let form =
        pick(random, &forms).replace("P?", &format!("P{question}")).replace("R?", &format!("R{question}"));
    form.replace('@', &formula(random)).replace('#', &formula(random))
}

fn explicitly(Instance { system, properties, .. }: &Instance) -> Result<Answer, Stop> {
    let interrupt = &Interrupt::default();
    let mut space = explicit::explore(system, &Needs::of(properties), interrupt, &mut |_| {})?;
    check::check(&mut space, &properties[0], DEMAND, interrupt, &mut |_| {})
}

fn symbolically(
    Instance { system, properties, .. }: &Instance,
    listed_transitions: u64,
) -> Result<Answer, Stop> {
    let limits = Limits { nodes: 1 << 24, listed_transitions, steps: u64::MAX };
    let model = symbolic::Model::new(system, &Needs::of(properties), limits, &Interrupt::default())?;
    model.check(&properties[0], DEMAND, &mut |_| {})
}

#[test]
fn diagrams_agree_with_listed_states() {
    let (mut cases, mut settled) = (0, 0);
    for random in &mut generators(600).collect::<Vec<_>>() {
        let kind = pick(random, &["dtmc", "ctmc", "mdp", "mdp"]);
        let (model, property) = (model(random, kind), property(random, kind, false));
        let (instance, context) = (instance(&model, &property), format!("{model}\n{property}"));
        let expected = explicitly(&instance).expect(&context);
        for listed_transitions in [0, u64::MAX] {
            let answer = symbolically(&instance, listed_transitions).expect(&context);
            settled += usize::from(agree(&answer, &expected, &context));
            cases += 1;
        }
    }
    assert!(100 * settled >= 98 * cases, "{settled} of {cases}");
}

#[test]
fn a_product_with_an_automaton_agrees_with_the_solver_for_one_operator() {
    let pairs = [
        ["P? [F F @]", "P? [F @]"],
        ["P? [G (@ & X true)]", "P? [G @]"],
        ["P? [# U (# U @)]", "P? [# U @]"],
        ["P? [F @ || G true]", "P? [F @]"],
        ["R? [F F @]", "R? [F @]"],
        ["P? [(X true) & F<=2 @]", "P? [F^{steps<=2,steps<=3} @]"],
    ];
    for random in &mut generators(200).collect::<Vec<_>>() {
        let (model, formulas) = (model(random, "mdp"), [formula(random), formula(random)]);
        let question = pick(random, &["min=?", "max=?"]);
        let [long, short] = pairs
            .choose(random)
            .expect("there are pairs")
            .map(|form| form.replace('?', question).replace('@', &formulas[0]).replace('#', &formulas[1]));
        let context = format!("{model}\n{long}\n{short}");
        let expected = explicitly(&instance(&model, &short)).expect(&context);
        let long = instance(&model, &long);
        for answer in [explicitly(&long), symbolically(&long, u64::MAX)] {
            assert!(agree(&answer.expect(&context), &expected, &context), "{context}");
        }
    }
}

#[test]
fn every_game_encloses_the_value_and_the_last_meets_it() {
    let by_strategy = |pivot: &Pivot, _: &[(NodeId, Bounds)]| vec![pivot.upper];
    let all_apart = |pivot: &Pivot, menus: &[(NodeId, Bounds)]| {
        menus.iter().map(|it| it.0).filter(|&it| it != pivot.lower).collect()
    };
    for random in &mut generators(400).collect::<Vec<_>>() {
        let kind = pick(random, &["dtmc", "ctmc", "mdp", "mdp", "mdp"]);
        let (model, property) = (model(random, kind), property(random, kind, true));
        let (instance, context) = (instance(&model, &property), format!("{model}\n{property}"));
        let (expected, interrupt) = (explicitly(&instance).expect(&context), &Interrupt::default());
        let mut space =
            explicit::explore(&instance.system, &Needs::all(&instance.system), interrupt, &mut |_| {})
                .expect(&context);
        for splitter in [&by_strategy as models::partition::Splitter, &all_apart] {
            let (mut partition, query) =
                Partition::new(&mut space, &instance.properties[0], DEMAND, splitter, interrupt)
                    .expect(&context);
            // The bounds of a round are the best so far, so those of the last lie within all others.
            let outcome = games::verify(&mut partition, &query, None, interrupt, &mut |_| {});
            assert!(agree(&outcome.into(), &expected, &context), "{context}");
        }
    }
}

#[test]
fn a_fault_is_refused_in_the_same_words() {
    let commands = [
        "x<3 -> (x'=x+2)",
        "true -> 0.5 : (x'=1) + x/4 : (x'=0)",
        "1/(2-x)>0 -> (x'=x+1)",
        "true -> x-1 : true + 2-x : true",
    ];
    for command in commands {
        let instance =
            instance(&format!("mdp module m x : [0..3]; [] {command}; endmodule"), "Pmax=? [F x=3]");
        let [Err(Stop::Refused(a)), Err(Stop::Refused(b))] =
            [explicitly(&instance), symbolically(&instance, 0)]
        else {
            panic!("{command} is accepted");
        };
        assert_eq!(a, b);
    }
}

#[test]
fn diagrams_that_outgrow_their_limit_give_no_answer() {
    let model = "dtmc module m x : [0..999]; y : [0..999] init 1; [] true -> 0.5 : (x'=mod(x*y+7,1000)) + 0.5 : (y'=mod(x+y,1000)); endmodule";
    let Instance { system, properties, .. } = instance(model, "P=? [F x=3]");
    let limits = Limits { nodes: 20_000, listed_transitions: 0, steps: u64::MAX };
    let built = symbolic::Model::new(&system, &Needs::of(&properties), limits, &Interrupt::default());
    assert!(matches!(built, Err(Stop::Outgrown(_))));
}
