//! PRISM's explicit files: `.tra`, `.sta`, `.lab`, `.srew` and `.trew`. `prism_rewards` reads the last two.

use dashu::rational::RBig;
use games::NumberId;
use indexmap::IndexSet;

use super::convert::is_nearly_one;
use super::lines::{NumberReader, Text, admit, blank_variable};
use super::prism_rewards::{NAME_MARK, PairsWithActions};
use super::{Choice, File, Listing, State, earned, joined};
use crate::{Diagnostic, ModelKind};

/// One kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrismFile {
    /// `.tra`
    Transitions,
    /// `.sta`
    States,
    /// `.lab`
    Labels,
    /// `.srew`
    StateRewards,
    /// `.trew`
    TransitionRewards,
}

/// The files of one model.
#[derive(Clone, Debug)]
pub struct PrismFiles<'a> {
    /// `.tra`
    pub transitions: Text<'a>,
    /// `.sta`
    pub states: Option<Text<'a>>,
    /// `.lab`
    pub labels: Option<Text<'a>>,
    /// The `.srew` and the `.trew` of each reward structure.
    pub rewards: Vec<[Option<Text<'a>>; 2]>,
}

/// How the comment starts that gives the type of a model.
const KIND_MARK: &str = "# Transitions (";

impl PrismFile {
    /// Every kind.
    pub const ALL: [Self; 5] =
        [Self::Transitions, Self::States, Self::Labels, Self::StateRewards, Self::TransitionRewards];

    /// The end of its name.
    pub fn extension(self) -> &'static str {
        ["tra", "sta", "lab", "srew", "trew"][self as usize]
    }
}

impl Listing {
    /// The files of one kind. Those of several reward structures are numbered from 1.
    pub fn to_prism_files(&self, kind: PrismFile) -> Vec<File> {
        let texts = match kind {
            PrismFile::Transitions => vec![self.write_transitions()],
            PrismFile::States => vec![self.write_states()],
            PrismFile::Labels => vec![self.write_labels()],
            _ => (0..self.rewards.len()).map(|structure| self.write_rewards(kind, structure)).collect(),
        };
        let count = texts.len();
        let suffix = |number: usize| if count > 1 { number.to_string() } else { String::new() };
        (1..)
            .zip(texts)
            .map(|(number, text)| (format!("{}.{}", suffix(number), kind.extension()), text))
            .collect()
    }

    /// The header and the lines of a matrix whose `entry` for a transition may be left out.
    fn write_matrix(&self, entry: impl Fn(&Choice, NumberId) -> Option<String>) -> String {
        let is_mdp = self.kind == ModelKind::Mdp;
        let (mut lines, mut count) = (String::new(), 0);
        for (state, place, choice) in self.choices() {
            let row = if is_mdp { format!("{state} {place}") } else { state.to_string() };
            for (next, entry) in choice.transitions.iter().filter_map(|it| Some((it.0, entry(choice, it.1)?)))
            {
                lines += &format!("{row} {next} {entry}\n");
                count += 1;
            }
        }
        let choices = if is_mdp { format!(" {}", self.choices().count()) } else { String::new() };
        format!("{}{choices} {count}\n{lines}", self.states.len())
    }

    /// Older readers take no comment, so the type is marked only where the rates would pass for probabilities.
    fn write_transitions(&self) -> String {
        let matrix = self.write_matrix(|choice, weight| {
            let action = choice.action.map(|it| format!(" {}", self.actions[it])).unwrap_or_default();
            Some(format!("{}{action}", self.number(weight)))
        });
        if self.kind == ModelKind::Ctmc && self.row_with_another_sum().is_none() {
            format!("{KIND_MARK}CTMC)\n{matrix}")
        } else {
            matrix
        }
    }

    fn write_states(&self) -> String {
        let lines = self.states.iter().enumerate().map(|(number, state)| {
            let values = self.variables.iter().zip(&state.values).map(|(variable, &it)| variable.show(it));
            format!("{number}:({})\n", joined(values, ","))
        });
        format!("({})\n", joined(self.variables.iter().map(|it| &it.name), ",")) + &lines.collect::<String>()
    }

    fn write_labels(&self) -> String {
        let names =
            self.label_words().into_iter().enumerate().map(|(index, name)| format!("{index}=\"{name}\""));
        let labelled =
            self.labels_by_state().into_iter().enumerate().filter(|(_, labels)| !labels.is_empty());
        let lines = labelled.map(|(state, labels)| format!("{state}: {}\n", joined(labels, " ")));
        joined(names, " ") + "\n" + &lines.collect::<String>()
    }

