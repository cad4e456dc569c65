//! The choices of one run: recorded on the reduced CFG, and played on the lowered one.
//!
//! A script holds a queue of bytes for each key (see [`frontend::cfg::Tag`]). The lowered CFG also makes the
//! choices that slicing dropped. Those have no bytes, and any value will do for them.

use std::collections::VecDeque;

use frontend::cfg::{Choice, Role, Step, Width, mask};
use games::{Interrupt, NumberId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::scene::Observer;
use super::state::Value;
use super::{Block, Cause, Machine, Pause, SymbolicId, Target};
use crate::term::TermId;
use crate::trace::{Integer, Pick, Picked, TraceStep};

pub(crate) type Script = FxHashMap<u64, VecDeque<u8>>;

/// What all the plays of one program share.
pub(crate) struct Stage<'s> {
    /// The variables on which the property may depend, as [`Machine::name`] gives them.
    pub(crate) relevant: FxHashSet<String>,
    /// A run that takes more is not confirmed.
    pub(crate) steps_left: usize,
    pub(crate) interrupt: &'s Interrupt,
}

/// A run that was played to its end.
pub(crate) struct Played {
    pub(crate) target: Target,
    pub(crate) reward: f64,
    pub(crate) picks: Vec<Pick>,
    pub(crate) end: TraceStep,
}

#[derive(Default)]
pub(super) enum Tape {
    #[default]
    Off,
    /// Each chosen byte, after its key.
    Recording(Vec<(u64, TermId)>),
    Playing(Box<Player>),
}

pub(super) struct Player {
    script: Script,
    /// What the adversary picks where the script is silent.
    filler: u8,
    picks: Vec<Pick>,
    observer: Observer,
}

impl Player {
    fn next(&mut self, key: u64) -> Option<u8> {
        self.script.get_mut(&key)?.pop_front()
    }
}

