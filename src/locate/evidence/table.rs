//! Named features by column, each tagged with the kinds of evidence that it needs.

use std::ops::BitOr;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Which tests ran the line.
    Spectrum,
    /// The lines around it, and its file.
    Context,
    Methods,
    Instructions,
    Counts,
    Trace,
    Names,
    Order,
}

impl Kind {
    /// What coverage from another tool may lack.
    pub const OPTIONAL: [Self; 6] = [
        Self::Methods,
        Self::Instructions,
        Self::Counts,
        Self::Trace,
        Self::Names,
        Self::Order,
    ];
}

/// A set of [`Kind`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds(pub u8);

impl Kinds {
    pub const ALL: Self = Self(u8::MAX);

    pub fn contains(self, other: impl Into<Self>) -> bool {
        other.into().0 & !self.0 == 0
    }

    pub fn without(self, other: impl Into<Self>) -> Self {
        Self(self.0 & !other.into().0)
    }
}

impl From<Kind> for Kinds {
    fn from(kind: Kind) -> Self {
        Self(1 << kind as u8)
    }
}

impl<T: Into<Kinds>> BitOr<T> for Kinds {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Kinds>> BitOr<T> for Kind {
    type Output = Kinds;

    fn bitor(self, other: T) -> Kinds {
        Kinds::from(self) | other
    }
}

#[derive(Clone, Debug)]
pub struct Feature {
    pub name: String,
    pub needs: Kinds,
    /// One per row, or none where the evidence is missing.
    pub values: Vec<f32>,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub rows: usize,
    pub available: Kinds,
    /// The same names in the same order for every run.
    pub features: Vec<Feature>,
}

impl Table {
    pub fn new(rows: usize, available: Kinds) -> Self {
        Self {
            rows,
            available,
            features: Vec::new(),
        }
    }

    /// Calls `value` for each row, unless the evidence is missing.
    pub fn add<V: Into<f64>>(
        &mut self,
        name: &str,
        needs: impl Into<Kinds>,
        value: impl Fn(usize) -> V,
    ) {
        let needs = needs.into();
        let known = self.available.contains(needs);
        let rows = 0..if known { self.rows } else { 0 };
        self.features.push(Feature {
            name: name.to_owned(),
            needs,
            values: rows.map(|row| value(row).into() as f32).collect(),
        });
    }
}
