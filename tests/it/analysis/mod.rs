//! `analyze` and `export` on spectrum files.

mod causes;
mod change;
mod corpus;
mod export;
mod input;
mod page;
mod ranking;
mod settings;
mod shards;
mod shop;
mod sources;
