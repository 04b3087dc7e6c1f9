//! The budget, and Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::data::experiment::Obstacle;
use crate::{secrets, text};

/// How often a wait looks at the clock.
pub const TICK: Duration = Duration::from_millis(20);

/// A step of verification, or why it cannot go on.
pub type Step<T> = Result<T, Obstacle>;

#[derive(Clone)]
pub struct Clock {
    /// When the build ended.
    pub start: Instant,
    pub budget: Duration,
    pub is_interrupted: Arc<AtomicBool>,
}

impl Clock {
    pub fn check(&self) -> Step<()> {
        if self.is_interrupted.load(Ordering::Relaxed) {
            return Err(Obstacle::Interrupted);
        }
        self.afford(f64::MIN_POSITIVE)
    }

    /// Refuses work that could not end within the budget.
    pub fn afford(&self, seconds: f64) -> Step<()> {
        match seconds <= self.left() {
            true => Ok(()),
            false => Err(self.out_of_time()),
        }
    }

    pub fn out_of_time(&self) -> Obstacle {
        Obstacle::BudgetSpent {
            seconds: self.budget.as_secs_f64(),
        }
    }

    /// In seconds.
    pub fn left(&self) -> f64 {
        self.budget.as_secs_f64() - self.spent()
    }

    pub fn spent(&self) -> f64 {
        self.start.elapsed().as_millis() as f64 / 1e3
    }
}

/// Text from a tool or a test, fit to be stored and shown in one line.
pub fn quoted(message: &str) -> String {
    text::one_line(&secrets::mask(message), 200)
}

impl From<anyhow::Error> for Obstacle {
    fn from(error: anyhow::Error) -> Self {
        Self::Fault {
            message: quoted(&format!("{error:#}")),
        }
    }
}

impl From<std::io::Error> for Obstacle {
    fn from(error: std::io::Error) -> Self {
        anyhow::Error::from(error).into()
    }
}
