//! Ctrl-C and `kill` end a match in good order. A hang-up is left alone, so that `nohup` works.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;

use crate::cli::output::tell;
use crate::cli::signals::catch_ctrl_c;

const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// The time for stopping the engines and printing the totals.
const GRACE: Duration = Duration::from_millis(600);

/// Returns the flag that the signals set. A stage that does not heed it, such as the reading of a
/// file, is ended with the process. The log stays usable wherever that happens.
pub fn watch() -> Result<Arc<AtomicBool>> {
    let flag = Arc::<AtomicBool>::default();
    catch_ctrl_c(Arc::clone(&flag), Arc::default())?;
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGTERM, Arc::clone(&flag))?;
    let interrupted = Arc::clone(&flag);
    std::thread::Builder::new().name("interrupt".to_owned()).spawn(move || {
        while !interrupted.load(Ordering::SeqCst) {
            std::thread::sleep(POLL_INTERVAL);
        }
        std::thread::sleep(GRACE);
        tell("error: interrupted");
        std::process::exit(1);
    })?;
    Ok(flag)
}