impl Machine<'_> {
    /// The bytes that are chosen along an edge, as terms over its symbols. The start has no source.
    pub(crate) fn record(&mut self, source: Option<SymbolicId>, answer: Option<u64>) -> Vec<(u64, TermId)> {
        self.tape = Tape::Recording(vec![]);
        match source {
            Some(symbolic) => self.resume(symbolic, answer),
            None => self.start(),
        };
        match std::mem::take(&mut self.tape) {
            Tape::Recording(bytes) => bytes,
            Tape::Off | Tape::Playing(_) => vec![],
        }
    }

    /// Runs the program from its start on constants alone, and stores no state.
    pub(crate) fn play(&mut self, script: Script, filler: u8, stage: &mut Stage) -> Option<Played> {
        self.block = Block::default();
        self.initialise().ok()?;
        let observer = Observer::new(self, &stage.relevant);
        self.tape = Tape::Playing(Box::new(Player { script, filler, picks: vec![], observer }));
        let mut returned = None;
        let target = loop {
            stage.steps_left = stage.steps_left.checked_sub(1).filter(|_| !stage.interrupt.is_raised())?;
            // The entry function's locals are about to go.
            if matches!(self.current_step(), Step::Return(_)) && self.is_in_entry() {
                returned = self.scene(true);
            }
            match self.step() {
                Ok(_) => {}
                Err(Pause::Stop(target)) => break target,
                Err(Pause::Branching(_)) => return None,
            }
        };
        let end = returned.filter(|_| self.state.frames.len() == 1).or_else(|| self.scene(true))?;
        let Tape::Playing(player) = std::mem::take(&mut self.tape) else { return None };
        Some(Played { target, reward: self.block.earned.to_f64().value(), picks: player.picks, end })
    }

    fn is_in_entry(&self) -> bool {
        self.state.frames.len() == 2 && self.program.functions[self.state.frame().function].is_own()
    }

    fn scene(&mut self, in_detail: bool) -> Option<TraceStep> {
        let Tape::Playing(player) = &mut self.tape else { return None };
        Some(player.observer.scene(self.program, &self.state, in_detail))
    }

    pub(super) fn is_playing(&self) -> bool {
        matches!(self.tape, Tape::Playing(_))
    }

    fn key(&self) -> u64 {
        let keys =
            self.state.stack().map(|(function, node)| self.program.functions[function].nodes[node].tag.key);
        keys.fold(0, u64::wrapping_add)
    }

    /// Records what the current step has chosen from byte `offset` on.
    pub(super) fn record_choice(&mut self, offset: u64, value: Value, width: Width) {
        if !matches!(self.tape, Tape::Recording(_)) {
            return;
        }
        let (key, term) = (self.key().wrapping_add(offset), value.term(&mut self.terms, width));
        let term = self.terms.resize(term, width.next_multiple_of(8));
        if let Tape::Recording(bytes) = &mut self.tape {
            let byte = |index: u32| (key.wrapping_add(index.into()), self.terms.extract(term, 8 * index, 8));
            bytes.extend((0..width.div_ceil(8)).map(byte));
        }
    }

    /// The next `size` bytes of the script for the current step, each if it has one.
    fn scripted(&mut self, size: u64) -> (Vec<Option<u8>>, u8) {
        let key = self.key();
        let Tape::Playing(player) = &mut self.tape else { return (vec![], 0) };
        ((0..size).map(|offset| player.next(key.wrapping_add(offset))).collect(), player.filler)
    }

    fn note_pick(&mut self, what: Picked, matters: bool) {
        let frame = *self.state.frame();
        let node = &self.program.functions[frame.function].nodes[frame.node];
        let label = node.tag.label.clone();
        if !matters && label.as_ref().is_none_or(|label| label.role == Role::Uninitialised) {
            if let (Tape::Playing(player), Some(var), Picked::Any(value)) =
                (&mut self.tape, node.step.result(), what)
            {
                player.observer.overlook(frame.function, var, value.bits as u64);
            }
        } else if let Some(scene) = self.scene(matters)
            && let Tape::Playing(player) = &mut self.tape
        {
            player.picks.push(Pick { scene, label, what, matters });
        }
    }

    /// Makes a choice as the script says. A value that the choice cannot give ends the run.
    pub(super) fn play_choice(&mut self, choice: &Choice, width: Width) -> Result<Value, Pause> {
        let (bytes, filler) = self.scripted(width.div_ceil(8).into());
        let matters = bytes.iter().any(Option::is_some);
        let scripted = bytes.iter().rev().fold(0, |bits, byte| bits << 8 | u128::from(byte.unwrap_or(0)));
        let (value, what) = match choice {
            Choice::Coin(probability) => {
                let sides = self.sides(probability)?;
                let heads = self.numbers.exact(sides[1]).to_f64().value();
                let value = if matters { scripted == 1 } else { heads > 0.5 };
                (
                    Some(value.into()).filter(|_| sides[usize::from(value)] != NumberId::ZERO),
                    Picked::Coin { heads, value },
                )
            }
            Choice::Uniform(count) | Choice::Ndet(count) => {
                let count = self.evaluate(count)?;
                let (count, value) = (self.require(0, count)?, scripted as u64);
                let drawn = matches!(choice, Choice::Uniform(_));
                (Some(scripted).filter(|_| value < count), Picked::Below { count, value, drawn })
            }
            Choice::Any => {
                let value = if matters { scripted } else { filler.into() } & mask(width);
                let (function, chosen) = (self.state.frame().function, self.current_step().result());
                let signed = chosen.is_some_and(|var| self.program.variable(function, var).signed);
                (Some(value), Picked::Any(Integer { bits: value, width, signed }))
            }
            Choice::Unmodelled(_) => return Ok(Value::constant(&mut self.terms, 0, width)),
        };
        let is_certain =
            matches!(what, Picked::Coin { heads: 0.0 | 1.0, .. } | Picked::Below { count: 1, .. });
        self.note_pick(what, matters && !is_certain);
        let value = value.ok_or_else(|| self.give_up(Cause::Forgotten))?;
        Ok(Value::constant(&mut self.terms, value, width))
    }

    /// The `size` bytes of memory that the adversary picks, as the script says.
    pub(super) fn play_bytes(&mut self, size: u64) -> Vec<u8> {
        let (scripted, _) = self.scripted(size);
        let bytes: Vec<u8> = scripted.iter().map(|byte| byte.unwrap_or(0)).collect();
        self.note_pick(Picked::Bytes(bytes.clone()), scripted.iter().any(Option::is_some));
        bytes
    }
}
