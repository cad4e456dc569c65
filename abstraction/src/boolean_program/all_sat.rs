//! The outcomes of one cluster by ALL-SAT, given what the source knows: one entry of the Boolean program.

use dashu::rational::RBig;
use games::Interrupt;

use super::clusters::{Cluster, ClusterId};
use super::must::{Forcing, Search};
use super::provers::Provers;
use crate::effort::Work;
use crate::execute::Chooser;
use crate::solver::{Constraint, Count, TooHard};
use crate::term::{Substitution, TermId, Terms};
use crate::tuning::{MOST_COUNTED_CHECKSUM_BITS, MOST_ROWS, MOST_SEARCHED_DRAWS, MOST_WIDE_VALUES};

/// A value for each of a cluster's wanted terms.
pub(crate) type Row = Vec<Option<u64>>;

pub(crate) struct Relation {
    /// Every outcome that may occur: at least one.
    pub(crate) rows: Vec<Row>,
    pub(crate) pick: Pick,
    /// Candidate predicates for the outcomes that are reachable from some states of the source, but not from all. Each
    /// inner list is a conjunction of conditions on the source that suffices to reach one such outcome. The better
    /// conjunctions come first.
    pub(crate) enabling: Vec<Vec<Vec<TermId>>>,
    /// Whether a budget ran out or cut points were trusted, so that a better relation may exist.
    pub(crate) cut_short: bool,
}

/// Who picks a row.
pub(crate) enum Pick {
    /// Player 1.
    Abstraction,
    /// Player 2. The listed rows, at least one, are must-successors. Player 1 decides whether the other rows are
    /// offered too.
    Adversary(Vec<usize>),
    /// Each has this probability, in every concrete state.
    Chance(Vec<RBig>),
}

impl Relation {
    /// The relation that tells nothing.
    pub(crate) fn unknown(terms: usize) -> Self {
        Self::new(vec![vec![None; terms]], Pick::Abstraction)
    }

    fn new(rows: Vec<Row>, pick: Pick) -> Self {
        Self { rows, pick, enabling: vec![], cut_short: false }
    }

    pub(crate) fn of(
        terms: &mut Terms,
        provers: &mut Provers,
        (id, cluster): (ClusterId, &Cluster),
        values: &[Option<u64>],
        interrupt: &Interrupt,
    ) -> Self {
        let known = cluster.known.iter().zip(values);
        let known: Vec<Constraint> =
            known.filter_map(|(&term, &value)| Some((term, value?.into()))).collect();
        let wanted = match cluster.chooser {
            Some(Chooser::Adversary | Chooser::Chance) => with_known_values(terms, &known, &cluster.wanted),
            Some(Chooser::Abstraction) | None => cluster.wanted.clone(),
        };
        let mut query = Query { terms, provers, id, cluster, known, wanted, interrupt, cut_short: false };
        let (relation, cut_short) = (query.relation(), query.cut_short);
        provers.effort +=
            Work::Relation(cluster.known.len() + relation.rows.len() * cluster.wanted.len()).effort();
        Self { cut_short: provers.settle(id) || cut_short, ..relation }
    }
}

fn with_known_values(terms: &mut Terms, known: &[Constraint], wanted: &[TermId]) -> Vec<TermId> {
    let mut values = Substitution::default();
    for &(term, value) in known {
        let (positive, negated) = terms.strip_not(term);
        values.insert(positive, terms.constant(if negated { !value } else { value }, terms.width(term)));
    }
    wanted.iter().map(|&term| terms.substitute(term, &mut values)).collect()
}

struct Query<'q> {
    terms: &'q mut Terms,
    provers: &'q mut Provers,
    id: ClusterId,
    cluster: &'q Cluster,
    known: Vec<Constraint>,
    wanted: Vec<TermId>,
    interrupt: &'q Interrupt,
    cut_short: bool,
}

