//! The Action, pull requests and `init`.
