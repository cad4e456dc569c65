//! Storm's DRN format.

use games::NumberId;
use indexmap::IndexSet;

use super::lines::{NumberReader, Text, admit, blank_variable};
use super::{Choice, DEADLOCK, KINDS, Listing, State, earned, joined};
use crate::expr::Type;
use crate::prism::ast::DefaultReward;
use crate::system::Variable;
use crate::{Diagnostic, ModelKind};

/// The format declares a label only through its states, so a comment names those that have none.
const UNUSED_MARK: &str = "// labels of no state:";

/// The first lines of the files of Storm, which lists reward structures in any order, and of PRISM, which reverses
/// them.
const REORDERING_WRITERS: [&str; 2] = ["// Exported by storm", "// Exported by prism"];

#[derive(Default)]
struct Header<'a> {
    comments: Vec<&'a str>,
    /// The name of each, with its first line that is not blank.
    sections: Vec<(&'a str, Option<&'a str>)>,
}

struct Reader<'a> {
    text: Text<'a>,
    listing: Listing,
    /// How many states are announced.
    states: usize,
    numbers: NumberReader<'a>,
    actions: IndexSet<&'a str>,
}

impl Listing {
    /// The text of its DRN file.
    pub fn to_drn(&self) -> String {
        let kind = KINDS.iter().find(|it| it.1 == self.kind).map_or("MDP", |it| it.0);
        let names = self.label_words();
        let unused = names.iter().zip(self.labels.values()).filter(|it| it.1.is_empty()).map(|it| it.0);
        let unused = joined(unused.filter(|name| *name != DEADLOCK), " ");
        let mut text = if unused.is_empty() { unused } else { format!("{UNUSED_MARK} {unused}\n") };
        text += &format!(
            "@type: {kind}\n@parameters\n\n@reward_models\n{}\n@nr_states\n{}\n@nr_choices\n{}\n@model\n",
            joined(self.reward_words(), " "),
            self.states.len(),
            self.choices().count(),
        );
        let rewards = |own: &[NumberId]| {
            let amounts = (0..self.rewards.len()).map(|structure| self.number(earned(own, structure)));
            if self.rewards.is_empty() { String::new() } else { format!(" [{}]", joined(amounts, ", ")) }
        };
        for (number, (state, labels)) in self.states.iter().zip(self.labels_by_state()).enumerate() {
            text += &format!("state {number}");
            if self.kind == ModelKind::Ctmc {
                text += &format!(" !{}", self.written(&self.total(&state.choices[0])));
            }
            text += &rewards(&state.rewards);
            text.extend(labels.into_iter().flat_map(|label| [" ", &names[label]]));
            let values =
                self.variables.iter().zip(&state.values).map(|(Variable { name, ty, .. }, value)| match ty {
                    Type::Bool => format!("{}{name}", if *value == 0 { "!" } else { "" }),
                    _ => format!("{name}={value}"),
                });
            text += &format!("\n//[{}]\n", joined(values, " & "));
            for choice in &state.choices {
                let action = choice.action.map_or("__NOLABEL__", |action| &self.actions[action]);
                text += &format!("\taction {action}{}\n", rewards(&choice.rewards));
                let line =
                    |&(next, weight): &(u32, NumberId)| format!("\t\t{next} : {}\n", self.number(weight));
                text.extend(choice.transitions.iter().map(line));
            }
        }
        text
    }

    /// Reads a DRN file.
    pub fn read_drn(text: Text) -> Result<Self, Diagnostic> {
        let (header, body) = Header::split(text)?;
        let section = |name| header.line_of(name).map(str::trim);
        let required = |name| {
            section(name).ok_or_else(|| text.error(format!("expected `{name}` before this"), &body[..0]))
        };
        let mut listing = Self::new(text.kind(required("@type")?)?);
        if let Some(parameters) = section("@parameters") {
            return Err(text.error("models with parameters are not supported", parameters));
        }
        let unused = header.comments.iter().filter_map(|line| line.strip_prefix(UNUSED_MARK));
        listing.labels =
            unused.flat_map(str::split_whitespace).map(|it| (it.to_owned(), Vec::new())).collect();
        let count = required("@nr_states")?;
        let (states, numbers, actions) =
            (text.count(count, "states")?, NumberReader::default(), IndexSet::new());
        let mut reader = Reader { text, listing, states, numbers, actions };
        body.lines().map(str::trim).try_for_each(|line| reader.line(line))?;

        let Reader { mut listing, actions, .. } = reader;
        text.check_count(count, listing.states.len(), "states")?;
        section("@nr_choices")
            .map_or(Ok(()), |it| text.check_count(it, listing.choices().count(), "choices"))?;
        listing.actions = actions.into_iter().map(str::to_owned).collect();
        listing.name_rewards(&header);
        // The values are in comments, so they may well be missing.
        if listing.states.iter().any(|state| state.values.len() != listing.variables.len()) {
            listing.variables.clear();
        }
        if listing.states.is_empty() { Err(text.error("the model has no state", count)) } else { Ok(listing) }
    }