impl Query<'_> {
    fn relation(&mut self) -> Relation {
        let everything: Vec<usize> = (0..self.wanted.len()).collect();
        if let Some(counted) = self.count(&everything) {
            return counted;
        }
        let Some((kept, models)) = self.enumerate(everything) else {
            return Relation::unknown(self.wanted.len());
        };
        if kept.len() < self.wanted.len()
            && let Some(counted) = self.count(&kept)
        {
            return counted;
        }
        self.resolve(&kept, &models)
    }

    fn select(&self, places: &[usize]) -> Vec<TermId> {
        places.iter().map(|&place| self.wanted[place]).collect()
    }

    fn row(&self, places: &[usize], values: &[u128]) -> Row {
        let mut row = vec![None; self.wanted.len()];
        for (&place, &value) in places.iter().zip(values) {
            row[place] = Some(value as u64);
        }
        row
    }

    /// The distribution of the terms at `places`, if it is the same in every state of the source.
    fn count(&mut self, places: &[usize]) -> Option<Relation> {
        if self.cluster.chooser != Some(Chooser::Chance) {
            return None;
        }
        let (wanted, mut steps) = (self.select(places), 0);
        // The diagram for a checksum over several drawn words is vast, and its value seldom matters.
        let drawn: u32 = self.cluster.fresh.iter().map(|&(symbol, _)| self.terms.width(symbol)).sum();
        if !self.provers.was_raised && drawn > MOST_COUNTED_CHECKSUM_BITS && self.terms.has_checksum(&wanted)
        {
            self.cut_short = true;
            return None;
        }
        let count = Count {
            draws: &self.cluster.fresh,
            known: &self.known,
            wanted: &wanted,
            most: MOST_ROWS,
            splits_remainders: self.provers.splits_remainders,
        };
        let outcomes = count.distribution(self.terms, &mut steps, self.interrupt);
        self.provers.effort += Work::WholeCount(steps).effort();
        let outcomes = outcomes.filter(|outcomes| !outcomes.is_empty())?;
        let (rows, chances) =
            outcomes.into_iter().map(|(values, chance)| (self.row(places, &values), chance)).unzip();
        Some(Relation::new(rows, Pick::Chance(chances)))
    }

    fn models(&mut self, places: &[usize], most: usize) -> Option<Vec<Vec<u128>>> {
        let wanted = self.select(places);
        if self.provers.uses_intervals
            && let Some(models) = self.provers.intervals.all_models(self.terms, &self.known, &wanted, most)
        {
            return models;
        }
        if let Some(table) = &mut self.provers.truth_table
            && let Some(models) = table.all_models(self.terms, &self.known, &wanted, &mut self.provers.effort)
        {
            return Some(models).filter(|models| models.len() <= most);
        }
        let with_cuts = self.provers.models_with_cuts(self.terms, &self.known, &wanted, self.interrupt);
        if let Some(models) = with_cuts.filter(|models| models.len() <= most) {
            // Cut points over-approximate the models. A single model is still exact. Of several, some may be spurious,
            // which is sound only if player 1 picks among them.
            if models.len() == 1 || self.cluster.chooser.is_none() && !self.provers.was_raised {
                self.cut_short |= models.len() > 1;
                return Some(models);
            }
        }
        self.provers.solver(self.id).all_models(self.terms, &self.known, &wanted, most, self.interrupt)
    }

    /// As many of `places` as have few enough values together, and those values.
    fn enumerate(&mut self, mut places: Vec<usize>) -> Option<(Vec<usize>, Vec<Vec<u128>>)> {
        let (before, is_thorough) = (places.len(), self.provers.was_raised);
        places.retain(|&place| {
            let facts = self.terms.facts(self.wanted[place]);
            facts.greatest - facts.least < MOST_ROWS as u128
                || self.models(&[place], if is_thorough { MOST_ROWS } else { MOST_WIDE_VALUES }).is_some()
        });
        self.cut_short |= places.len() < before && !is_thorough;
        while !places.is_empty() {
            if let Some(models) = self.models(&places, MOST_ROWS) {
                return (!models.is_empty()).then_some((places, models));
            }
            places.truncate(places.len() / 2);
        }
        None
    }

    /// Decides who picks among `models`, the values of the terms at `places`.
    fn resolve(&mut self, places: &[usize], models: &[Vec<u128>]) -> Relation {
        let rows: Vec<Row> = models.iter().map(|values| self.row(places, values)).collect();
        let mut relation = Relation::new(rows, Pick::Abstraction);
        let is_adversary = self.cluster.chooser == Some(Chooser::Adversary);
        let is_draw = self.cluster.chooser == Some(Chooser::Chance) && models.len() <= MOST_SEARCHED_DRAWS;
        if !is_adversary && !is_draw || models.len() == 1 {
            return relation;
        }
        let wanted = self.select(places);
        let mut must = vec![];
        if wanted.iter().any(|&term| self.terms.facts(term).has_old) {
            let mut search = Search::new(self.terms, self.provers.solver(self.id), &self.known, &wanted);
            for (index, values) in models.iter().enumerate().take_while(|_| !self.interrupt.is_raised()) {
                match search.force(values) {
                    Ok(Forcing::Always) => must.push(index),
                    Ok(Forcing::Given(conditions)) => relation.enabling.push(conditions),
                    Err(TooHard) => {}
                }
            }
        } else {
            must.extend(0..models.len());
        }
        if is_adversary && !must.is_empty() {
            relation.pick = Pick::Adversary(must);
        }
        relation
    }
}
