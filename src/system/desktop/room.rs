//! The memory that is left to the process.
//!
//! Three things bound it: what the machine has free, the limit of the process's control group,
//! which is how containers set theirs, and the limits that `ulimit` sets.

use sysinfo::{CGroupLimits, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::system::memory::Room;

/// `None` if the system does not tell.
pub fn room() -> Option<Room> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let id = sysinfo::get_current_pid().ok()?;
    let figures = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, figures);
    let process = system.process(id);
    let group = process.and_then(Process::cgroup_limits);
    let machine = Room {
        bytes: system.available_memory(),
        reason: "is free",
    };
    let limits = [
        // A group with no limit of its own reports the machine's.
        (group.or_else(|| system.cgroup_limits()))
            .filter(|group| group.total_memory < system.total_memory())
            .map(in_container),
        #[cfg(unix)]
        process.and_then(under_ulimit),
    ];
    limits.into_iter().flatten().chain([machine]).min()
}

fn in_container(limits: CGroupLimits) -> Room {
    Room {
        // The page cache counts against a container, but gives way; resident memory does not.
        bytes: limits.total_memory.saturating_sub(limits.rss),
        reason: "is left under the container's limit",
    }
}

#[cfg(unix)]
fn under_ulimit(process: &Process) -> Option<Room> {
    use nix::sys::resource::{Resource, getrlimit};
    let left = |resource, used, reason| {
        let bytes = getrlimit(resource).ok()?.0.saturating_sub(used);
        Some(Room { bytes, reason })
    };
    let addresses = "is left under the limit that `ulimit -v` sets";
    let data = "is left under the limit that `ulimit -d` sets";
    let limits = [
        left(Resource::RLIMIT_AS, process.virtual_memory(), addresses),
        left(Resource::RLIMIT_DATA, process.memory(), data),
    ];
    limits.into_iter().flatten().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_container_leaves_its_limit_less_what_is_resident() {
        // The page cache has taken all the rest, so nothing is reported as free.
        let room = in_container(CGroupLimits {
            total_memory: 512_000_000,
            rss: 12_000_000,
            ..CGroupLimits::default()
        });
        assert!(room.admit(500_000_000, "a crowd").is_ok());
        assert_eq!(
            room.admit(1_600_000_000, "a crowd")
                .unwrap_err()
                .to_string(),
            "a crowd would need about 1.60 GB of memory, and 500 MB is left under the container's limit"
        );
    }
}
