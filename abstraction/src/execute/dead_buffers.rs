//! Loads and stores after which no run reads what some buffers hold, as when a packet has been sent or delivered.
//!
//! As with [`super::dead_entries`], that is a guess on which soundness does not rest. Such a step overwrites the buffers
//! with unread bytes. If a run does read one, it is over-approximated, and later games keep those buffers.

use std::ops::Range;
use std::rc::Rc;

use frontend::cfg::Layout;

use super::{Interpreter, Life, Value, first_dynamic};
use crate::term::{ObjectId, SiteId};
use crate::tuning::{BUFFER_SIZES, MOST_COMPARED_BYTES};

/// An array in a static, or in each other object that has one layout and size.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Buffers {
    only: Option<ObjectId>,
    layout: u32,
    size: u64,
    offsets: Range<u64>,
}

/// Some of those, each with its label.
pub(crate) type Labelled = Rc<[(SiteId, Buffers)]>;

/// A read or a write of memory in a run on constants.
pub(crate) struct Access {
    /// If it is a load or a store, which can forget buffers.
    pub(crate) site: Option<SiteId>,
    pub(crate) object: ObjectId,
    pub(crate) is_static: bool,
    pub(crate) offsets: Range<u64>,
    pub(crate) writes: bool,
    /// Those that it starts in.
    pub(crate) buffers: Option<Buffers>,
}

/// The outermost array around the offset.
fn array_around(layout: &Layout, offset: u64) -> Option<Range<u64>> {
    match layout {
        Layout::Array(..) => Some(0..layout.size()),
        Layout::Record(_, members) => {
            let (start, _, member) = members.iter().rfind(|member| member.0 <= offset)?;
            array_around(member, offset - start).map(|it| start + it.start..start + it.end)
        }
        Layout::Scalar(..) => None,
    }
}

impl Interpreter<'_> {
    /// What the forgotten bytes of the buffers with this number carry in place of a site. No instruction has it.
    pub(crate) fn label_of_buffers(&self, number: usize) -> SiteId {
        SiteId::new(self.sites() + number)
    }

    fn buffers_at(&self, id: ObjectId, offset: u64) -> Option<Buffers> {
        let object = &self.state.objects[id];
        let offsets = match self.code.layouts[object.layout as usize] {
            Some(layout) if offset < layout.size() && object.size < 2 * layout.size() => {
                array_around(layout, offset)?
            }
            _ => 0..object.size,
        };
        let is_buffer = object.writable && offsets.contains(&offset) && offsets.end <= object.size;
        (is_buffer && offsets.end - offsets.start >= *BUFFER_SIZES.start()).then(|| Buffers {
            only: (id < first_dynamic(self.program)).then_some(id),
            layout: object.layout,
            size: object.size,
            offsets,
        })
    }

    /// Notes an access, if they are being logged.
    #[inline]
    pub(super) fn log_access(
        &mut self,
        site: Option<SiteId>,
        object: ObjectId,
        offsets: Range<u64>,
        writes: bool,
    ) {
        if self.feedback.accesses.is_some() {
            let (buffers, is_static) =
                (self.buffers_at(object, offsets.start), object < first_dynamic(self.program));
            let access = Access { site, object, is_static, offsets, writes, buffers };
            self.feedback.accesses.get_or_insert_default().push(access);
        }
    }

    /// Follows the load or the store at `site`.
    pub(super) fn forget_buffers(&mut self, site: SiteId, address: Value, offsets: Range<u64>, writes: bool) {
        if let Value::Pointer(object, start) = address {
            self.log_access(
                Some(site),
                object,
                start.wrapping_add(offsets.start)..start.wrapping_add(offsets.end),
                writes,
            );
        }
        let Some(dead) = self.precision.dead_buffers.get(site).cloned().flatten() else { return };
        for (label, buffers) in dead.iter() {
            let others = first_dynamic(self.program).index()..self.state.objects.len();
            for id in buffers.only.map_or(others, |it| it.index()..it.index() + 1).map(ObjectId::new) {
                let object = &self.state.objects[id];
                if (object.layout, object.size) == (buffers.layout, buffers.size)
                    && object.life != Life::Foreign
                    && self.precision.forgetting.contains(label)
                {
                    self.forget_buffer(*label, id, buffers.offsets.clone());
                }
            }
        }
    }

    fn forget_buffer(&mut self, label: SiteId, object: ObjectId, offsets: Range<u64>) {
        if self.oracle.is_some() {
            let cells =
                self.cells(object, offsets.start, (offsets.end - offsets.start).min(MOST_COMPARED_BYTES));
            self.note_forgotten(label, 0, &cells);
        }
        // To fill the whole tree takes no copy of it.
        let is_whole = offsets == (0..self.state.objects[object].size);
        self.forget_bytes(label, object, if is_whole { 0..u64::MAX } else { offsets });
    }
}
