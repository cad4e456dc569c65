//! What is written reads back, and what is read is checked.

use games::Interrupt;
use models::Diagnostic;
use models::check::Answer;
use models::exchange::{Listing, PrismFile, PrismFiles, Text};
use models::explicit::Needs;
use models::prism::Properties;

use crate::support::{answer, cases, explore, instance};

fn listing(model: &str) -> Listing {
    let instance = instance(model, "").unwrap();
    let mut space = explore(&instance, &Needs::all(&instance.system)).unwrap();
    let mut listing = Listing::of_space(&mut space, &instance.system, &Interrupt::default()).unwrap();
    listing.writes_fractions = true;
    listing
}

fn answers(mut listing: Listing, properties: &str) -> Result<Vec<Answer>, Diagnostic> {
    let instance = listing.declarations(0).instantiate(&[Properties::parse(properties, 1)?], &[])?;
    let mut space = listing.into_space(&instance.system)?;
    Ok(instance.properties.iter().map(|it| answer(&mut space, it, true).unwrap()).collect())
}

fn fractions(listing: Listing, properties: &str) -> Vec<String> {
    answers(listing, properties).unwrap().into_iter().map(|it| it.exact.unwrap()).collect()
}

fn text(text: &str) -> Text<'_> {
    Text { source: 0, text }
}

fn through_drn(listing: &Listing) -> Listing {
    Listing::read_drn(text(&listing.to_drn())).unwrap()
}

fn through_prism_files(listing: &Listing) -> Listing {
    let [tra, sta, lab, srew, trew] = PrismFile::ALL.map(|kind| listing.to_prism_files(kind));
    let files = PrismFiles {
        transitions: text(&tra[0].1),
        states: Some(text(&sta[0].1)),
        labels: Some(text(&lab[0].1)),
        rewards: srew.iter().zip(&trew).map(|(a, b)| [Some(text(&a.1)), Some(text(&b.1))]).collect(),
    };
    Listing::read_prism_files(&files).unwrap()
}

#[test]
fn each_case_has_its_results_after_it_is_written_and_read() {
    for case in cases() {
        for through in [through_drn, through_prism_files] {
            case.assert_results(&answers(through(&listing(&case.model)), &case.properties).unwrap(), true);
        }
    }
}

#[test]
fn rates_that_look_like_probabilities_stay_rates() {
    let model = "ctmc module m x : bool; [] !x -> 1 : (x'=true); endmodule";
    let answer = &answers(through_prism_files(&listing(model)), "P=? [ F<=1 x ]").unwrap()[0];
    assert!((answer.bounds.lower - (1.0 - (-1f64).exp())).abs() < 1e-6);
}

#[test]
fn labels_stay_apart_as_words() {
    let model = r#"dtmc module m x : [0..6]; [] x<6 -> (x'=x+1); endmodule
        label "x<1" = x<1; label "x>1" = x>1; label "x_1" = x=1 | x=2;"#;
    let counts = r#"filter(count, "x_12"); filter(count, "x_13"); filter(count, "x_1")"#;
    for through in [through_drn, through_prism_files] {
        assert_eq!(fractions(through(&listing(model)), counts), ["1", "5", "2"]);
    }
}

/// Laid out as Storm does it, with numbers for actions and no values of variables.
const DRN: &str = "// A comment\n@type: MDP\n@value_type: double\n@parameters\n\n@reward_models\ncost \n\
    @nr_states\n3\n@nr_choices\n4\n@model\n\
    state 0 [0] goal\n\taction 0 [0]\n\t\t0 : 1\n\
    state 1 [1] init\n\taction 0 [2]\n\t\t0 : 0.25\n\t\t1 : 0.75\n\taction 1 [0]\n\t\t2 : 1\n\
    state 2 [0] deadlock\n\taction 0 [0]\n\t\t2 : 1\n";

#[test]
fn drn_is_read_as_storm_writes_it() {
    for drn in [DRN.to_owned(), DRN.replace('\n', "\r\n")] {
        let properties = r#"R{"cost"}min=? [ F "goal" ]; Pmax=? [ X "deadlock" ]; x"#;
        assert_eq!(fractions(Listing::read_drn(text(&drn)).unwrap(), properties), ["12", "1", "1"]);
    }
}

#[test]
fn a_mistake_in_drn_is_named() {
    for (old, new, cause) in [
        ("MDP", "POMDP", "the types are"),
        ("@parameters\n", "@parameters\np", "parameters"),
        ("\n3\n", "\n4\n", "announces 4 states"),
        ("\n4\n", "\n5\n", "announces 5 choices"),
        ("state 2", "state 7", "expected state 2"),
        ("1 : 0.75", "3 : 0.75", "less than 3"),
        ("0.75", "0.5", "sum to 0.75"),
        ("0.75", "-0.75", "not negative"),
        ("0.75", "3/0", "expected a number"),
    ] {
        let read = Listing::read_drn(text(&DRN.replace(old, new))).and_then(|it| answers(it, ""));
        assert!(read.as_ref().is_err_and(|error| error.message.contains(cause)), "{new}: {read:?}");
    }
    for cut in 0..DRN.len() - 1 {
        assert!(
            Listing::read_drn(text(&DRN[..cut])).and_then(|it| answers(it, "")).is_err(),
            "{}",
            &DRN[..cut]
        );
    }
}

