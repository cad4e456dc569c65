//! Loads and stores after which no run reads what some memory holds, as when a packet has been sent or delivered, or
//! a counter of statistics has been added to.
//!
//! As with [`super::dead_entries`], that is a guess on which soundness does not rest. Such a step overwrites the memory
//! with unread bytes. If a run does read one, it is over-approximated, and later games keep that memory.

use std::ops::Range;
use std::rc::Rc;

use frontend::cfg::{Layout, Width};

use super::{Interpreter, Life, Value, first_dynamic};
use crate::term::{ObjectId, Opaque, SiteId, Term};
use crate::tuning::{BUFFER_SIZES, MOST_COMPARED_BYTES, MOST_NESTED_BUFFERS, SMALLEST_PACKET};

/// Some bytes of a static, or of each other object that has one layout and size.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Part {
    only: Option<ObjectId>,
    layout: u32,
    size: u64,
    offsets: Range<u64>,
}

/// What a step forgets.
#[derive(Clone)]
pub(crate) struct Dead {
    pub(crate) part: Part,
    /// A counter is forgotten in the object that the step has accessed, and a buffer in all.
    pub(crate) is_counter: bool,
    /// What the forgotten bytes carry in place of a site. No instruction has it.
    pub(crate) label: SiteId,
}

/// All that one step forgets, if anything.
pub(crate) type Deaths = Option<Rc<[Dead]>>;

/// A read or a write of memory.
pub(crate) struct Access {
    /// If it is a load or a store, which can forget.
    pub(crate) site: Option<SiteId>,
    pub(crate) object: ObjectId,
    pub(crate) is_static: bool,
    pub(crate) offsets: Range<u64>,
    pub(crate) writes: bool,
    /// The array that it starts in. An object with no layout counts as one.
    pub(crate) buffer: Option<Part>,
    /// Its own bytes.
    pub(crate) member: Option<Part>,
    /// What they hold after the access, if that is a number of one word.
    pub(crate) number: Option<u64>,
}

/// The outermost array around the offset. In a short queue of packets it is the entry, since one may be live and the others dead.
fn array_around(layout: &Layout, offset: u64) -> Option<Range<u64>> {
    match layout {
        Layout::Array(entry, ..=MOST_NESTED_BUFFERS) if entry.size() >= SMALLEST_PACKET => {
            let start = offset - offset % entry.size();
            let is_queue = matches!(**entry, Layout::Array(..));
            let within = if is_queue { array_around(entry, offset - start)? } else { 0..entry.size() };
            Some(start + within.start..start + within.end)
        }
        Layout::Array(..) => Some(0..layout.size()),
        Layout::Record(_, members) => {
            let (start, _, member) = members.iter().rfind(|member| member.0 <= offset)?;
            array_around(member, offset - start).map(|it| start + it.start..start + it.end)
        }
        Layout::Scalar(..) => None,
    }
}

