//! `faultline init gradle`.

use std::path::Path;

use anyhow::{Result, bail};

use super::Plan;

/// The steps for the build in `folder`. Undoing takes the same steps backwards.
pub fn plan(_folder: &Path) -> Result<Plan> {
    bail!("`init gradle` is not built yet")
}
