//! The search for an end component whose marks a condition accepts (Baier, Blahoudek, Duret-Lutz, Klein, Müller and
//! Strejček's generic emptiness check).

use ltl::{Acceptance, Marks};

use crate::interrupt::Expired;

/// An MDP whose states have marks.
pub(crate) trait Marked {
    /// Those that any of the `states` has.
    fn marks(&self, states: &[u32]) -> Marks;

    /// The maximal end components among those of the `states` that have no `avoided` mark.
    fn end_components(&mut self, states: &[u32], avoided: &Marks) -> Result<Vec<Vec<u32>>, Expired>;

    /// An accepting end component within the end component `states`.
    fn accepting_within(
        &mut self,
        states: &[u32],
        condition: &Acceptance,
    ) -> Result<Option<Vec<u32>>, Expired> {
        let marks = self.marks(states);
        if condition.accepts(&marks) {
            return Ok(Some(states.to_vec()));
        }
        // A smaller component sees no further mark, so it can do better only by avoiding the mark of some `Fin`.
        let condition = condition.assuming(&|mark| (!marks.contains(mark)).then_some(false));
        let fin = |part: &Acceptance| if let Acceptance::Fin(mark) = part { Some(*mark) } else { None };
        match &condition {
            Acceptance::Or(parts) => {
                parts.iter().find_map(|it| self.accepting_within(states, it).transpose()).transpose()
            }
            Acceptance::And(parts) if parts.iter().any(|it| fin(it).is_some()) => {
                avoiding(self, states, &parts.iter().filter_map(fin).collect(), &condition)
            }
            _ => {
                let Some(mark) = condition.leaves().into_iter().find_map(fin) else { return Ok(None) };
                if let found @ Some(_) = avoiding(self, states, &[mark].into_iter().collect(), &condition)? {
                    return Ok(found);
                }
                let with_mark = condition.assuming(&|other| (other == mark).then_some(true));
                self.accepting_within(states, &Acceptance::all([Acceptance::Inf(mark), with_mark]))
            }
        }
    }
}

fn avoiding(
    mdp: &mut (impl Marked + ?Sized),
    states: &[u32],
    avoided: &Marks,
    condition: &Acceptance,
) -> Result<Option<Vec<u32>>, Expired> {
    let components = mdp.end_components(states, avoided)?;
    components.iter().find_map(|it| mdp.accepting_within(it, condition).transpose()).transpose()
}
