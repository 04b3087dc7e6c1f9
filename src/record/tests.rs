//! Recordings written by hand, whole and damaged.
