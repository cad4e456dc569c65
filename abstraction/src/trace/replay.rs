//! Confirms a run: its choices were recorded on the reduced CFG, and are played on the whole one.
//!
//! A script holds a queue of bytes for each key (see [`frontend::cfg::Tag`]). The whole CFG also makes the
//! choices that slicing dropped. Those have no bytes, and any value will do for them, as for one that nothing reads.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use frontend::cfg::{Program, Role, Step, Width, mask, signed};
use games::{Interrupt, NumberId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::observer::Observer;
use super::{Integer, Pick, Picked, TraceStep, Traced, Wanted, traced};
use crate::execute::{Block, Chooser, Halt, Interpreter, Oracle, Pause, Precision, Request};
use crate::state::Machine;
use crate::tuning::{MOST_NEW_OBJECTS, MOST_NEW_REGISTERS};

pub(crate) type Script = FxHashMap<u64, VecDeque<Option<u8>>>;

/// How many bytes of a script come before the loop of a run that never ends, and how many one turn takes.
#[derive(Clone, Copy)]
pub(crate) struct Lasso {
    pub(crate) stem: usize,
    pub(crate) cycle: usize,
}

/// A loop in which no choice matters is followed for so many steps, and so many of its traced calls are kept.
const IDLE_STEPS: usize = 1 << 16;
const IDLE_CALLS: usize = 32;
/// A lasso may take one in so many of the steps that are left.
const LASSO_SHARE: usize = 16;

/// Plays scripts on one program.
pub(crate) struct Replayer<'a> {
    machine: Machine<'a>,
    /// The variables on which the property may depend, as [`crate::state::name`] gives them.
    relevant: FxHashSet<String>,
    /// The functions by which picks are told apart.
    bodiless: Rc<[String]>,
    /// A run that takes more is not confirmed.
    steps_left: usize,
    interrupt: &'a Interrupt,
}

/// A run that was played to its end, or round its loop.
pub(crate) struct Played {
    /// A lasso counts as a miss.
    pub(crate) halt: Halt,
    /// For a lasso, the index of the first pick of its loop.
    pub(crate) loop_start: Option<usize>,
    pub(crate) reward: f64,
    pub(crate) picks: Vec<Pick>,
    pub(crate) traced: Vec<Traced>,
    pub(crate) end: TraceStep,
    pub(crate) steps: usize,
    pub(crate) filler: u8,
}

struct Player {
    script: Script,
    /// What the adversary picks where the script is silent.
    filler: u8,
    bodiless: Rc<[String]>,
    /// A function in which the script is not followed, and what the adversary picks there.
    altered: Option<(String, u8)>,
    picks: Vec<Pick>,
    /// How many bytes of the script have been used, and how many had been at each pick.
    used: usize,
    used_at: Vec<usize>,
    observer: Observer,
}

impl<'a> Replayer<'a> {
    pub(crate) fn new(
        whole: &'a Program,
        max_depth: usize,
        relevant: FxHashSet<String>,
        wanted: &Wanted,
        interrupt: &'a Interrupt,
    ) -> Self {
        Self {
            machine: Machine::keeping_all(whole, Precision::new(max_depth)),
            relevant,
            bodiless: wanted.bodiless.into(),
            steps_left: wanted.steps,
            interrupt,
        }
    }

    /// Runs the program from its start on constants alone.
    pub(crate) fn play(&mut self, script: Script, filler: u8) -> Option<Played> {
        self.play_within((script, None), filler, None, usize::MAX)
    }

    /// The same for a `script` that goes twice round the loop of a `lasso`. The run must not end, and is cut after the
    /// first turn.
    pub(crate) fn play_lasso(&mut self, script: Script, lasso: Lasso, filler: u8) -> Option<Played> {
        let played = self.play_within((script, Some(lasso)), filler, None, self.steps_left / LASSO_SHARE);
        played.filter(|it| it.loop_start.is_some())
    }

    /// As [`Self::play`], for at most so many steps, with another filler in place of all that is picked in one function.
    pub(crate) fn play_altered(
        &mut self,
        script: Script,
        filler: u8,
        (function, other): (&str, u8),
        steps: usize,
    ) -> Option<Played> {
        self.play_within((script, None), filler, Some((function.into(), other)), steps)
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.steps_left == 0 || self.interrupt.is_raised()
    }

