//! Ctrl-C and `kill` end a match in good order.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;

use crate::cli::signals::on_interrupt;

/// The engines are stopped and the totals printed within this time.
const GRACE: Duration = Duration::from_millis(600);

/// Returns the flag that the signals set. A stage that does not heed it, such as the reading of a
/// file, is ended with the process. The log stays usable wherever that happens.
pub fn watch() -> Result<Arc<AtomicBool>> {
    on_interrupt(|| std::thread::sleep(GRACE))
}
