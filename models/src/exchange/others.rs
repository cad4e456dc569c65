//! The formats that are written but never read: MRMC's, Matlab's and Graphviz's.

use games::NumberId;

use super::{File, INITIAL, Listing, earned, joined, word};
use crate::{Diagnostic, ModelKind};

impl Listing {
    /// MRMC's files, in which states are numbered from 1. It has one reward structure, so it gets the first.
    pub fn to_mrmc(&self) -> Result<Vec<File>, Diagnostic> {
        if self.kind == ModelKind::Mdp {
            return Err(
                Diagnostic::new("MRMC's files cannot hold an MDP", None).hint("export it as .drn or .tra")
            );
        }
        let mut transitions = format!("STATES {}\nTRANSITIONS {}\n", self.states.len(), self.transitions());
        let (mut rewards, mut impulses) = (String::new(), Vec::new());
        for (state, _, choice) in self.choices() {
            let [stay, impulse] = [&self.states[state].rewards, &choice.rewards].map(|it| earned(it, 0));
            if stay != NumberId::ZERO {
                rewards += &format!("{} {}\n", state + 1, self.double(stay)?);
            }
            for &(next, weight) in &choice.transitions {
                let line =
                    |number| self.double(number).map(|it| format!("{} {} {it}\n", state + 1, next + 1));
                transitions += &line(weight)?;
                impulses.extend((impulse != NumberId::ZERO).then(|| line(impulse)).transpose()?);
            }
        }
        let names = self.label_words();
        let mut labels = format!("#DECLARATION\n{}\n#END\n", names.join(" "));
        for (state, own) in (1..).zip(self.labels_by_state()).filter(|(_, own)| !own.is_empty()) {
            labels += &format!("{state} {}\n", joined(own.iter().map(|&label| &names[label]), " "));
        }
        let mut files = vec![("tra", transitions), ("lab", labels)];
        files.extend((!rewards.is_empty()).then_some(("rew", rewards)));
        let header = format!("TRANSITIONS {}\n", impulses.len());
        files.extend((!impulses.is_empty()).then(|| ("rewi", header + &impulses.concat())));
        Ok(files.into_iter().map(|(extension, text)| (format!(".mrmc.{extension}"), text)).collect())
    }

    /// A positive number as a decimal. MRMC reads doubles, and would take `1/3` for 1.
    fn double(&self, id: NumberId) -> Result<String, Diagnostic> {
        let number = self.numbers.exact(id);
        match number.to_f64().value() {
            0.0 | f64::INFINITY => Err(Diagnostic::new(
                "MRMC reads doubles, and a number of this model is outside their range",
                None,
            )
            .hint("export it as .drn or .tra")),
            _ if number.is_int() => Ok(number.to_string()),
            float => Ok(format!("{float:?}")),
        }
    }

    /// A script that sets the sparse matrix `P`, or `R` for rates. `P{k}` has the `k`-th choices of an MDP.
    pub fn to_matlab(&self) -> String {
        let (states, most) = (self.states.len(), self.states.iter().map(|it| it.choices.len()).max());
        let matrix = |wanted: usize| {
            let name = match self.kind {
                ModelKind::Mdp => format!("P{{{}}}", wanted + 1),
                ModelKind::Ctmc => "R".to_owned(),
                _ => "P".to_owned(),
            };
            let mut script = String::from("entries = [\n");
            for (state, _, choice) in self.choices().filter(|&(_, place, _)| place == wanted) {
                let line = |&(next, weight): &(u32, _)| {
                    format!("{} {} {}\n", state + 1, next + 1, self.number(weight))
                };
                script.extend(choice.transitions.iter().map(line));
            }
            script
                + &format!(
                    "];\n{name} = sparse(entries(:,1), entries(:,2), entries(:,3), {states}, {states});\n"
                )
        };
        (0..most.unwrap_or(0)).map(matrix).collect()
    }

    /// Its graph, in the DOT language.
    pub fn to_dot(&self) -> String {
        let mut dot = String::from("digraph model {\n  node [shape=box];\n");
        let names = self.label_words();
        for (number, (state, labels)) in self.states.iter().zip(self.labels_by_state()).enumerate() {
            let values = self.variables.iter().zip(&state.values);
            let values =
                values.map(|(variable, &value)| format!("{}={}", word(&variable.name), variable.show(value)));
            let style = if labels.iter().any(|&it| names[it] == INITIAL) { ", peripheries=2" } else { "" };
            let labels = joined(labels.iter().map(|&label| &names[label]), " ");
            dot +=
                &format!("  s{number} [label=\"{number}\\n{}\\n{labels}\"{style}];\n", joined(values, ", "));
        }
        for (state, place, choice) in self.choices() {
            let mut from = format!("s{state}");
            if self.kind == ModelKind::Mdp {
                let action = choice.action.map(|action| word(&self.actions[action])).unwrap_or_default();
                let point = format!("s{state}_{place}");
                dot += &format!(
                    "  {point} [shape=point];\n  {from} -> {point} [arrowhead=none, label=\"{action}\"];\n"
                );
                from = point;
            }
            let edge = |&(next, weight): &(u32, _)| {
                format!("  {from} -> s{next} [label=\"{}\"];\n", self.number(weight))
            };
            dot.extend(choice.transitions.iter().map(edge));
        }
        dot + "}\n"
    }
}