    fn play_within(
        &mut self,
        (script, lasso): (Script, Option<Lasso>),
        filler: u8,
        altered: Option<(String, u8)>,
        most: usize,
    ) -> Option<Played> {
        let (bodiless, before) = (self.bodiless.clone(), self.steps_left);
        let interpreter = &mut self.machine.interpreter;
        interpreter.initialise();
        let observer = Observer::new(interpreter, &self.relevant);
        let (picks, used, used_at) = Default::default();
        let player = Player { script, filler, bodiless, altered, picks, used, used_at, observer };
        let (player, mut idle) = (Rc::new(RefCell::new(player)), 0);
        interpreter.block = Block::default();
        interpreter.oracle = Some(Box::new(player.clone()));
        let (mut returned, mut objects) = (None, interpreter.state.objects.len());
        let mut registers = interpreter.state.registers.len();
        let (mut traced, is_traced) = (vec![], traced::functions(interpreter.program));
        let halt = loop {
            if self.is_exhausted() || before - self.steps_left >= most {
                return None;
            }
            self.steps_left -= 1;
            if let Some(Lasso { stem, cycle }) = lasso
                && player.borrow().used == stem + 2 * cycle
            {
                idle += 1;
                if cycle > 0 || idle > IDLE_STEPS {
                    break None;
                }
            }
            let state = &self.machine.interpreter.state;
            if state.objects.len() > objects + MOST_NEW_OBJECTS
                || state.registers.len() > registers + MOST_NEW_REGISTERS
            {
                self.machine.collect_garbage();
                registers = self.machine.interpreter.state.registers.len();
                objects = self.machine.interpreter.state.objects.len();
            }
            let interpreter = &mut self.machine.interpreter;
            // The entry function's locals are about to go.
            if matches!(interpreter.current_step(), Step::Return(_)) && is_in_entry(interpreter) {
                returned = Some(player.borrow_mut().observer.step(interpreter, true));
            }
            if is_traced[interpreter.state.frame().function] && traced::has_just_started(interpreter) {
                let mut player = player.borrow_mut();
                // With no function of its own under way, a node has just returned from its entry function.
                let step = match is_in_own_code(interpreter) {
                    true => Some(player.observer.place(interpreter)),
                    false => returned.clone().filter(|_| !is_in_start(interpreter)),
                };
                traced.push(traced::call(interpreter, step, player.picks.len()));
            }
            match interpreter.step() {
                Ok(()) => {}
                Err(Pause::Halt(halt)) => break Some(halt),
                Err(Pause::Branching(_)) => return None,
            }
        };
        let (interpreter, mut player) = (&self.machine.interpreter, player.borrow_mut());
        let mut end = returned
            .filter(|_| !is_in_own_code(interpreter))
            .unwrap_or_else(|| player.observer.step(interpreter, true));
        let loop_start = lasso.filter(|_| halt.is_none()).map(|it| player.cut_after_a_turn(it, &mut traced));
        if let Some(first) = loop_start.and_then(|start| player.picks.get(start)) {
            end = TraceStep { changes: Vec::new(), ..first.step.clone() };
        }
        Some(Played {
            halt: halt.unwrap_or(Halt::Miss),
            loop_start,
            reward: interpreter.block.earned.to_f64().value(),
            picks: std::mem::take(&mut player.picks),
            traced,
            end,
            steps: before - self.steps_left,
            filler,
        })
    }
}

fn is_in_entry(at: &Interpreter) -> bool {
    at.state.running_frames().len() == 2 && at.program.functions[at.state.frame().function].is_own()
}

fn is_in_own_code(at: &Interpreter) -> bool {
    at.stack().any(|(function, _)| at.program.functions[function].is_own())
}

fn is_in_start(at: &Interpreter) -> bool {
    at.state.running_frames()[0].function == at.program.start
}

impl Player {
    /// Drops the picks and the `traced` calls after the first turn of the `lasso`, and returns where its loop starts.
    fn cut_after_a_turn(&mut self, Lasso { stem, cycle }: Lasso, traced: &mut Vec<Traced>) -> usize {
        let within = |bytes| self.used_at.partition_point(|&used| used <= bytes);
        let (start, end) = (within(stem), within(stem + cycle));
        if cycle > 0 {
            self.picks.truncate(end);
            traced.retain(|call| call.picks <= end);
            return start;
        }
        let chosen = self.picks.iter().rposition(|pick| pick.matters).map_or(0, |last| last + 1);
        traced.truncate(traced.partition_point(|call| call.picks < chosen) + IDLE_CALLS);
        self.picks.truncate(traced.last().map_or(0, |call| call.picks).max(chosen));
        self.picks.len()
    }

    /// The outermost function with no body that is under way, be it a model or just a step with its name.
    fn function(&self, at: &Interpreter) -> Option<&String> {
        let mut names = at.stack().flat_map(|(function, node)| {
            let function = &at.program.functions[function];
            let label = function.nodes[node].tag.label.as_ref().filter(|it| it.role != Role::Uninitialised);
            function.library.then_some(&function.name).into_iter().chain(label.map(|it| &it.name))
        });
        names.find_map(|name| self.bodiless.iter().find(|it| *it == name))
    }

