//! `--report`, and that users' text stays text in the other formats that are looked at.

use std::path::Path;
use std::process::Command;

use super::HOSTILE;
use crate::common::finish;
use crate::common::project::{MESSAGES, Project, assert_has};

/// The adversary must name a number before it is drawn, which takes a predicate and so a second round.
const GUESS: &str = "\
unsigned guess(void);
bool hit;
int main(void) {
    unsigned named = guess();
    if (coin(1 / 2)) return 1;
    if (coin(0.5)) return 2;
    unsigned secret = uniform(1000);
    if (coin(0.5)) return 3;
    if (named < 10) hit = secret < named;
}
";

const MARKUP: &str = "</style></pre><script>alert(\"x\")</script> <img src=x onerror='y'> &lt;";

/// The values of an attribute.
fn values<'p>(page: &'p str, attribute: &str) -> Vec<&'p str> {
    page.split(&format!(" {attribute}=\"")).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

/// A project with markup in each place whose text a report shows, and the arguments that check it.
fn hostile() -> (Project, String) {
    let program = GUESS.replace("return 2;", &format!("return 2; // {MARKUP}"));
    let properties = "\"=<script>'</svg>\": P<=0.001 hit && '<' != '\\\"'";
    let project = Project::new("").with(HOSTILE, program).with("p.props", properties);
    (project, format!("{} p.props --const 'S=<script>'", shlex::try_quote(HOSTILE).unwrap()))
}

#[test]
fn the_page_has_every_part_and_needs_no_other_file() {
    let project = Project::new(GUESS);
    project.run(
        "main.c --prop 'Pmax hit' --prop 'P<=0.001 hit' --exact --report page.html --without merge-paths",
        1,
    );
    let page = project.read("page.html");
    // 1/2 * 1/2 * 9/1000.
    assert_has(
        &page,
        &["exactly 9/4000", "violated", "round by round", "guess() is always 9", "Run 1, with"],
    );
    assert_has(
        &page,
        &["<h3>Predicates", "<code>main::named &lt;u 10</code>", "drops its remainder", "has no body"],
    );
    assert_has(&page, &["id=\"line-0-4\" class=\"adversary\"", "id=\"line-0-6\" class=\"run\""]);
    let (links, ids) = (values(&page, "href"), values(&page, "id"));
    assert!(links.len() > 5 && links.iter().all(|link| ids.contains(&&link[1..])), "{links:?}");
    assert!(["src=", "<script", "<link", "url(", "@import"].iter().all(|load| !page.contains(load)));
}

#[test]
fn merged_paths_still_give_runs() {
    let project = Project::new(
        "unsigned long lost; int main(void) { for (int i = 0; i < 40; i++) if (coin(0.1)) lost ^= 7ul << i; }",
    );
    project.run(
        "main.c --prop 'Pmax (lost & 1) && (lost & lost >> 4) == 0' --report page.html --first-states 1000",
        0,
    );
    assert_has(&project.read("page.html"), &["are merged", "Run 1, with"]);
}

#[test]
fn the_page_gives_the_argument_for_a_loop() {
    let project = Project::new(
        "bool hit; int main(void) { for (long left = 1000000000; left > 0 && !hit; left--) hit = coin(1e-9); }",
    );
    project.run("main.c --prop 'Pmax hit' --report page.html", 0);
    assert_has(&project.read("page.html"), &["<h2>Notes", "main::left", "by doubling"]);
}

#[test]
fn the_runs_are_those_of_the_best_adversary_whichever_game_gave_the_value() {
    let project = Project::new(GUESS);
    project.run("main.c --prop 'Pmax hit' --report page.html", 0);
    assert_has(&project.read("page.html"), &["guess() is always 9", "Run 1, with"]);
}

#[test]
fn a_part_with_nothing_to_show_is_left_out() {
    let project = Project::new(MESSAGES);
    project.run("main.c --prop 'Pmax fail' --timeout 0 --report page.html", 3);
    let page = project.read("page.html");
    assert_has(&page, &["unknown", "[0, 1]", "time ran out", "fail = coin(0.1);"]);
    assert!(["<svg", "Predicates", "likeliest", "Assumptions"].iter().all(|it| !page.contains(it)));
    project.run("main.c --prop 'Pmax fail' --report page.html", 0);
    assert!(!project.read("page.html").contains("Warnings"));
}

