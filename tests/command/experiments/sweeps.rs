//! `--jobs`, `--csv` and `--plot`.

use super::support::{HOSTILE, SENDER, column, lasting, read, rows, shapes, texts};
use crate::common::project::{Project, assert_has};

const SWEEP: &str = "main.c --prop 'Pmax fail' --const LOSS=0:0.25:0.5,TRIES=1:2";

#[test]
fn the_csv_has_a_row_for_each_setting() {
    let project = Project::new(SENDER);
    project.run(&format!("{SWEEP} --exact --csv out.csv"), 0);
    let titles = "name,property,LOSS,TRIES,status,lower,upper,exact,states,refinements,predicates,seconds\n";
    assert!(read(&project, "out.csv").starts_with(titles));
    let rows = rows(&project, "out.csv");
    assert_eq!(column(&rows, "LOSS"), "0.0 0.0 0.25 0.25 0.5 0.5");
    assert_eq!(column(&rows, "TRIES"), "1 2 1 2 1 2");
    for bound in ["lower", "upper"] {
        assert_eq!(column(&rows, bound), "0 0 0.25 0.0625 0.5 0.25");
    }
}

#[test]
fn no_result_warning_or_error_depends_on_the_number_of_threads() {
    let project = Project::new(SENDER);
    let [one, several] = [1, 3].map(|jobs| {
        let run = project.run(&format!("{SWEEP} --prop 'P<0.3 fail' --csv out.csv --jobs {jobs}"), 1);
        let refusal =
            project.run(&format!("main.c --prop 'Pmax fail' --const TRIES=1,LOSS=0:4 -j {jobs}"), 2);
        assert_has(&refusal.stderr, &["LOSS=2"]);
        (lasting(&project, "out.csv"), run.stderr, refusal.stderr)
    });
    assert_eq!(one, several);
}

#[test]
fn the_plot_has_a_curve_for_each_setting_of_the_other_constants() {
    let project = Project::new(SENDER);
    project.run(&format!("{SWEEP} --plot out.svg"), 0);
    let svg = read(&project, "out.svg");
    assert_has(&texts(&svg).join("|"), &["Pmax fail|", "|LOSS|", "|probability|", "|TRIES=1|", "|TRIES=2"]);
    // The axes go from 0 to 0.5.
    let lines = shapes(&svg, "polyline");
    let (origin, corner) = (lines[0][0], lines[0][2]);
    let heights =
        |line: &[(f64, f64)]| line.iter().map(|it| (it.1 - origin.1) / (corner.1 - origin.1)).collect();
    assert_eq!(
        lines.iter().map(|it| heights(it)).collect::<Vec<Vec<_>>>(),
        [[0.0, 0.5, 1.0], [0.0, 0.125, 0.5]]
    );
    assert!(shapes(&svg, "polygon").is_empty());
}

#[test]
fn bounds_that_stay_apart_are_a_band() {
    let project = Project::new("bool hit; int main(void) { hit = coin(P) && (unsigned long)&hit % 3; }");
    project.run("main.c --prop 'Pmax hit' --const P=0.5:0.5:1 --plot out.svg", 3);
    let [band] = &shapes(&read(&project, "out.svg"), "polygon")[..] else { panic!("one band") };
    let heights: Vec<_> = band.iter().map(|(_, y)| (band[0].1 - y) / (band[0].1 - band[2].1)).collect();
    assert_eq!(heights, [0.0, 0.0, 1.0, 0.5]);
}

#[test]
fn a_threshold_is_drawn_unless_it_is_swept() {
    let project = Project::new(SENDER);
    for (property, is_drawn) in [("P<=0.5 fail", true), ("P<=LOSS fail", false)] {
        project.run(&format!("main.c --prop '{property}' --const LOSS=0:0.5:0.5,TRIES=2 --plot out.svg"), 0);
        assert_eq!(texts(&read(&project, "out.svg")).contains(&"threshold".to_owned()), is_drawn);
    }
}

#[test]
fn a_plot_that_cannot_be_drawn_is_refused() {
    let project = Project::new(SENDER);
    for (arguments, cause) in [
        ("--const TRIES=1 --engine explicit --plot out.svg", "needs a sweep"),
        ("--const TRIES=1:2 --plot out.png", "writes SVG"),
        ("--const LOSS=0:1,TRIES=1:29 --plot out.svg", "at most 28 curves"),
        ("--const TRIES=1:2 --csv main.c", "would overwrite"),
    ] {
        let run = project.run(&format!("main.c --prop 'Pmax fail' {arguments}"), 2);
        assert_has(&run.stderr, &[cause]);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn a_name_stays_text() {
    let name = HOSTILE.replace('"', "");
    let project = Project::new(SENDER).with("main.props", format!("\"{name}\": Pmax fail"));
    project.run("main.c main.props --const 'TRIES=1:2,LOSS=+1.0/2' --csv out.csv --plot out.svg", 0);
    let row = &rows(&project, "out.csv")[0];
    assert_eq!([&row["name"], &row["LOSS"]], [&format!("'{name}"), "'+1.0/2"]);
    assert_eq!(texts(&read(&project, "out.svg"))[0], format!("{name}: Pmax fail"));
}
