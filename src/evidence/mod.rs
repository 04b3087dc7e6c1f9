//! What is known about a line or a test, as features.
