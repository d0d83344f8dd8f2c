//! A process with all that it starts. They are killed together when the group is dropped, and
//! also however this process ends, even by `kill -9` or the Task Manager.

use std::io;
use std::process::{Child, Command};

/// A shell leads the process group, and kills the whole group when its stdin closes.
#[cfg(unix)]
pub struct ProcessGroup(Child);

#[cfg(unix)]
impl ProcessGroup {
    pub fn new() -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        std::os::unix::process::CommandExt::process_group(command, self.0.id() as i32).spawn()
    }
}

#[cfg(unix)]
impl Drop for ProcessGroup {
    /// Waiting closes the shell's stdin.
    fn drop(&mut self) {
        _ = self.0.wait();
    }
}

/// A job object, whose processes Windows kills when its handle closes.
#[cfg(windows)]
pub struct ProcessGroup(win32job::Job);

#[cfg(windows)]
impl ProcessGroup {
    pub fn new() -> io::Result<Self> {
        let mut limits = win32job::ExtendedLimitInfo::new();
        Ok(Self(win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?))
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;

        /// Keeps the console's Ctrl-C from the engine, whose death would count as a forfeit.
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // A program that has ended already cannot join.
        if let Err(error) = self.0.assign_process(child.as_raw_handle() as isize)
            && child.try_wait()?.is_none()
        {
            _ = child.kill();
            return Err(error.into());
        }
        Ok(child)
    }
}
