//! Ctrl-C, as each system reports it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;

/// Makes Ctrl-C set `flag`. While `is_idle` is set, it ends the process as usual. Call it once.
#[cfg(unix)]
pub fn catch_ctrl_c(flag: Arc<AtomicBool>, is_idle: Arc<AtomicBool>) -> Result<()> {
    use signal_hook::consts::SIGINT;

    signal_hook::flag::register_conditional_default(SIGINT, is_idle)?;
    signal_hook::flag::register(SIGINT, flag)?;
    Ok(())
}

/// It uses the console's own handler, as the C library's signals crash under Wine.
#[cfg(windows)]
pub fn catch_ctrl_c(flag: Arc<AtomicBool>, is_idle: Arc<AtomicBool>) -> Result<()> {
    use std::sync::atomic::Ordering::SeqCst;

    Ok(ctrlc::set_handler(move || {
        if is_idle.load(SeqCst) {
            std::process::exit(1);
        }
        flag.store(true, SeqCst);
    })?)
}
