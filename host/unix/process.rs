//! Starting and ending a browser's processes.

use std::ffi::OsString;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::{env, fs, io};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::net::unix::pipe;

pub struct Pipes {
    pub to_browser: pipe::Sender,
    pub from_browser: pipe::Receiver,
}

/// Starts `command` in a process group of its own, reading from descriptor 3 and writing to descriptor 4.
pub fn spawn_piped(mut command: Command) -> io::Result<(Child, Pipes)> {
    let (to_browser, commands) = pipe::pipe()?;
    let (replies, from_browser) = pipe::pipe()?;
    // Above 4, so that neither is overwritten while the other is put in place.
    let lift = |end: OwnedFd| rustix::io::fcntl_dupfd_cloexec(end, 5);
    let ends = [lift(commands.into_blocking_fd()?)?, lift(replies.into_blocking_fd()?)?];
    // SAFETY: `dup2` is safe to call between fork and exec, and the closure owns both descriptors.
    unsafe {
        command.pre_exec(move || {
            for (end, place) in ends.iter().zip([3, 4]) {
                if libc::dup2(end.as_raw_fd(), place) < 0 {
                    return Err(io::Error::last_os_error());
                }
            }
            Ok(())
        });
    }
    Ok((command.process_group(0).spawn()?, Pipes { to_browser, from_browser }))
}

/// Ends a child of [`spawn_piped`] at once, with all that it started.
pub fn kill_group(mut child: Child) {
    kill_process_group(Pid::from_child(&child), Signal::KILL).ok();
    child.wait().ok();
}

/// Chromium hands a `mailto:` link to the desktop's opener with no prompt, so it is given openers that do nothing.
pub fn path_without_openers(folder: &Path) -> io::Result<OsString> {
    let stubs = folder.join("bin");
    fs::create_dir(&stubs)?;
    for opener in ["xdg-email", "xdg-open"] {
        symlink("/usr/bin/true", stubs.join(opener))?;
    }
    let path = env::var_os("PATH").unwrap_or_default();
    env::join_paths([stubs].into_iter().chain(env::split_paths(&path))).map_err(io::Error::other)
}
