//! What the candle models share: seeding, layers, the training loop and the model file.
