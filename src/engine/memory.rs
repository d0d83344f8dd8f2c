//! How much memory the process may use.

#[cfg(target_os = "linux")]
use std::path::Path;

/// Returns the machine's memory, or a container's limit if that is lower.
#[cfg(target_os = "linux")]
pub fn megabytes() -> Option<usize> {
    let system = rustix::system::sysinfo();
    let machine = u128::from(system.totalram) * u128::from(system.mem_unit);
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limit = group_limit(&groups, Path::new("/sys/fs/cgroup")).unwrap_or(machine);
    usize::try_from(machine.min(limit) >> 20).ok()
}

#[cfg(not(target_os = "linux"))]
pub fn megabytes() -> Option<usize> {
    None
}

/// Returns the lowest limit, in bytes, of the process's control groups and those above them. A
/// container may see its own group at the root, whatever path `groups` gives.
#[cfg(target_os = "linux")]
fn group_limit(groups: &str, root: &Path) -> Option<u128> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read = |group: &Path| std::fs::read_to_string(mount.join(group).join(file)).ok();
        Path::new(group).ancestors().filter_map(|group| read(group)?.trim().parse().ok()).min()
    };
    groups.lines().filter_map(limit).min()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_of_a_group_and_its_parents_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("a/memory.max", "2000"),
            ("a/b/memory.max", "max"),
            ("memory/memory.limit_in_bytes", "3000"),
        ] {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, format!("{limit}\n")).unwrap();
        }
        let limits = ["0::/a/b", "4:memory:/docker/1\n0::/", "1:cpu:/a\n0::/"];
        let limits = limits.map(|groups| group_limit(groups, root.path()));
        assert_eq!(limits, [Some(2000), Some(3000), None]);
    }
}
