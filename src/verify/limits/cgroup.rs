//! How much more memory the control groups of this process allow.
//!
//! A limit holds for a group together with all below it. So each group from the process's own up to the root is asked,
//! and what its other members use counts as used.

use std::fs;
use std::path::{Path, PathBuf};

/// The names of a group's files, and of the entries of its `memory.stat`, in one version of the interface.
struct Interface {
    /// Past `memory.high` the kernel slows a group to a crawl, so that is a limit too.
    limits: &'static [&'static str],
    usage: &'static str,
    /// Caches that the kernel gives up on demand.
    reclaimable: &'static [&'static str],
}

const VERSION_1: Interface = Interface {
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    reclaimable: &["total_active_file", "total_inactive_file"],
};

const VERSION_2: Interface = Interface {
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    reclaimable: &["active_file", "inactive_file", "slab_reclaimable"],
};

pub(super) struct Cgroups {
    interface: &'static Interface,
    folders: Vec<PathBuf>,
}

impl Cgroups {
    pub(super) fn of_this_process() -> Option<Self> {
        Self::find(
            &fs::read_to_string("/proc/self/cgroup").ok()?,
            &fs::read_to_string("/proc/self/mountinfo").ok()?,
        )
    }

    /// The texts are those of `/proc/self/cgroup` and `/proc/self/mountinfo`. Where both versions are in use, the
    /// memory controller belongs to the first.
    fn find(memberships: &str, mounts: &str) -> Option<Self> {
        let has_memory = |list: &str| list.split(',').any(|it| it == "memory");
        let groups = memberships.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
        let (controllers, group) =
            groups.clone().find(|it| has_memory(it.0)).or(groups.clone().find(|it| it.0.is_empty()))?;
        let is_first_version = !controllers.is_empty();
        mounts.lines().find_map(|line| {
            let (mount, system) = line.split_once(" - ")?;
            let [_, _, _, root, point, ..] = mount.split(' ').collect::<Vec<_>>()[..] else { return None };
            let interface = match system.split(' ').collect::<Vec<_>>()[..] {
                ["cgroup", _, options] if is_first_version && has_memory(options) => &VERSION_1,
                ["cgroup2", ..] if !is_first_version => &VERSION_2,
                _ => return None,
            };
            let below = Path::new(group).strip_prefix(root).ok()?;
            Some(Self { interface, folders: below.ancestors().map(|it| Path::new(point).join(it)).collect() })
        })
    }

    /// In bytes. None if no group has a limit.
    pub(super) fn free_memory(&self) -> Option<u64> {
        self.folders.iter().filter_map(|folder| self.free_in(folder)).min()
    }

    fn free_in(&self, folder: &Path) -> Option<u64> {
        let number = |name: &str| fs::read_to_string(folder.join(name)).ok()?.trim().parse::<u64>().ok();
        let limit = self.interface.limits.iter().filter_map(|name| number(name)).min()?;
        let statistics = fs::read_to_string(folder.join("memory.stat")).unwrap_or_default();
        let caches = statistics.lines().filter_map(|line| line.split_once(' '));
        let caches = caches.filter(|it| self.interface.reclaimable.contains(&it.0));
        let reclaimable: u64 = caches.filter_map(|it| it.1.parse::<u64>().ok()).sum();
        Some(limit.saturating_sub(number(self.interface.usage)?.saturating_sub(reclaimable)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The free memory of a process in `/job/step`, given the `files` below the mount point.
    fn free(memberships: &str, system: &str, files: &[(&str, &str)]) -> Option<u64> {
        let point = tempfile::tempdir().unwrap();
        fs::create_dir_all(point.path().join("step")).unwrap();
        files.iter().for_each(|(name, text)| fs::write(point.path().join(name), text).unwrap());
        let mounts = format!(
            "22 1 0:5 / /proc rw - proc proc rw\n30 1 0:26 /job {} rw shared:4 - {system}\n",
            point.path().display()
        );
        Cgroups::find(memberships, &mounts).unwrap().free_memory()
    }

    #[test]
    fn siblings_and_the_high_mark_count_and_caches_do_not() {
        let free = |max, high| {
            let files = [
                ("memory.max", max),
                ("memory.current", "900\n"),
                ("memory.stat", "anon 500\nfile 400\nshmem 100\nactive_file 200\ninactive_file 100\n"),
                ("step/memory.max", "max\n"),
                ("step/memory.high", high),
                ("step/memory.current", "50\n"),
            ];
            free("0::/job/step\n", "cgroup2 cgroup2 rw", &files)
        };
        assert_eq!(free("max\n", "max\n"), None);
        assert_eq!(free("1000\n", "max\n"), Some(400));
        assert_eq!(free("1000\n", "300\n"), Some(250));
        assert_eq!(free("500\n", "300\n"), Some(0));
    }

    #[test]
    fn the_first_version_goes_before_the_second() {
        let files = [
            ("memory.limit_in_bytes", "1000\n"),
            ("memory.usage_in_bytes", "900\n"),
            ("memory.stat", "inactive_file 7\ntotal_inactive_file 100\n"),
            ("step/memory.limit_in_bytes", "9223372036854771712\n"),
            ("step/memory.usage_in_bytes", "50\n"),
        ];
        assert_eq!(free("4:cpu,memory:/job/step\n0::/\n", "cgroup cgroup rw,cpu,memory", &files), Some(200));
    }
}
