//! The results as JUnit XML: one suite, with a test for each result.

use std::io;
use std::time::Duration;

use games::Status;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::xml::legal;
use super::{ci, runs};
use crate::outcome::Findings;
use crate::request::Request;
use diagnostics::Diagnostic;

struct Test {
    name: String,
    time: Duration,
    /// The element and the `type` that say why it did not pass.
    fault: Option<(&'static str, &'static str)>,
    /// Its first line says what happened.
    text: String,
}

pub(crate) fn findings(request: &Request, findings: &Findings) -> Vec<u8> {
    let tests = findings.answers.iter().map(|answer| {
        let (name, verdict) = (ci::name(answer), ci::verdict(request, findings, answer));
        let fault = match answer.status {
            Status::Converged | Status::Holds => None,
            Status::Violated => Some(("failure", "violated")),
            Status::Unknown(_) => Some(("error", "unknown")),
        };
        let explanation = answer.explanation.as_ref().filter(|_| answer.status == Status::Violated);
        let runs = explanation.map(|it| runs::in_brief(it, answer.bounds, None)).unwrap_or_default();
        let text = format!("{verdict}\n{}", anstream::adapter::strip_str(&runs)).trim_end().to_owned();
        Test { name, time: answer.time, fault, text }
    });
    let line = |kind, message: &Diagnostic| format!("{kind}: {}\n", message.in_full());
    let remarks = findings.all_remarks();
    let assumptions: String = remarks.assumptions.iter().map(|it| line("assumption", it)).collect();
    let warnings: String = remarks.warnings.iter().map(|it| line("warning", it)).collect();
    document(request, &tests.collect::<Vec<_>>(), &assumptions, &warnings)
}

pub(crate) fn error(request: &Request, error: &Diagnostic) -> Vec<u8> {
    let text = error.in_full();
    let test = Test { name: "input".into(), time: Duration::ZERO, fault: Some(("error", "bad-input")), text };
    document(request, &[test], "", "")
}

fn document(request: &Request, tests: &[Test], out: &str, err: &str) -> Vec<u8> {
    let program =
        request.subject_files().next().map(|file| legal(&file.to_string_lossy())).unwrap_or_default();
    let count = |element| tests.iter().filter(|test| test.fault.is_some_and(|it| it.0 == element)).count();
    let totals = [
        ("tests", tests.len().to_string()),
        ("failures", count("failure").to_string()),
        ("errors", count("error").to_string()),
        ("time", seconds(tests.iter().map(|test| test.time).sum())),
    ];
    let totals = |name| std::iter::once(("name", name)).chain(totals.iter().map(|(key, it)| (*key, &**it)));
    let suite = |xml: &mut Writer<Vec<u8>>| {
        tests.iter().try_for_each(|test| test.write(&program, xml))?;
        for (element, text) in [("system-out", out), ("system-err", err)] {
            xml.create_element(element).write_text_content(BytesText::new(&legal(text)))?;
        }
        Ok(())
    };
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    let written = xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None))).and_then(|()| {
        xml.create_element("testsuites").with_attributes(totals("qprover")).write_inner_content(|xml| {
            xml.create_element("testsuite")
                .with_attributes(totals(&program))
                .write_inner_content(suite)
                .map(drop)
        })
    });
    written.expect("writing to memory succeeds");
    [xml.into_inner(), b"\n".into()].concat()
}

impl Test {
    fn write(&self, program: &str, xml: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let (name, text, time) = (legal(&self.name), legal(&self.text), seconds(self.time));
        let attributes = [("name", &*name), ("classname", program), ("time", &time)];
        xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
            let headline = text.lines().next().unwrap_or_default();
            let element = match self.fault {
                Some((element, kind)) => {
                    xml.create_element(element).with_attributes([("type", kind), ("message", headline)])
                }
                None => xml.create_element("system-out"),
            };
            element.write_text_content(BytesText::new(&text)).map(drop)
        })?;
        Ok(())
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
