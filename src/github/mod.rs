//! Publishes a report on GitHub. `docs/github-action.md` describes the Action that calls it.

pub mod annotations;
mod api;
pub mod comment;
mod run;

pub use run::Run;
