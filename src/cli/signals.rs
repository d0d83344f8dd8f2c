//! Ctrl-C, as each system reports it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use anyhow::Result;

use super::output::tell;

const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// Makes Ctrl-C and `kill` set the returned flag, do the `last_act` on another thread, and end the
/// process. A hang-up is left alone, so that `nohup` works.
pub fn on_interrupt(last_act: impl FnOnce() + Send + 'static) -> Result<Arc<AtomicBool>> {
    let flag = Arc::<AtomicBool>::default();
    catch_ctrl_c(Arc::clone(&flag), Arc::default())?;
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGTERM, Arc::clone(&flag))?;
    let interrupted = Arc::clone(&flag);
    std::thread::Builder::new().name("interrupt".to_owned()).spawn(move || {
        while !interrupted.load(SeqCst) {
            std::thread::sleep(POLL_INTERVAL);
        }
        last_act();
        tell("error: interrupted");
        std::process::exit(1);
    })?;
    Ok(flag)
}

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
    Ok(ctrlc::set_handler(move || {
        if is_idle.load(SeqCst) {
            std::process::exit(1);
        }
        flag.store(true, SeqCst);
    })?)
}