#[test]
fn a_mistake_in_transitions_is_named() {
    for (transitions, cause) in [
        ("", "ends before its header"),
        ("2 3\n0 1 1\n1 1 1", "announces 3 transitions"),
        ("2 1\n0 2 1", "less than 2"),
        ("2 1\n0 1", "expected a state, a successor and a number"),
        ("2 1\n0 1 0,5", "found `0,5`"),
        ("2 1 1\n0 1 1 1", "expected choice 0"),
        ("2 1 1\n0 0 1 0.5", "sum to 0.5"),
        ("# Transitions (IDTMC)\n2 1\n0 1 1", "the types are"),
        ("# Transitions (MDP)\n2 1\n0 1 1", "has three numbers"),
        ("# by hand\n\n# Transitions (DTMC)\n2 1\n0 1 0.5", "sum to 0.5"),
        ("99999999999 0", "number of states"),
    ] {
        let files =
            PrismFiles { transitions: text(transitions), states: None, labels: None, rewards: Vec::new() };
        let read = Listing::read_prism_files(&files).and_then(|it| answers(it, ""));
        assert!(read.as_ref().is_err_and(|error| error.message.contains(cause)), "{transitions}: {read:?}");
    }
}

fn with_rewards(transitions: &str, rewards: [Option<&str>; 2]) -> Result<Listing, Diagnostic> {
    let rewards = vec![rewards.map(|it| it.map(text))];
    Listing::read_prism_files(&PrismFiles {
        transitions: text(transitions),
        states: None,
        labels: None,
        rewards,
    })
}

#[test]
fn parallel_transitions_earn_their_own_rewards() {
    for (transitions, rewards, mean) in [
        ("2 3\n0 1 0.25 radio\n0 1 0.75 wired\n1 1 1", "2 2\n0 1 4\n0 1 2", "5/2"),
        ("2 3\n0 1 0.25\n1 1 1\n0 1 0.75", "2 3\n0 1 4\n1 1 9\n0 1 0", "1"),
        ("# Transitions (CTMC)\n2 3\n0 0 4 idle\n0 1 1 a\n0 1 3 b", "2 3\n0 0 1\n0 1 8\n0 1 4", "6"),
        // PRISM leaves out a reward of 0.
        ("2 3\n0 1 0.5 radio\n0 1 0.5 wired\n1 1 1", "2 1\n0 1 4", "2"),
        // These lines are parts of one transition.
        ("2 3\n0 1 0.25\n0 1 0.75\n1 1 1", "2 1\n0 1 4", "4"),
        ("2 2 3\n0 0 1 0.5 go\n0 0 1 0.5 go\n1 0 1 1", "2 2 1\n0 0 1 4", "4"),
        ("2 2 3\n0 0 1 0.5 go\n0 0 1 0.5 go\n1 0 1 1", "2 2 2\n0 0 1 4\n0 0 1 4", "4"),
    ] {
        let listing = with_rewards(transitions, [None, Some(rewards)]).unwrap();
        assert_eq!(fractions(listing, "Rmax=? [ F x=1 ]"), [mean], "{transitions}");
    }
}

#[test]
fn rewards_that_do_not_fit_the_transitions_are_refused() {
    let transitions = "2 3\n0 1 0.25 radio\n0 1 0.75 wired\n1 1 1";
    for (rewards, cause) in [
        ([None, Some("2 1\n0 1 4")], "unclear which earns this"),
        ([None, Some("2 2\n1 1 4\n1 1 4")], "has a reward already"),
        ([None, Some("2 1\n1 0 4")], "no such transition"),
        ([Some("5 1\n0 4"), None], "are for 5 states"),
        ([Some("# Reward structure \"a\"\n2 0"), Some("# Reward structure \"b\"\n2 0")], "are named \"a\""),
    ] {
        let read = with_rewards(transitions, rewards);
        assert!(read.as_ref().is_err_and(|error| error.message.contains(cause)), "{rewards:?}: {read:?}");
    }
}

#[test]
fn each_reward_of_drn_has_its_own_name() {
    let read = |heading: &str, names: &str| {
        let drn = format!(
            "{heading}\n@type: DTMC\n@parameters\n\n@reward_models\n{names}\n@nr_states\n1\n@model\n\
            state 0 [1, 2, 3] init\n\taction 0 [0, 0, 0]\n\t\t0 : 1\n"
        );
        Listing::read_drn(text(&drn)).unwrap()
    };
    let properties = r#"R{"a"}=? [ I=0 ]; R{"b"}=? [ I=0 ]; R=? [ I=0 ]"#;
    for (names, values) in [
        (" a b ", ["2", "3", "1"]),
        ("a  b ", ["1", "3", "2"]),
        ("a b  ", ["1", "2", "3"]),
        ("b a", ["2", "1", "3"]),
        ("  c  a\tb", ["2", "3", "1"]),
    ] {
        assert_eq!(fractions(read("// An @model by me@home", names), properties), values, "{names}");
    }
    let unnamed = answers(read("// Exported by storm", "a b c "), "R=? [ I=0 ]").unwrap_err();
    assert!(unnamed.message.contains("which of its rewards"), "{unnamed:?}");
}

#[test]
fn mrmc_gets_no_fraction() {
    let model = "dtmc module m x : bool; [] true -> 1/3 : (x'=true) + 2/3 : (x'=false); endmodule
        rewards !x : 1/4; [] x : 1/8; endrewards";
    let files = listing(model).to_mrmc().unwrap();
    assert!(files[0].1.contains("1 2 0.3333333333333333\n") && files[2].1 == "1 0.25\n", "{files:?}");
    assert!(files.iter().all(|(_, text)| !text.contains('/')), "{files:?}");
    let tiny = listing("ctmc module m x : bool; [] true -> 1e-400 : (x'=!x); endmodule").to_mrmc();
    assert!(tiny.unwrap_err().message.contains("outside their range"));
}
