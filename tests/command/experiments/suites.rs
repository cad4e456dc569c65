//! Folders and lists of models in the PRISM language.

use std::fs;

use crate::common::project::{Project, assert_has};

const COIN: &str = "dtmc
const int N; // const int K;
module coin
  heads : [0..N];
  [] heads < N -> 0.5 : (heads' = heads + 1) + 0.5 : true;
  [] heads = N -> true;
endmodule
";

const SOON: &str = "const int T;\r\nP=? [ F<=T heads = N ];\r\n";
const EVER: &str = "P=? [ F heads = N ];\n";

fn suite(files: &[(&str, &str)]) -> Project {
    files.iter().fold(Project::new(""), |project, (name, text)| {
        fs::create_dir_all(project.0.path().join(name).parent().unwrap()).unwrap();
        project.with(name, text)
    })
}

fn jobs(project: &Project, arguments: &str) -> Vec<String> {
    let list = project.run(&format!("bench {arguments} --list"), 0).stdout.replace('\'', "");
    list.lines().map(|line| line.replace("qprover ", "").replace(" --timeout 300", "")).collect()
}

#[test]
fn a_folder_pairs_each_model_with_the_properties_beside_it() {
    let project = suite(&[
        ("all/a.pm", COIN),
        ("all/b.pm", COIN),
        ("all/b.pm.props", SOON),
        ("all/ever.pctl", EVER),
        ("all/deep/-c.nm", COIN),
        ("all/deep/soon.pctl", SOON),
        ("all/deep/soon.pctl.args", "-const T=7\n# -const T=8\n-const T=9\n"),
    ]);
    let expected = [
        "a.pm ever.pctl --const N=2",
        "b.pm b.pm.props --const N=2,T=4",
        "b.pm b.pm.props --const N=2,T=5",
        "b.pm ever.pctl --const N=2",
        "deep/-c.nm deep/soon.pctl --const T=7,N=2",
        "deep/-c.nm deep/soon.pctl --const T=9,N=2",
    ];
    assert_eq!(jobs(&project, "all --const N=2,T=4:5"), expected);
    assert_eq!(jobs(&project, "all/deep/-c.nm")[0], "./-c.nm soon.pctl --const T=7");
    assert_has(&project.run("bench all --const K=1", 2).stderr, &["no case leaves the constant `K` open"]);
}

#[test]
fn a_list_gives_the_instances() {
    let project = suite(&[
        ("all/models.csv", "model_file,model_consts\ncoin.pm,N=3\n"),
        ("all/a/coin.pm", COIN),
        ("all/a/unlisted.pm", COIN),
        ("all/a/ever.pctl", EVER),
        ("all/a/models", "\u{feff}# small ones\r\ncoin.pm -const N=1\r\n\r\ncoin.pm  -const N=2\r\ngone.pm"),
        ("all/b/coin.pm", COIN),
        ("all/b/soon.pctl", SOON),
        ("all/b/models.csv", "model_type,model_file,model_consts\r\nDTMC,\"coin.pm\",\"N=3,T=4\"\r\n"),
        ("plan.toml", "[[suite]]\npath = 'all/b/models.csv'\nflags = '--exact'"),
    ]);
    let expected = [
        "a/coin.pm a/ever.pctl --const N=1",
        "a/coin.pm a/ever.pctl --const N=2",
        "b/coin.pm b/soon.pctl --const N=3,T=4",
    ];
    assert_eq!(jobs(&project, "all"), expected);
    assert_has(&project.run("bench all --list", 0).stderr, &["all/a/gone.pm is listed, but is not there"]);
    assert_eq!(jobs(&project, "all/a/models")[1], "coin.pm ever.pctl --const N=2");
    assert_eq!(jobs(&project, "plan.toml"), ["all/b/coin.pm all/b/soon.pctl --exact --const N=3,T=4"]);
}

#[test]
fn a_mistake_in_a_list_is_placed() {
    for (name, list, cause) in [
        ("models", "coin.pm\ncoin", "expected a model"),
        ("models", "coin.pm\ncoin.pm -fair", "found `-fair`"),
        ("models", "coin.pm\ncoin.pm -const N", "NAME=VALUE"),
        ("models.csv", "file,states\ncoin.pm,2", "model_file"),
    ] {
        let project = suite(&[("coin.pm", COIN), ("ever.pctl", EVER), (name, list)]);
        assert_has(&project.run(&format!("bench {name}"), 2).stderr, &[cause, &format!("{name}:2")]);
    }
}
