//! The engines for models, and the choice among them.

use crate::common::project::{Project, assert_has};

/// So many fair coins, of which each step tosses one that has not come up heads.
fn coins(count: usize) -> Project {
    let copies: String = (1..count).map(|it| format!("module c{it} = c0 [h0=h{it}] endmodule\n")).collect();
    let coin = "module c0 h0 : bool; [] !h0 -> 0.5 : (h0'=true) + 0.5 : true; [] h0 -> true; endmodule";
    Project::new("").with("coins.pm", format!("dtmc\n{coin}\n{copies}"))
}

fn example(name: &str) -> Project {
    let read = |end| {
        std::fs::read(format!("{}/models/examples/abstraction/{name}.{end}", env!("CARGO_MANIFEST_DIR")))
    };
    Project::new("").with("model.nm", read("nm").unwrap()).with("model.props", read("props").unwrap())
}

#[test]
fn auto_changes_to_diagrams_when_the_states_outgrow_the_memory() {
    for (count, engine) in [(4, "explicit"), (40, "symbolic")] {
        let json = coins(count)
            .json("coins.pm --prop 'P=? [ X h0 ]' --prop 'filter(count, true)' --memory-limit 100", 0);
        let [next, states] = [0, 1].map(|index| &json["results"][index]);
        assert_eq!([&next["engine"], &states["engine"]], [engine; 2]);
        assert!(
            (next["lower"].as_f64().unwrap()..=next["upper"].as_f64().unwrap())
                .contains(&(0.5 / count as f64))
        );
        assert_eq!(states["lower"], (1u64 << count) as f64);
        assert_eq!(states["stats"]["states"], 1u64 << count);
    }
}

#[test]
fn auto_finds_out_early_that_diagrams_win() {
    let result =
        &coins(19).json("coins.pm --prop 'P=? [ F h0 & h18 ]' --prop 'P=? [ X h0 ]'", 0)["results"][0];
    assert!(result["engine"] == "symbolic" && result["lower"] == 1.0, "{result}");
}

#[test]
fn auto_lists_the_states_after_all_if_diagrams_cannot_hold_a_variable() {
    let model = "dtmc module m x : int; [] x<1000000 -> (x'=x+1); [] x=1000000 -> true; endmodule";
    let project = Project::new("").with("wide.pm", model);
    let json = project.json("wide.pm --prop 'P=? [ F x=1000000 ]' --memory-limit 132", 0);
    assert_eq!(json["results"][0]["engine"], "explicit");
    assert_has(&project.run("wide.pm --prop 'P=? [ F x=1 ]' --engine symbolic", 2).stderr, &["`x` has more"]);
}

#[test]
fn diagrams_give_fractions_through_the_sparse_solvers() {
    let json = coins(3).json("coins.pm --prop 'P=? [ !h0 U h1 & h2 ]' --engine symbolic --exact", 0);
    assert_eq!(json["results"][0]["exact"], "1/3");
}

#[test]
fn the_abstraction_examples_converge_on_smaller_games() {
    for (name, constant) in [("token-ring", "T=12"), ("zeroconf", "T=9"), ("sliding-window", "K=2")] {
        let (project, arguments) =
            (example(name), format!("model.nm model.props --const {constant} --exact"));
        let explicit = &project.json(&arguments, 0)["results"][0];
        for split in ["strategy", "value"] {
            let game = &project
                .json(&format!("{arguments} --engine game --split {split} --plot bounds.svg"), 0)["results"]
                [0];
            assert_eq!(game["exact"], explicit["exact"]);
            assert_eq!(game["stats"]["concrete_states"], explicit["stats"]["states"]);
            assert!(game["stats"]["states"].as_u64() < explicit["stats"]["states"].as_u64());
            assert_has(&project.read("bounds.svg"), &["round"]);
        }
    }
}

#[test]
fn a_timed_automaton_gets_zones_for_probabilities_and_digital_clocks_for_rewards() {
    let model = "pta module m sent : bool; x : clock; invariant !sent => x<=3 endinvariant
        [] !sent & x>=2 -> 0.5 : (sent'=true) + 0.5 : (x'=0); endmodule rewards true : 1; endrewards";
    let project = Project::new("").with("retry.nm", model);
    let json = project.json("retry.nm --prop 'Pmin=? [ F<=6 sent ]' --prop 'Rmax=? [ F sent ]' --exact", 0);
    let results = [0, 1].map(|index| ["engine", "exact"].map(|key| json["results"][index][key].clone()));
    assert_eq!(results, [["game", "3/4"], ["explicit", "6"]]);
    assert_has(&project.run("retry.nm --prop 'Pmax=? [ F 2*x>1 ]'", 2).stderr, &["reads a clock"]);
}

#[test]
fn a_program_has_no_symbolic_engine() {
    let run =
        Project::new("int fail; int main(void) {}").run("main.c --prop 'Pmax fail' --engine symbolic", 2);
    assert_has(&run.stderr, &["--engine symbolic is for models"]);
}

#[test]
fn auto_changes_to_diagrams_when_one_state_has_too_many_transitions() {
    let copies: String = (1..30).map(|it| format!("module c{it} = c0 [h0=h{it}] endmodule\n")).collect();
    let model = format!(
        "dtmc module c0 h0 : bool; [toss] true -> 0.5 : (h0'=true) + 0.5 : (h0'=false); endmodule {copies}"
    );
    let json = Project::new("").with("coins.pm", model).json("coins.pm --prop 'P=? [ X h0 & h1 ]'", 0);
    assert_eq!(
        (&json["results"][0]["engine"], &json["results"][0]["lower"]),
        (&"symbolic".into(), &0.25.into())
    );
}
