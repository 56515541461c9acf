//! What an item is answered with.

/// The answer to an item that claims an equation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verdict {
    /// The equation holds.
    Valid,
    /// The item is well formed, and its equation, checked alone, does not hold.
    Invalid,
    /// The item could not be checked.
    Malformed(ItemError),
}

impl Verdict {
    /// Whether to accept the item. One that is not [`Invalid`](Self::Invalid) may still be malformed.
    #[must_use]
    pub fn is_valid(&self) -> bool {
        matches!(self, Self::Valid)
    }

    pub(crate) fn of(holds: Result<bool, ItemError>) -> Self {
        match holds {
            Ok(true) => Self::Valid,
            Ok(false) => Self::Invalid,
            Err(error) => Self::Malformed(error),
        }
    }
}

/// The first fault of an item. It depends on that item alone, and never quotes its bytes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {message}")]
#[non_exhaustive]
pub struct ItemError {
    /// The kind of fault, for programs.
    pub reason: Reason,
    /// The field at fault, relative to the item: `pairs[1].g2`.
    pub field: String,
    /// The cause and, where it can be guessed, the cure, for people. The wording may change.
    pub message: String,
}

impl ItemError {
    /// The most that `field` and `message` hold together, in an error that this crate makes.
    pub const MAX_TEXT_BYTES: usize = 400;

    /// For layers above this crate that refuse items of their own.
    pub fn new(reason: Reason, field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { reason, field: field.into(), message: message.into() }
    }
}

/// The kinds of [`ItemError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// No point of the group has that many bytes.
    BadLength,
    /// Wrong flag bits, or a coordinate that is not below the modulus.
    BadEncoding,
    /// The coordinates do not satisfy the curve's equation.
    NotOnCurve,
    /// The point is on the curve, outside the subgroup of prime order.
    NotInSubgroup,
    /// The identity, where the scheme forbids it.
    IdentityPoint,
    /// A list or an identity with nothing in it.
    Empty,
    /// Lists that must be equally long are not.
    CountMismatch,
    /// A message that must be distinct is repeated.
    Duplicate,
    /// Fewer good shares than the threshold.
    NotEnoughShares,
    /// A wrong key or any tampering: nothing tells the two apart.
    DecryptionFailed,
    /// A number that must be below the group order is not.
    ScalarOutOfRange,
}
