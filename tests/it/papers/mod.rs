//! The papers' systems.