#[test]
fn a_sweep_gets_its_table_and_its_plot() {
    let project = Project::new("bool fail; int main(void) { fail = uniform(4) < N; }");
    project.run("main.c --prop 'Pmax fail' --const N=1:3 --report page.html", 0);
    assert_has(&project.read("page.html"), &["<th>N</th>", "[0.25, 0.25]", "[0.75, 0.75]", "<polyline"]);
}

#[test]
fn bad_input_replaces_an_earlier_page() {
    let project = Project::new("int a;\nint b c;").with("page.html", "holds");
    project.run("main.c --prop 'Pmax a' --report page.html", 2);
    assert_has(&project.read("page.html"), &["cannot be checked", "main.c:2"]);
}

#[test]
fn of_a_file_that_is_not_named_just_excerpts_are_given() {
    let header = format!("int helper(void) {{ return coin(0.5); }}{}// far away\n", "\n".repeat(20));
    let project = Project::new("#include \"h.h\"\nint main(void) { return helper(); }").with("h.h", header);
    project.run("main.c --prop 'Pmax exit_status' --report page.html", 0);
    let page = project.read("page.html");
    assert!(page.contains("<h3>h.h</h3>") && !page.contains("far away"));
}

#[test]
fn users_text_stays_text_in_html_and_svg() {
    let (project, arguments) = hostile();
    project.run(&format!("{arguments} --report page.html"), 1);
    let page = project.read("page.html");
    assert_has(
        &page,
        &["=&lt;script&gt;&quot;a'", "=&lt;script&gt;'&lt;/svg&gt;", "&lt;img src=x", "&amp;lt;"],
    );

    project.run(&format!("{arguments} --const N=1:2 --report sweep.html --plot plot.svg"), 1);
    let plot = project.read("plot.svg");
    let svg = roxmltree::Document::parse(&plot).unwrap();
    assert!(
        svg.descendants()
            .filter_map(|node| node.text())
            .any(|text| text.starts_with("=<script>'</svg>: P<="))
    );
    for text in [page, project.read("sweep.html"), plot] {
        assert!(!text.contains("<script") && !text.contains("<img"), "{text}");
    }
}

#[test]
fn users_text_stays_text_in_dot() {
    let text = r#""\"]; script [label=<script>]; \\\" \\""#;
    let program = format!(
        "void __qprover_give_up(const char *); int x; const char *s = {text};
         int main(void) {{ x = s[ndet(9)]; if (coin(0.5)) __qprover_give_up({text}); }}"
    );
    let project = Project::new("").with(HOSTILE, program);
    for (stage, status) in [("cfg", 0), ("boolean-program", 3), ("game", 3)] {
        let file = shlex::try_quote(HOSTILE).unwrap();
        let dot =
            project.run(&format!("{file} --prop 'Pmax x' --dump {stage} --dump-format dot"), status).stdout;
        let unescaped = dot.replace("\\\\", "").replace("\\\"", "");
        let syntax: String = unescaped.split('"').step_by(2).collect();
        assert!(!syntax.contains("script") && syntax.trim_end().ends_with('}'), "{dot}");
        assert!(stage != "cfg" || dot.contains("<script>"), "{dot}");
    }
}

/// Chromium's view of a page, for which it may reach no host.
fn chromium(project: &Project, page: &str, action: &str) -> String {
    let folder = project.0.path();
    let mut command = Command::new("chromium");
    command.args(["--headless", "--no-sandbox", "--disable-background-networking", "--hide-scrollbars"]);
    command.args(["--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1100,2000", action]);
    let run =
        finish(command.arg(format!("--user-data-dir={}/profile", folder.display())).arg(folder.join(page)));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    run.stdout
}

#[test]
#[ignore = "needs Chromium"]
fn chromium_shows_the_page_and_takes_no_text_for_markup() {
    let (project, arguments) = hostile();
    project.run(&format!("{arguments} --prop 'Pmax hit' --report page.html"), 1);
    // The browser writes its tree anew, so a `<` in this is an element that it has made.
    let tree = chromium(&project, "page.html", "--dump-dom");
    let text = MARKUP.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    assert_has(&tree, &[&text, "<polygon", "<h2>Source</h2>", "<title>=&lt;script&gt;\"a'"]);
    assert!(!tree.contains("<script") && !tree.contains("<img"), "{tree}");

    let picture = Path::new(env!("CARGO_TARGET_TMPDIR")).join("report.png");
    _ = std::fs::remove_file(&picture);
    chromium(&project, "page.html", &format!("--screenshot={}", picture.display()));
    // A blank page of this size takes a tenth as much.
    assert!(picture.metadata().unwrap().len() > 80_000);
}
