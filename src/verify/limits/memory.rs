//! How much memory is in use, and how much may be.

use rustix::process::{Resource, getrlimit};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::cgroup::Cgroups;
use super::{Breach, preprocessors};
use crate::outcome::Limit;
use diagnostics::Diagnostic;

pub(super) struct Gauge {
    system: System,
    cgroups: Option<Cgroups>,
    /// In bytes.
    limit: u64,
    /// The bytes that the process had taken before, for other purposes.
    others: u64,
}

impl Gauge {
    /// Unless the check `owns_process`, just the growth of the process from now on counts.
    pub(super) fn new(mebibytes: Option<u64>, owns_process: bool) -> Result<Self, Diagnostic> {
        let system =
            System::new().map_err(|error| Diagnostic::plain(format!("cannot watch memory: {error}")))?;
        let limit = mebibytes.unwrap_or(u64::MAX).saturating_mul(1 << 20);
        let mut gauge = Self { system, cgroups: Cgroups::of_this_process(), limit, others: 0 };
        if !owns_process {
            gauge.others = gauge.resident(&[Pid::from_u32(std::process::id())]);
        }
        Ok(gauge)
    }

    fn resident(&mut self, pids: &[Pid]) -> u64 {
        let wanted = ProcessRefreshKind::nothing().with_memory().without_tasks();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(pids), true, wanted);
        pids.iter().filter_map(|&pid| self.system.process(pid)).map(Process::memory).sum()
    }

    pub(super) fn check(&mut self, with_preprocessors: bool) -> Option<Breach> {
        let children = if with_preprocessors { preprocessors::find(&mut self.system) } else { Vec::new() };
        let own = Pid::from_u32(std::process::id());
        let used = self.resident(&[&[own], &children[..]].concat()).saturating_sub(self.others);
        self.system.refresh_memory();
        let process = self.system.process(own)?;
        let in_cgroup = self.cgroups.as_ref().and_then(Cgroups::free_memory);
        let addresses = getrlimit(Resource::As).current.map(|it| it.saturating_sub(process.virtual_memory()));
        let free = in_cgroup.into_iter().chain(addresses).fold(self.system.available_memory(), u64::min);
        breach(used, free, self.limit)
    }
}

/// Makes `free` return blocks of 256 KiB or more to the system. By default glibc keeps those of up to 32 MiB, which
/// adds an eighth to the peak memory of a model with millions of states. Keeping those of up to 4 MiB would still add
/// a sixth for 150,000 states.
pub(crate) fn return_freed_tables() {
    #[cfg(target_env = "gnu")]
    for (parameter, bytes) in [(libc::M_MMAP_THRESHOLD, 256 << 10), (libc::M_TRIM_THRESHOLD, 1 << 20)] {
        // SAFETY: `mallopt` takes no pointer, and the command calls this before it starts any thread.
        #[expect(unsafe_code)]
        unsafe {
            libc::mallopt(parameter, bytes);
        }
    }
}

/// A table that grows is copied to one of twice its size between two measurements, so a third of the memory that
/// the process could get is kept free. Work stops at nine tenths of the ceiling, which leaves room to solve the game
/// that has been built.
fn breach(used: u64, free: u64, limit: u64) -> Option<Breach> {
    let affordable = used.saturating_add(free) / 3 * 2;
    let (ceiling, limit) =
        if limit <= affordable { (limit, Limit::Memory) } else { (affordable, Limit::FreeMemory) };
    (used >= ceiling / 10 * 9).then_some(Breach { limit, is_urgent: used >= ceiling })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lower_of_the_limit_and_the_free_memory_decides() {
        let at = |used, limit| breach(used, 3000 - used, limit).map(|it| (it.limit, it.is_urgent));
        assert_eq!(at(899, 1000), None);
        assert_eq!(at(900, 1000), Some((Limit::Memory, false)));
        assert_eq!(at(1000, 1000), Some((Limit::Memory, true)));
        assert_eq!(at(1799, u64::MAX), None);
        assert_eq!(at(1800, 2500), Some((Limit::FreeMemory, false)));
        assert_eq!(at(2000, u64::MAX), Some((Limit::FreeMemory, true)));
    }
}
