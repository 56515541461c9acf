//! Batch pairing checks, proofs, BLS signatures and identity-based encryption: bytes in, verdicts out.
//!
//! Every operation takes a batch, because the arithmetic works on eight elements at once where the
//! CPU has AVX-512 IFMA. Elsewhere it runs on blst and arkworks, with the same answers. The crate
//! has no I/O and starts no threads.
//!
//! ```
//! use std::sync::Arc;
//! use pairingd_core::*;
//!
//! let engines = Engines::new(Backend::detect(), 0)?;
//! let master = Arc::new(SecretKey::generate(Purpose::Ibe));
//! let key = engines.extract_keys(&master)?.answer(vec!["alice".into()]).remove(0)?;
//!
//! // An identity's key is the master key's BLS signature on that identity.
//! let claim = |identity: &'static str| SignedMessage {
//!     public_key: master.public_key().to_vec().into(),
//!     message: identity.into(),
//!     signature: key.as_ref().to_vec().into(),
//! };
//! let suite = Suite::new(Ciphersuite::MinSigBasic, Encoding::Zcash).with_tags(master.dst(), b"")?;
//! let verdicts = engines.verify(&suite)?.answer(vec![claim("alice"), claim("bob")]);
//! assert_eq!(verdicts, [Verdict::Valid, Verdict::Invalid]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod answer;
mod backend;
mod batch;
#[doc(hidden)]
pub mod bench;
mod contexts;
mod encoding;
mod engines;
mod operation;
mod scheme;

pub use answer::{ItemError, Reason, SetupError, Verdict};
pub use backend::Backend;
pub use encoding::Encoding;
pub use engines::{Engines, Stats};
pub use operation::{Operation, Part, Step, Unit};
pub use pairingd_curves::curve::Curve;
pub use pairingd_curves::secret::SecretBytes;
pub use scheme::bls::{AggregateSignature, Ciphersuite, MultiSignature, PossessionProof, SignedMessage, Suite};
pub use scheme::groth16::{CommitmentHash, Groth16Format, Groth16Key, Groth16Proof, Groth16Verifier, OpenedKey};
pub use scheme::group::{CurveParameters, Group, HashSuite, LinearCombination};
pub use scheme::ibe::{Ciphertext, Plaintext, PublicParameters};
pub use scheme::key::{Purpose, SecretKey, Sharing};
pub use scheme::kzg::KzgOpening;
pub use scheme::pairing::Pair;
pub use scheme::threshold::{KeyShares, Recovery, Share, SignatureShares, Signed};
