//! Training and measuring models on a corpus of known faults.