    fn write_rewards(&self, kind: PrismFile, structure: usize) -> String {
        let heading = || format!("{NAME_MARK} \"{}\"\n", self.reward_words()[structure]);
        let name = self.rewards[structure].is_some().then(heading);
        let amount = |rewards: &[NumberId]| {
            Some(earned(rewards, structure))
                .filter(|&it| it != NumberId::ZERO)
                .map(|it| self.number(it).to_string())
        };
        if kind == PrismFile::TransitionRewards {
            return name.unwrap_or_default() + &self.write_matrix(|choice, _| amount(&choice.rewards));
        }
        let line = |(number, state): (usize, &State)| Some(format!("{number} {}\n", amount(&state.rewards)?));
        let lines: Vec<_> = self.states.iter().enumerate().filter_map(line).collect();
        format!("{}{} {}\n{}", name.unwrap_or_default(), self.states.len(), lines.len(), lines.concat())
    }

    /// Reads a model. A chain is a CTMC if a comment says so, or if some row does not add up to 1.
    pub fn read_prism_files(files: &PrismFiles) -> Result<Self, Diagnostic> {
        let stated = stated_kind(files.transitions)?;
        let (mut listing, with_actions) = Self::read_transitions(files.transitions)?;
        listing.settle_kind(files.transitions, stated)?;
        files.states.map_or(Ok(()), |text| listing.read_states(text))?;
        files.labels.map_or(Ok(()), |text| listing.read_labels(text))?;
        files.rewards.iter().try_for_each(|&pair| listing.read_rewards(pair, &with_actions))?;
        Ok(listing)
    }

    /// The header has told a chain from an MDP, but not rates from probabilities.
    fn settle_kind(&mut self, text: Text, stated: Option<(ModelKind, &str)>) -> Result<(), Diagnostic> {
        match stated {
            Some((kind, name)) if (kind == ModelKind::Mdp) != (self.kind == ModelKind::Mdp) => {
                let message = "the header of an MDP has three numbers, and that of a chain has two";
                return Err(text.error(message, name));
            }
            Some((kind, _)) => self.kind = kind,
            None if self.kind == ModelKind::Dtmc
                && let Some((state, sum)) = self.row_with_another_sum() =>
            {
                self.kind = ModelKind::Ctmc;
                let is_of_state =
                    |line: &&str| line.split_whitespace().next().map(str::parse) == Some(Ok(state));
                let line = text.lines("#").skip(1).find(is_of_state).unwrap_or(&text.text[..0]);
                let message = format!(
                    "the numbers of state {state} sum to {}, so this is taken for a CTMC",
                    self.written(&sum)
                );
                let hint = format!(
                    "start the file with `{KIND_MARK}CTMC)` if they are rates, and else mend the sum"
                );
                self.warnings.push(text.error(message, line).hint(hint));
                let message = "some rows do not add up to 1, so the numbers are the rates of a CTMC";
                self.assumptions.push(text.error(message, &text.text[..0]));
            }
            None => {}
        }
        Ok(())
    }

    /// The first state whose numbers cannot be probabilities, with their sum.
    fn row_with_another_sum(&self) -> Option<(usize, RBig)> {
        self.choices()
            .map(|(state, _, choice)| (state, self.total(choice)))
            .find(|(_, sum)| !is_nearly_one(sum))
    }

    pub(super) fn total(&self, choice: &Choice) -> RBig {
        choice.transitions.iter().fold(RBig::ZERO, |sum, &(_, weight)| sum + self.numbers.exact(weight))
    }

    fn read_transitions(text: Text) -> Result<(Self, PairsWithActions), Diagnostic> {
        let mut lines = text.lines("#");
        let header = lines.next().ok_or_else(|| text.ended("its header"))?;
        let (mut listing, states, count) = match header.split_whitespace().collect::<Vec<_>>()[..] {
            [states, count] => (Self::new(ModelKind::Dtmc), states, count),
            [states, _, count] => (Self::new(ModelKind::Mdp), states, count),
            _ => {
                return Err(
                    text.error("expected the numbers of states, choices in an MDP, and transitions", header)
                );
            }
        };
        listing.states = vec![State::default(); text.count(states, "states")?];
        let (mut reader, mut actions, mut found) = (NumberReader::default(), IndexSet::new(), 0);
        let mut with_actions = PairsWithActions::default();
        for line in lines {
            let ([state, place, next], weight, action) = listing.entry(text, line)?;
            let weight = reader.read(text, weight, &mut listing.numbers)?;
            let choices = &mut listing.states[state].choices;
            if place > choices.len() {
                return Err(text.error(format!("expected choice {} of this state", choices.len()), line));
            }
            choices.resize(choices.len().max(place + 1), Choice::default());
            choices[place].transitions.push((next as u32, weight));
            if listing.kind == ModelKind::Mdp {
                choices[place].action = action.map(|action| actions.insert_full(action).0);
            } else if action.is_some() {
                with_actions.insert((state, next));
            }
            found += 1;
        }
        text.check_count(count, found, "transitions")?;
        listing.actions = actions.into_iter().map(str::to_owned).collect();
        if listing.states.is_empty() {
            Err(text.error("the model has no state", header))
        } else {
            Ok((listing, with_actions))
        }
    }