    /// What the adversary picks here whatever the script says, if anything.
    fn alteration(&self, at: &Interpreter) -> Option<u8> {
        self.altered.as_ref().filter(|it| self.function(at) == Some(&it.0)).map(|it| it.1)
    }

    /// The next bytes of the script for the current step, each if it has one.
    fn scripted(&mut self, at: &Interpreter, offsets: std::ops::Range<u64>) -> Vec<Option<u8>> {
        let key = at.key();
        let bytes: Vec<_> =
            offsets.map(|offset| self.script.get_mut(&key.wrapping_add(offset))?.pop_front()?).collect();
        self.used += bytes.iter().flatten().count();
        bytes
    }

    fn note(&mut self, at: &Interpreter, what: Picked, matters: bool) {
        let (function, node) = at.stack().next_back().expect("a state has a frame");
        let node = &at.program.functions[function].nodes[node];
        let label = node.tag.label.clone();
        if matters || label.as_ref().is_some_and(|label| label.role != Role::Uninitialised) {
            let call = (at.program.files[node.position.file].clone(), node.position.line);
            let function = self.function(at).cloned();
            self.used_at.push(self.used);
            self.picks.push(Pick {
                call,
                function,
                step: self.observer.step(at, matters),
                label,
                what,
                matters,
            });
        } else if let (Some(var), Picked::Any(value)) = (node.step.result(), what) {
            self.observer.overlook(function, var, value.bits as u64);
        }
    }
}

impl Oracle for Rc<RefCell<Player>> {
    fn choose(&mut self, at: &Interpreter, request: Request, width: Width) -> Option<u128> {
        let (mut player, size) = (self.borrow_mut(), width.div_ceil(8).into());
        let bytes = player.scripted(at, 0..size);
        let is_drawn = matches!(request, Request::Coin(_) | Request::Below(_, Chooser::Chance));
        let alteration = player.alteration(at).filter(|_| !is_drawn);
        let matters = bytes.iter().any(Option::is_some) && alteration.is_none();
        let shift = |offset| 8 * at.program.architecture.significance(offset, size);
        let scripted: u128 =
            (0..).zip(&bytes).map(|(offset, byte)| u128::from(byte.unwrap_or(0)) << shift(offset)).sum();
        let filled =
            if matters { scripted } else { alteration.unwrap_or(player.filler).into() } & mask(width);
        let (value, what) = match request {
            Request::Coin(sides) => {
                let heads = at.numbers.exact(sides[1]).to_f64().value();
                let value = if matters { scripted == 1 } else { heads > 0.5 };
                (
                    Some(value.into()).filter(|_| sides[usize::from(value)] != NumberId::ZERO),
                    Picked::Coin { heads, value },
                )
            }
            Request::Below(count, chooser) => {
                let drawn = chooser == Chooser::Chance;
                let value = if matters || drawn { scripted as u64 } else { (filled as u64).min(count - 1) };
                (Some(value.into()).filter(|_| value < count), Picked::Below { count, value, drawn })
            }
            Request::Between(least, most) => {
                let nearest = signed(filled, width).clamp(least.into(), most.into()) as u128 & mask(width);
                let bits = if matters { filled } else { nearest };
                (Some(bits).filter(|_| bits == nearest), Picked::Any(Integer { bits, width, signed: true }))
            }
            Request::Any => {
                let chosen = at.current_step().result();
                let signed =
                    chosen.is_some_and(|var| at.program.variable(at.state.frame().function, var).signed);
                (Some(filled), Picked::Any(Integer { bits: filled, width, signed }))
            }
        };
        let is_certain =
            matches!(what, Picked::Coin { heads: 0.0 | 1.0, .. } | Picked::Below { count: 1, .. });
        player.note(at, what, matters && !is_certain);
        value
    }

    /// A native replay can write just the first range of memory, so no later one is noted.
    fn bytes(&mut self, at: &Interpreter, before: u64, size: u64) -> Vec<u8> {
        let mut player = self.borrow_mut();
        let scripted = player.scripted(at, before..before + size);
        let alteration = player.alteration(at);
        let bytes: Vec<u8> =
            scripted.iter().map(|byte| byte.map_or(0, |byte| alteration.unwrap_or(byte))).collect();
        if before == 0 {
            player.note(at, Picked::Bytes(bytes.clone()), scripted.iter().any(Option::is_some));
        }
        bytes
    }
}
