use serde::Serialize;

/// What a source says, or why it says nothing. Neither kind of silence is a count of zero.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "availability", rename_all = "kebab-case")]
pub enum Evidence<T> {
    Available(T),
    /// Nothing has written the source.
    NotRecorded {
        reason: String,
    },
    /// The source is there, and cannot be relied on.
    Unavailable {
        reason: String,
    },
}

impl<T> Evidence<T> {
    pub fn not_recorded(reason: impl ToString) -> Self {
        Self::NotRecorded { reason: reason.to_string() }
    }

    pub fn unavailable(reason: impl ToString) -> Self {
        Self::Unavailable { reason: reason.to_string() }
    }

    pub fn and_then<U>(self, next: impl FnOnce(T) -> Evidence<U>) -> Evidence<U> {
        match self {
            Self::Available(value) => next(value),
            Self::NotRecorded { reason } => Evidence::NotRecorded { reason },
            Self::Unavailable { reason } => Evidence::Unavailable { reason },
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Evidence<U> {
        self.and_then(|value| Evidence::Available(change(value)))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Available(_) => "available",
            Self::NotRecorded { .. } => "not recorded",
            Self::Unavailable { .. } => "unavailable",
        }
    }

    /// For a person: what `show` makes of it, or why there is nothing.
    pub fn describe(&self, show: impl FnOnce(&T) -> String) -> String {
        match self {
            Self::Available(value) => show(value),
            Self::NotRecorded { reason } | Self::Unavailable { reason } => {
                format!("{}: {reason}", self.name())
            }
        }
    }
}

impl<T, E: ToString> From<Result<T, E>> for Evidence<T> {
    fn from(result: Result<T, E>) -> Self {
        result.map_or_else(Self::unavailable, Self::Available)
    }
}
