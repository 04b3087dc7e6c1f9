//! What several readers and writers share, and the spectrum file.

pub mod input;
pub mod junit;
pub mod limits;
pub mod spectrum_file;
mod unpack;
pub mod wire;
pub mod xml;
