//! The preprocessors that the front end has started, with the processes that they have started in turn.

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, Signal, System, UpdateKind};

/// Lists them, parents first. Not every child of qprover is one: it can inherit the `tee` of `2> >(tee log)` from a
/// shell. So just those count that have the front end's mark in their environment.
pub(super) fn find(system: &mut System) -> Vec<Pid> {
    let bare = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, bare);
    let mut found = children(system, Pid::from_u32(std::process::id()));
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&found),
        true,
        bare.with_environ(UpdateKind::Always),
    );
    let mark = format!("{}=", frontend::PREPROCESSOR_MARK);
    found.retain(|&pid| system.process(pid).is_some_and(|it| it.environ().iter().any(|one| *one == *mark)));
    let mut done = 0;
    while let Some(&parent) = found.get(done) {
        found.extend(children(system, parent));
        done += 1;
    }
    found
}

fn children(system: &System, parent: Pid) -> Vec<Pid> {
    system.processes().values().filter(|it| it.parent() == Some(parent)).map(|it| it.pid()).collect()
}

/// Kills them all. They are suspended first, so that none starts a child unseen.
pub(crate) fn end_preprocessors() {
    let Ok(mut system) = System::new() else { return };
    let send = |system: &System, pids: &[Pid], signal| {
        pids.iter().filter_map(|&pid| system.process(pid)).for_each(|process| _ = process.kill_with(signal));
    };
    let mut suspended = Vec::new();
    loop {
        let mut fresh = find(&mut system);
        fresh.retain(|pid| !suspended.contains(pid));
        if fresh.is_empty() {
            return send(&system, &suspended, Signal::Kill);
        }
        send(&system, &fresh, Signal::Stop);
        suspended.extend(fresh);
    }
}
