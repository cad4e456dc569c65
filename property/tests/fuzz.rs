//! No text makes the grammar panic, and every span can be cut from the text.

#[path = "../../tests/mutation/mod.rs"]
mod mutation;

use property::{parse_file_with, parse_with};

#[test]
fn mutants_of_properties_are_read_or_refused_with_a_span() {
    let samples = [
        "Pmax fail",
        "P<=1/3 [ !a U (b[0] == '\\'') ]",
        "\"late\": Pmin=? [ F{\"ms\"}<=N \"end\" & @l ];",
        "R{\"ms\"}max=? [ C ] // total\r\nEmin f::x /* last */\n\"é\":\n  R>=1e-3 [ F done ]",
        "P>0.5 [ G x <= 2 ]; Rmin; P<N/4 U",
    ];
    let constants = |name: &str| (name == "N").then_some("3");
    mutation::for_mutants(&samples, |text| {
        let text = String::from_utf8_lossy(text);
        let one = parse_with(&text, &constants).map(|property| vec![property]);
        let all = parse_file_with(&text, &constants);
        for result in [&one, &all] {
            match result {
                Ok(properties) => assert!(properties.iter().all(|it| text.get(it.span.clone()).is_some())),
                Err(error) => assert!(text.get(error.place.clone().unwrap()).is_some()),
            }
        }
        all.is_ok()
    });
}