    /// entry = state [choice] successor number [action]
    pub(super) fn entry<'a>(
        &self,
        text: Text,
        line: &'a str,
    ) -> Result<([usize; 3], &'a str, Option<&'a str>), Diagnostic> {
        let words: Vec<_> = line.split_whitespace().collect();
        let (state, choice, next, number, rest) = match (self.kind, &words[..]) {
            (ModelKind::Mdp, [state, choice, next, number, rest @ ..]) => {
                (state, Some(choice), next, number, rest)
            }
            (ModelKind::Mdp, _) => {
                return Err(text.error("expected a state, a choice, a successor and a number", line));
            }
            (_, [state, next, number, rest @ ..]) => (state, None, next, number, rest),
            _ => return Err(text.error("expected a state, a successor and a number", line)),
        };
        let choice = choice.map_or(Ok(0), |word| text.index(word, usize::MAX, "a choice"))?;
        Ok(([self.state(text, state)?, choice, self.state(text, next)?], number, rest.first().copied()))
    }

    pub(super) fn state(&self, text: Text, word: &str) -> Result<usize, Diagnostic> {
        text.index(word.trim(), self.states.len(), "a state")
    }

    /// The state before the colon, and the text after it.
    fn keyed<'a>(&self, text: Text, line: &'a str) -> Result<(usize, &'a str), Diagnostic> {
        let (state, rest) =
            line.split_once(':').ok_or_else(|| text.error("expected a state and a colon", line))?;
        Ok((self.state(text, state)?, rest))
    }

    fn read_states<'a>(&mut self, text: Text<'a>) -> Result<(), Diagnostic> {
        let tuple = |part: &'a str| {
            let inside = part.trim().strip_prefix('(').and_then(|it| it.strip_suffix(')'));
            let inside = inside.ok_or_else(|| text.error("expected a list in round brackets", part))?;
            Ok::<Vec<_>, Diagnostic>(inside.split_terminator(',').map(str::trim).collect())
        };
        let mut lines = text.lines("#");
        let names = tuple(lines.next().ok_or_else(|| text.ended("its header"))?)?;
        self.variables = names.into_iter().map(blank_variable).collect();
        for line in lines {
            let (state, values) = self.keyed(text, line)?;
            let values = tuple(values)?;
            if values.len() != self.variables.len() {
                return Err(text.error(format!("expected {} values", self.variables.len()), line));
            }
            let values = values.into_iter().zip(&mut self.variables).map(|(word, variable)| {
                admit(variable, word)
                    .ok_or_else(|| text.error("expected an int or a bool, as in the other states", word))
            });
            self.states[state].values = values.collect::<Result<_, _>>()?;
        }
        let missing = self.states.iter().position(|state| state.values.len() != self.variables.len());
        missing.map_or(Ok(()), |state| Err(text.ended(&format!("the values of state {state}"))))
    }

    fn read_labels(&mut self, text: Text) -> Result<(), Diagnostic> {
        let mut lines = text.lines("#");
        for pair in lines.next().ok_or_else(|| text.ended("its header"))?.split_whitespace() {
            let name =
                pair.strip_prefix(&format!("{}=\"", self.labels.len())).and_then(|it| it.strip_suffix('"'));
            let expected = || text.error(format!("expected `{}=\"name\"`", self.labels.len()), pair);
            if self.labels.insert(name.ok_or_else(expected)?.to_owned(), Vec::new()).is_some() {
                return Err(text.error("this label is declared twice", pair));
            }
        }
        for line in lines {
            let (state, labels) = self.keyed(text, line)?;
            for label in labels.split_whitespace() {
                let label = text.index(label, self.labels.len(), "a label")?;
                self.labels[label].push(state as u32);
            }
        }
        self.labels.values_mut().for_each(|states| states.sort_unstable());
        Ok(())
    }
}

/// The type that a comment at the top of a `.tra` gives, with its name there.
fn stated_kind(text: Text<'_>) -> Result<Option<(ModelKind, &str)>, Diagnostic> {
    let name = text.heading("#").find_map(|line| line.strip_prefix(KIND_MARK)?.strip_suffix(')'));
    name.map(|name| Ok((text.kind(name)?, name))).transpose()
}
