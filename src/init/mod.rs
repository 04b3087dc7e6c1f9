//! Sets up lasting integration from `plugin-templates/`.