impl Interpreter<'_> {
    fn part(&self, id: ObjectId, offsets: Range<u64>) -> Option<Part> {
        let (object, only) = (&self.state.objects[id], (id < first_dynamic(self.program)).then_some(id));
        (object.writable
            && object.life != Life::Foreign
            && offsets.start < offsets.end
            && offsets.end <= object.size)
            .then_some(Part { only, layout: object.layout, size: object.size, offsets })
    }

    /// Whether it is the label of a [`Dead`] part, and no instruction's.
    pub(super) fn is_label(&self, site: SiteId) -> bool {
        site.index() >= self.sites()
    }

    fn buffer_at(&self, id: ObjectId, offset: u64) -> Option<Part> {
        let object = &self.state.objects[id];
        let offsets = match self.code.layouts[object.layout as usize] {
            Some(layout) if offset < layout.size() && object.size < 2 * layout.size() => {
                array_around(layout, offset)?
            }
            _ => 0..object.size,
        };
        let is_buffer = offsets.contains(&offset) && offsets.end - offsets.start >= *BUFFER_SIZES.start();
        self.part(id, offsets).filter(|_| is_buffer)
    }

    /// Notes an access, if they are being logged.
    pub(super) fn log_access(
        &mut self,
        site: Option<SiteId>,
        object: ObjectId,
        offsets: Range<u64>,
        writes: bool,
    ) {
        if self.feedback.accesses.is_none() {
            return;
        }
        let (buffer, is_static) =
            (self.buffer_at(object, offsets.start), object < first_dynamic(self.program));
        let (member, size) = (self.part(object, offsets.clone()), offsets.end.wrapping_sub(offsets.start));
        let value =
            (member.is_some() && size <= 8).then(|| self.read_value(object, offsets.start, size as Width));
        let number = if let Some(Value::Known(bits)) = value { Some(bits) } else { None };
        let access = Access { site, object, is_static, offsets, writes, buffer, member, number };
        self.feedback.accesses.get_or_insert_default().push(access);
    }

    /// Follows the load or the store at `site`, of the bytes at these distances from the address.
    #[inline(always)]
    pub(super) fn after_access(&mut self, site: SiteId, address: Value, distances: Range<u64>, writes: bool) {
        if let Value::Pointer(object, start) = address
            && self.precision.dead_memory.get(site).is_none_or(Option::is_some)
        {
            let offsets = start.wrapping_add(distances.start)..start.wrapping_add(distances.end);
            self.log_access(Some(site), object, offsets.clone(), writes);
            self.forget_dead_memory(site, object, offsets);
        }
    }

    fn forget_dead_memory(&mut self, site: SiteId, accessed: ObjectId, offsets: Range<u64>) {
        let Some(deaths) = self.precision.dead_memory.get(site).cloned().flatten() else { return };
        for Dead { part, is_counter, label } in deaths.iter() {
            if self.precision.forgetting.contains(label) && (!is_counter || part.offsets == offsets) {
                self.forget_in_all(part, *label, is_counter.then_some(accessed));
            }
        }
    }

    /// Forgets the part in each object that has it, or in the `only` one if that does.
    pub(crate) fn forget_in_all(&mut self, part: &Part, label: SiteId, only: Option<ObjectId>) {
        let others = first_dynamic(self.program).index()..self.state.objects.len();
        for id in only.or(part.only).map_or(others, |it| it.index()..it.index() + 1).map(ObjectId::new) {
            if self.state.objects[id].size == part.size
                && self.part(id, part.offsets.clone()).as_ref() == Some(part)
            {
                self.forget_part(label, id, part.offsets.clone());
            }
        }
    }

    /// Whether the running load may give a forgotten counter, which is just to be added to.
    pub(super) fn loads_dead_counter(&self) -> bool {
        self.precision
            .dead_memory
            .get(self.site())
            .into_iter()
            .flatten()
            .any(|all| all.iter().any(|it| it.is_counter))
    }

    /// The sum of a number and this value, if that is a forgotten counter. It is forgotten too.
    pub(super) fn add_to_dead_counter(&mut self, value: Value, width: Width) -> Option<Value> {
        let Value::Term(term) = value else { return None };
        let is_plain =
            !self.precision.dead_memory.is_empty() && width.is_multiple_of(8) && !self.may_hide_address(term);
        let lowest = is_plain.then(|| self.terms.parts(term)[0])?;
        let label = match *self.terms.get(lowest) {
            Term::Opaque(Opaque::Unread(label, _)) if self.is_label(label) => label,
            _ => return None,
        };
        let byte = self.terms.opaque(Opaque::Unread(label, 0), 8);
        Some(Value::Term(self.terms.concat(&vec![byte; width as usize / 8])))
    }

    fn forget_part(&mut self, label: SiteId, object: ObjectId, offsets: Range<u64>) {
        if !self.is_plain_data(object, offsets.clone()) {
            return;
        } else if self.oracle.is_some() {
            let cells =
                self.cells(object, offsets.start, (offsets.end - offsets.start).min(MOST_COMPARED_BYTES));
            self.note_forgotten(label, 0, &cells);
        }
        // To fill the whole tree takes no copy of it.
        let is_whole = offsets == (0..self.state.objects[object].size);
        self.forget_bytes(label, object, if is_whole { 0..u64::MAX } else { offsets });
    }
}
