//! `analyze` and `export` on spectrum files.

mod causes;
mod change;
mod corpus;
mod export;
mod failures;
mod findings;
mod folder;
mod input;
mod misreadings;
mod page;
mod ranking;
mod settings;
mod shards;
pub mod shop;
mod sources;
mod surfaces;
mod verdict;
mod verified;
