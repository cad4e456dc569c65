//! Reading PRISM's `.srew` and `.trew` files.

use dashu::rational::RBig;
use games::NumberId;
use rustc_hash::FxHashSet;

use super::lines::{NumberReader, Text};
use super::{Listing, earn};
use crate::Diagnostic;

/// How the comment starts that names a reward structure.
pub(super) const NAME_MARK: &str = "# Reward structure";

/// The pairs of states of a chain that the `.tra` joins by a line with an action.
pub(super) type PairsWithActions = FxHashSet<(usize, usize)>;

/// A line of a `.trew`.
struct Entry<'a> {
    /// The state, its choice, and the successor.
    transition: [usize; 3],
    amount: NumberId,
    line: &'a str,
}

impl Listing {
    /// Adds the reward structure that has this `.srew` and this `.trew`.
    pub(super) fn read_rewards(
        &mut self,
        [states, transitions]: [Option<Text>; 2],
        with_actions: &PairsWithActions,
    ) -> Result<(), Diagnostic> {
        let names = [states, transitions].map(|text| text.and_then(name));
        if let ([Some(first), Some(second)], Some(text)) = (names, transitions)
            && first != second
        {
            return Err(
                text.error(format!("the state rewards that go with these are named \"{first}\""), second)
            );
        }
        self.rewards.push(names[0].or(names[1]).map(str::to_owned));
        states.map_or(Ok(()), |text| self.read_state_rewards(text))?;
        transitions.map_or(Ok(()), |text| self.read_transition_rewards(text, with_actions))
    }

    fn read_state_rewards(&mut self, text: Text) -> Result<(), Diagnostic> {
        let mut reader = NumberReader::default();
        for line in self.entries(text)? {
            let [state, amount] = line.split_whitespace().collect::<Vec<_>>()[..] else {
                return Err(text.error("expected a state and a number", line));
            };
            let (state, amount) = (self.state(text, state)?, reader.read(text, amount, &mut self.numbers)?);
            earn(&mut self.states[state].rewards, self.rewards.len() - 1, amount);
        }
        Ok(())
    }

    /// A choice earns the mean of what its transitions earn.
    fn read_transition_rewards(
        &mut self,
        text: Text,
        with_actions: &PairsWithActions,
    ) -> Result<(), Diagnostic> {
        let (mut reader, mut entries) = (NumberReader::default(), Vec::new());
        for line in self.entries(text)? {
            let (transition, amount, _) = self.entry(text, line)?;
            entries.push(Entry { transition, amount: reader.read(text, amount, &mut self.numbers)?, line });
        }
        // Both sorts are stable, since parallel transitions are matched with their rewards by their order.
        entries.sort_by_key(|entry| entry.transition);
        for of_choice in entries.chunk_by(|a, b| a.transition[..2] == b.transition[..2]) {
            let [state, place, _] = of_choice[0].transition;
            let mut choice = self.states[state].choices.get(place).cloned().unwrap_or_default();
            choice.transitions.sort_by_key(|&(next, _)| next);
            let mut sum = RBig::ZERO;
            for parallel in of_choice.chunk_by(|a, b| a.transition == b.transition) {
                let next = parallel[0].transition[2];
                let later =
                    &choice.transitions[choice.transitions.partition_point(|it| (it.0 as usize) < next)..];
                let weights: Vec<_> =
                    later.iter().take_while(|it| it.0 as usize == next).map(|it| it.1).collect();
                sum += self.weighted_sum(text, &weights, parallel, with_actions.contains(&(state, next)))?;
            }
            if !sum.is_zero() {
                let mean = self.numbers.intern(&(sum / self.total(&choice)));
                self.averaged
                    .extend(of_choice.iter().any(|it| it.amount != mean).then_some(self.rewards.len() - 1));
                earn(&mut self.states[state].choices[place].rewards, self.rewards.len() - 1, mean);
            }
        }
        Ok(())
    }

    /// The sum of weight times reward, over the transitions from one choice to one successor.
    ///
    /// PRISM writes a chain's transition once for each action. The `.trew` has the same order, but names no action
    /// and leaves out rewards of 0. With fewer `entries` than `weights`, it is therefore unknown which transitions
    /// earn them, and that matters unless the weights are equal. Lines with no action are parts of one transition.
    fn weighted_sum(
        &self,
        text: Text,
        weights: &[NumberId],
        entries: &[Entry],
        has_actions: bool,
    ) -> Result<RBig, Diagnostic> {
        let is_one_transition = entries.len() == 1 && !has_actions;
        let are_alike = has_actions && weights.iter().all(|weight| *weight == weights[0]);
        if weights.is_empty() {
            return Err(text.error("the model has no such transition", entries[0].line));
        } else if let Some(extra) = entries.get(weights.len()) {
            return Err(text.error("this transition has a reward already", extra.line));
        } else if entries.len() < weights.len() && !is_one_transition && !are_alike {
            let message = format!(
                "{} transitions join these states, and it is unclear which earns this",
                weights.len()
            );
            let hint = "give each of them a line, in the order of the .tra, with 0 where it earns nothing";
            return Err(text.error(message, entries[0].line).hint(hint));
        }
        let count = if is_one_transition { weights.len() } else { entries.len() };
        let terms = weights.iter().zip(entries.iter().cycle()).take(count);
        Ok(terms.fold(RBig::ZERO, |sum, (&weight, it)| {
            sum + self.numbers.exact(weight) * self.numbers.exact(it.amount)
        }))
    }

    /// The lines after the header, which starts with the number of states and ends with the number of lines.
    fn entries<'a>(&self, text: Text<'a>) -> Result<impl Iterator<Item = &'a str> + use<'a>, Diagnostic> {
        let mut lines = text.lines("#");
        let header: Vec<_> =
            lines.next().ok_or_else(|| text.ended("its header"))?.split_whitespace().collect();
        if text.index(header[0], usize::MAX, "the number of states")? != self.states.len() {
            let message =
                format!("these rewards are for {} states, but the .tra has {}", header[0], self.states.len());
            return Err(text.error(message, header[0]).hint("the file may be left from another model"));
        }
        text.check_count(header[header.len() - 1], text.lines("#").count() - 1, "entries")?;
        Ok(lines)
    }
}

fn name(text: Text<'_>) -> Option<&str> {
    text.heading("#").find_map(|line| line.strip_prefix(NAME_MARK)?.split('"').nth(1))
}
