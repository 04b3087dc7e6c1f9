//! The report and its renderers.

pub mod folder;
pub mod html;
pub mod junit;
mod ledger;
pub mod markdown;
mod model;
pub mod terminal;

pub use model::*;
