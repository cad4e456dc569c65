//! What the workers have found so far, and what each of them is doing.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use games::{Bounds, Reason, Status};

use super::worker::Event;
use super::{Caller, Phase};
use crate::outcome::{Answer, Findings, Remark};

pub(super) struct Record {
    pub(super) findings: Findings,
    /// The parts that are under way, by their numbers.
    pub(super) active: BTreeMap<usize, Activity>,
    /// For each row that has run out of time, the attempt that got furthest.
    postponed: HashMap<usize, Answer>,
    /// For some rows, what is known apart from the engine.
    enclosures: HashMap<usize, (Status, Bounds)>,
    /// Each with the number of its part, and the index of its setting.
    remarks: Vec<(usize, usize, Remark)>,
    /// Up to when time has been counted.
    counted: Instant,
}

pub(super) struct Activity {
    pub(super) phase: Phase,
    pub(super) since: Instant,
    /// The row towards which the time counts.
    row: Option<usize>,
}

impl Record {
    pub(super) fn new(findings: Findings) -> Self {
        let (active, postponed, enclosures, remarks) = Default::default();
        Self { findings, active, postponed, enclosures, remarks, counted: Instant::now() }
    }

    pub(super) fn note(&mut self, part: usize, event: Event, caller: &mut dyn Caller) {
        self.count_time();
        let phase = self.active.get(&part).map_or(Phase::Reading, |activity| activity.phase);
        match event {
            Event::Phase(phase, row) => {
                let before = self.active.insert(part, Activity { phase, since: self.counted, row });
                if before.is_none_or(|before| (before.phase, before.row) != (phase, row)) {
                    caller.on_progress(phase, row.map(|row| &self.findings.answers[row]));
                }
            }
            Event::Change(row, change) => _ = self.change(row, change),
            Event::Progress(row, states, bounds) => {
                let change =
                    |it: &mut Answer| (it.size.states, it.bounds) = (states, bounds.unwrap_or(it.bounds));
                caller.on_progress(phase, Some(self.change(row, change)));
            }
            Event::Enclosed(row, status, bounds) => {
                let known = self.enclosures.entry(row).or_insert((status, bounds));
                *known = (if is_open(known.0) { status } else { known.0 }, intersection(known.1, bounds));
            }
            Event::Round(row, round, _) => {
                let answer = self.change(row, |it| (it.size, it.bounds) = (round.size, round.bounds));
                answer.rounds.push(games::Round { bounds: answer.bounds, ..round });
                caller.on_progress(phase, Some(answer));
                caller.on_round(answer);
            }
            Event::Postponed(row) => {
                let ended = self.take_furthest(row);
                self.postponed.insert(row, ended);
            }
            Event::Finished(row) => {
                self.postponed.remove(&row);
                caller.on_result();
            }
            Event::Remark(setting, remark) => self.remarks.push((part, setting, remark)),
            Event::Exported(path, files) => _ = self.findings.exports.insert(path, files),
            Event::Left => _ = self.active.remove(&part),
            Event::Files(_) | Event::Alarm(..) => unreachable!("these are for the supervisor"),
        }
    }

    pub(super) fn finish(mut self) -> Findings {
        self.count_time();
        for row in self.postponed.keys().copied().collect::<Vec<_>>() {
            self.findings.answers[row] = self.take_furthest(row);
        }
        for (&row, &(status, bounds)) in &self.enclosures {
            let answer = &mut self.findings.answers[row];
            if answer.status == Status::Unknown(Reason::Interrupted) {
                answer.bounds = intersection(answer.bounds, bounds);
                answer.status = if is_open(status) { answer.status } else { status };
            }
        }
        self.remarks.sort_by_key(|&(part, ..)| part);
        self.remarks.into_iter().for_each(|(_, setting, remark)| self.findings.remarks[setting].push(remark));
        self.findings
    }

    /// The bounds of every attempt hold, so those of this one are intersected with the earlier ones.
    fn change(&mut self, row: usize, change: impl FnOnce(&mut Answer)) -> &mut Answer {
        let answer = &mut self.findings.answers[row];
        change(answer);
        if let Some(Answer { bounds: earlier, .. }) = self.postponed.get(&row) {
            answer.bounds = intersection(answer.bounds, *earlier);
        }
        answer
    }

    /// Of a row's attempts, the one that got furthest, with the bounds and the time of all together. The row is left
    /// ready for another attempt.
    fn take_furthest(&mut self, row: usize) -> Answer {
        let answer = &mut self.findings.answers[row];
        let Answer { bounds, time, engine, .. } = *answer;
        let blank =
            Answer { bounds, time, ..Answer::new(answer.task.clone(), answer.setting.clone(), engine) };
        let latest = std::mem::replace(answer, blank);
        let progress = |it: &Answer| {
            let is_answered = it.status != Status::Unknown(Reason::Interrupted);
            (is_answered, it.rounds.len(), it.estimate.map(|it| it.runs), it.size.states)
        };
        let earlier = self.postponed.remove(&row).filter(|earlier| progress(earlier) >= progress(&latest));
        Answer { bounds, time, ..earlier.unwrap_or(latest) }
    }

    fn count_time(&mut self) {
        let since = std::mem::replace(&mut self.counted, Instant::now());
        for row in self.active.values().filter_map(|activity| activity.row) {
            self.findings.answers[row].time += self.counted - since;
        }
    }
}

fn is_open(status: Status) -> bool {
    matches!(status, Status::Unknown(_))
}

fn intersection(a: Bounds, b: Bounds) -> Bounds {
    Bounds { lower: a.lower.max(b.lower), upper: a.upper.min(b.upper) }
}