    /// The lists in the body have told how many reward structures there are. A space separates their names, so a
    /// structure with no name shows only as a further space.
    fn name_rewards(&mut self, header: &Header) {
        let line = header.line_of("@reward_models").unwrap_or_default();
        let mut names: Vec<_> = line.split_whitespace().collect();
        if names.len() < self.rewards.len() {
            names = line.split([' ', '\t']).collect();
        }
        for (structure, name) in self.rewards.iter_mut().zip(names).filter(|(_, name)| !name.is_empty()) {
            *structure = Some(name.to_owned());
        }
        let is_reordered = header.comments.iter().any(|line| REORDERING_WRITERS.contains(line));
        self.default_reward =
            match (0..self.rewards.len()).filter(|&it| self.rewards[it].is_none()).collect::<Vec<_>>()[..] {
                [unnamed] => DefaultReward::Unnamed(unnamed),
                _ if is_reordered && self.rewards.len() > 1 => DefaultReward::Unknown,
                _ => DefaultReward::First,
            };
    }
}

impl<'a> Header<'a> {
    /// The header, and the text after `@model`.
    fn split(text: Text<'a>) -> Result<(Self, &'a str), Diagnostic> {
        let mut header = Self::default();
        for line in text.text.lines() {
            let trimmed = line.trim();
            if trimmed.starts_with("//") {
                header.comments.push(trimmed);
            } else if trimmed == "@model" {
                return Ok((header, &text.text[text.place(trimmed).span().end..]));
            } else if trimmed.starts_with('@') {
                let (name, rest) = trimmed.split_at(trimmed.find([':', ' ', '\t']).unwrap_or(trimmed.len()));
                let rest = rest.trim_start_matches(':').trim_start();
                header.sections.push((name, Some(rest).filter(|it| !it.is_empty())));
            } else if let Some((_, first @ None)) = header.sections.last_mut().filter(|_| !trimmed.is_empty())
            {
                *first = Some(line);
            }
        }
        Err(text.ended("`@model`"))
    }

    fn line_of(&self, section: &str) -> Option<&'a str> {
        self.sections.iter().find(|it| it.0 == section)?.1
    }
}

impl<'a> Reader<'a> {
    fn line(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        let (text, kind) = (self.text, self.listing.kind);
        if let Some(values) = line.strip_prefix("//[").and_then(|it| it.strip_suffix(']')) {
            self.values(values);
        } else if let Some(rest) = line.strip_prefix("state ") {
            self.state(rest)?;
        } else if let Some(rest) = line.strip_prefix("action ") {
            let (name, rest) = first_word(rest);
            let is_named = name != "__NOLABEL__" && name.parse::<usize>().is_err() && kind == ModelKind::Mdp;
            let action = is_named.then(|| self.actions.insert_full(name).0);
            let choice = Choice { action, rewards: self.rewards(rest)?.0, transitions: Vec::new() };
            let state =
                self.listing.states.last_mut().filter(|it| kind == ModelKind::Mdp || it.choices.is_empty());
            state.ok_or_else(|| text.error("expected `state`", line))?.choices.push(choice);
        } else if !line.is_empty() && !line.starts_with("//") {
            let expected =
                || text.error("expected `state`, `action`, or a successor and a number after one", line);
            let (next, weight) = line.split_once(':').ok_or_else(expected)?;
            let next = text.index(next.trim(), self.states, "a state")? as u32;
            let weight = self.numbers.read(text, weight.trim(), &mut self.listing.numbers)?;
            let choice = self.listing.states.last_mut().and_then(|state| state.choices.last_mut());
            choice.ok_or_else(expected)?.transitions.push((next, weight));
        }
        Ok(())
    }

    /// state = number ["!" exit-rate] [rewards] {label}
    fn state(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        let (number, (word, mut rest)) = (self.listing.states.len(), first_word(line));
        if word.parse() != Ok(number) {
            return Err(self.text.error(format!("expected state {number}"), word));
        }
        if rest.starts_with('!') {
            rest = first_word(rest).1;
        }
        let (rewards, labels) = self.rewards(rest)?;
        // Every other part is in quotes, and may have spaces.
        let parts = labels.split('"').enumerate();
        for label in
            parts.flat_map(|(index, part)| part.split(move |c: char| index % 2 == 0 && c.is_whitespace()))
        {
            if !label.is_empty() {
                self.listing.labels.entry(label.to_owned()).or_default().push(number as u32);
            }
        }
        self.listing.states.push(State { rewards, ..State::default() });
        Ok(())
    }

    /// The list in square brackets, if `line` starts with one, and what follows.
    fn rewards(&mut self, line: &'a str) -> Result<(Vec<NumberId>, &'a str), Diagnostic> {
        let Some((list, rest)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) else {
            return Ok((Vec::new(), line));
        };
        let read = |word: &'a str| self.numbers.read(self.text, word.trim(), &mut self.listing.numbers);
        let amounts = list.split(',').map(read).collect::<Result<Vec<_>, _>>()?;
        self.listing.rewards.resize(self.listing.rewards.len().max(amounts.len()), None);
        Ok((amounts, rest))
    }

    /// As in `x=1 & !done`. A comment that is not of that form is just a comment.
    fn values(&mut self, list: &str) {
        let Listing { variables, states, .. } = &mut self.listing;
        let pairs =
            list.split('&').map(str::trim).map(|term| match (term.split_once('='), term.strip_prefix('!')) {
                (Some(pair), _) => pair,
                (None, Some(name)) => (name, "false"),
                (None, None) => (term, "true"),
            });
        if states.len() == 1 {
            *variables = pairs.clone().map(|(name, _)| blank_variable(name)).collect();
        }
        let value = |((name, word), variable): ((&str, &str), &mut Variable)| {
            (name == variable.name && !name.is_empty()).then(|| admit(variable, word))?
        };
        if let Some(state) = states.last_mut() {
            state.values = pairs.zip(variables).map_while(value).collect();
        }
    }
}

fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim_start();
    let (word, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    (word, rest.trim_start())
}
