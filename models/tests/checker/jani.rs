//! JANI is read as it is specified, and what is written reads back.

use models::explicit::Needs;
use models::jani::{self, Model};
use models::prism::Instance;
use models::{Diagnostic, Stop};

use crate::support::{answer, cases, explore, instance};

/// One automaton hands over 1 or 3 at random, or else 2. In the same step, the other puts twice that on a shelf.
const SHELF: &str = include_str!("../jani/shelf.jani");

fn read(text: &str, constants: &[(&str, &str)]) -> Result<Instance, Diagnostic> {
    let (model, properties) = Model::parse(text, 0)?;
    model.instantiate(&[properties], constants).map_err(|it| model.with_path(it))
}

fn results(instance: &Instance) -> Result<Vec<String>, Stop> {
    let mut space = explore(instance, &Needs::all(&instance.system))?;
    let answers = instance.properties.iter().map(|it| answer(&mut space, it, true));
    answers
        .map(|it| it.map(|it| it.exact.unwrap_or(format!("{:?} {:.9}", it.status, it.bounds.lower))))
        .collect()
}

#[test]
fn a_later_index_reads_what_a_partner_has_assigned() {
    // More than 4 in all: after a 3, a 2 will do, and after a 1 nothing will; after a 2, just a 3.
    // At most 3 in all: a 1 and then a 2, in either order.
    assert_eq!(results(&read(SHELF, &[("SLOTS", "2")]).unwrap()).unwrap(), ["1/4", "3", "3/4"]);
}

#[test]
fn each_case_has_its_results_after_it_is_written_and_read() {
    let mut compared = 0;
    for case in cases() {
        let mut original = instance(&case.model, &case.properties).unwrap();
        let system = original.system.clone();
        original.properties.retain(|it| jani::export(&system, &[(None, it)]).unwrap().1.is_empty());
        let properties: Vec<_> = original.properties.iter().map(|it| (None, it)).collect();
        let (text, _) = jani::export(&system, &properties).unwrap();
        let copy = read(&text, &[]).unwrap_or_else(|error| panic!("{}: {error:?}", case.name));
        assert_eq!(results(&copy).unwrap(), results(&original).unwrap(), "{}", case.name);
        compared += properties.len();
    }
    assert!(compared > 100, "{compared}");
}

#[test]
fn a_fault_is_refused_with_its_path() {
    for (old, new, cause, path) in [
        ("\"guard\"", "\"gaurd\"", "unknown key", "$.automata[1].edges[0].gaurd"),
        ("\"mdp\"", "\"sha\"", "not supported", "$.type"),
        ("[\"open\"]", "[\"opne\"]", "unknown location", "$.automata[1].initial-locations[0]"),
        ("[\"give\", \"take\"]", "[\"give\"]", "an entry for each", "$.system.syncs[0]"),
        (
            "\"args\": [\"hand\"]",
            "\"args\": []",
            "takes 1 arguments",
            "$.automata[1].edges[0].destinations[0].assignments[0].value",
        ),
        ("\"value\": true", "\"value\": 1", "bool", "$.automata[1].locations[1].transient-values[0].value"),
    ] {
        let error = read(&SHELF.replacen(old, new, 1), &[("SLOTS", "2")]).unwrap_err();
        assert!(error.message.contains(cause) && error.notes == [format!("at {path}")], "{error:?}");
    }
    for (old, new, cause) in
        [("\"op\": \"<\"", "\"op\": \"≤\"", "outside the array"), ("0.75", "0.5", "sum to 0.75")]
    {
        let instance = read(&SHELF.replacen(old, new, 1), &[("SLOTS", "2")]).unwrap();
        let Err(Stop::Refused(error)) = results(&instance) else { panic!("{new} is accepted") };
        assert!(error.message.contains(cause), "{error:?}");
    }
}

#[test]
fn no_part_of_a_file_causes_a_panic() {
    let values = SHELF.match_indices(": ").map(|(at, _)| at + 2);
    for (start, new) in values.flat_map(|at| ["null", "-1", "[]", "{}", "\"next\""].map(|new| (at, new))) {
        // The old value stays, under a key that JANI leaves to tools.
        let text = format!("{}{new}, \"x-old\": {}", &SHELF[..start], &SHELF[start..]);
        let result = read(&text, &[("SLOTS", "2")]).map_err(Stop::from).and_then(|it| results(&it));
        if let Err(Stop::Refused(error)) = result {
            assert!(error.place.is_none_or(|place| place.span().end <= text.len()), "{error:?}");
        }
    }
}
