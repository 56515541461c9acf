//! What an item is answered with, and what refuses an operation as a whole.

use crate::encoding::Encoding;
use pairingd_curves::curve::Curve;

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
pub struct ItemError {
    /// The kind of fault, for programs.
    pub reason: Reason,
    /// The field at fault, relative to the item: `pairs[1].g2`.
    pub field: String,
    /// The cause and, where it can be guessed, the cure, for people.
    pub message: String,
}

impl ItemError {
    /// The most that `field` and `message` hold together.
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

/// Why an engine, a key or an operation could not be set up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The backend needs instructions that this CPU lacks.
    #[error("this CPU lacks AVX-512 IFMA; use the backend \"auto\" or \"scalar\"")]
    UnsupportedCpu,
    /// The arithmetic gave a wrong answer at start-up.
    #[error("the {0} arithmetic failed its known-answer test: the build or the CPU is faulty")]
    SelfTestFailed(&'static str),
    /// The library or standard that the encoding is named after does not have the curve.
    #[error("there is no {} encoding on {}: {}", encoding.name(), curve.name(), Encoding::combinations())]
    NoSuchEncoding {
        /// As asked for.
        encoding: Encoding,
        /// As asked for.
        curve: Curve,
    },
    /// What is named exists only in the suites with proofs of possession.
    #[error("{0} needs a POP ciphersuite: the BASIC and AUG suites have no proofs of possession")]
    NeedsPopSuite(&'static str),
    /// One tag for both purposes would let a signature pass as a proof of possession.
    #[error("dst and pop_dst must differ, or a signature on a key would prove its possession")]
    EqualTags,
    /// Only BLS12-381 has the constant-time arithmetic that secrets need.
    #[error("secret keys are on BLS12-381 only: the {} ciphersuite serves to verify and to combine signatures", .0.name())]
    NoKeysOnCurve(Curve),
    /// A secret key outside 1..r.
    #[error("a secret key must be above zero and below the group order")]
    SecretOutOfRange,
    /// The key was made for something else.
    #[error("the key's purpose is {found}, not {needed}")]
    WrongPurpose {
        /// The purpose that the operation needs.
        needed: &'static str,
        /// The key's.
        found: &'static str,
    },
    /// A field that all items share is malformed.
    #[error(transparent)]
    BadParameter(#[from] ItemError),
    /// The suite does not hash to that group.
    #[error(
        "there is no suite {} for {group} of {}; BLS12-381 has XMD:SHA-256_SSWU for G1 and G2, and BN254 has \
         XMD:SHA-256_SVDW for G1 and G2 and XMD:KECCAK-256_SVDW for G1",
        suite.name(),
        curve.name()
    )]
    NoSuchHash {
        /// As asked for.
        curve: crate::Curve,
        /// As asked for.
        group: crate::Group,
        /// As asked for.
        suite: crate::HashSuite,
    },
    /// No prover and no setup uses the curve.
    #[error("proofs are not checked on {}; the curve of Ethereum and snarkjs is BN254", .0.name())]
    NoProofsOnCurve(Curve),
    /// Anyone can make proofs that pass under the key, for the reason given.
    #[error("verifying_key: anyone can forge proofs for it, since {0}. For tests, set allow_forgeable_key")]
    ForgeableKey(&'static str),
    /// A threshold of zero.
    #[error("commitments: there are none, and their count is the threshold")]
    NoCommitments,
    /// The commitments are not to the master key that they came with.
    #[error("commitments[0] is not master_public_key: they belong to another key")]
    ForeignCommitments,
    /// A split that cannot be made.
    #[error(
        "cannot split {threshold} of {shares}: the threshold must be from 1 to the number of shares, with at most 256 of 1,024"
    )]
    BadThreshold {
        /// As asked for.
        threshold: usize,
        /// As asked for.
        shares: usize,
    },
    /// Only a whole key can be split.
    #[error("the key is itself a share, and only a whole key can be split")]
    SplitOfShare,
    /// A share does not go with what came with it.
    #[error("the share does not match its index, its commitments or its proof of possession")]
    InconsistentShare,
}
