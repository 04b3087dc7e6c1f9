//! Publishes a report on GitHub.
