//! The library's entrance: it makes operations, each on the engine for its curve.

mod group;

mod proof;

use std::sync::Arc;

use bytes::Bytes;

use crate::answer::{ItemError, SetupError, Verdict};
use crate::backend::Backend;
use crate::contexts::{Contexts, on_curve};
use crate::encoding::Encoding;
use crate::operation::Operation;
use crate::scheme::Context;
use crate::scheme::bls::{
    AggregatePublicKeys, AggregateSignature, AggregateSignatures, AggregateVerify, BlindSign, Bls, Ciphersuite,
    FastAggregateVerify, MinPk, MinSig, MultiSignature, PossessionProof, Sign, SignedMessage, Signer, Suite, Variant,
    Verify, VerifyPossession,
};
use crate::scheme::cache::KeyCache;
use crate::scheme::ibe::{self, Ciphertext, Decrypt, Encrypt, ExtractKeys, Plaintext, PublicParameters};
use crate::scheme::key::{Purpose, SecretKey};
use crate::scheme::pairing::{IsOne, Pair, Products, Value};
use crate::scheme::threshold::{Commitments, KeyShares, Recover, Recovery, SignatureShares};
use pairingd_curves::curve::bls12_381::Bls12_381;
use pairingd_curves::curve::{ConstantTime, Curve};
use pairingd_curves::secret::SecretBytes;

/// The arithmetic for every curve, and a cache of validated public keys. Clones share both.
#[derive(Clone)]
pub struct Engines {
    contexts: Arc<Contexts>,
    bls12_381: Arc<Context<Bls12_381>>,
}

/// Counts since an [`Engines`] was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Public keys found in the cache.
    pub cache_hits: u64,
    /// Public keys looked for in vain.
    pub cache_misses: u64,
    /// The cache's present size.
    pub cache_bytes: u64,
    /// Merged checks that failed, so that their items were checked one by one.
    pub second_passes: u64,
}

type Setup<Item, Answer> = Result<Operation<Item, Answer>, SetupError>;
type Encoded = Result<Vec<u8>, ItemError>;
type Private = Result<SecretBytes, ItemError>;

/// Evaluates `$body` with the [`Bls`] of a suite, whose type depends on the suite, as [`on_curve`]
/// does for a curve. It returns early if the suite's encoding or engine cannot be had.
macro_rules! in_suite {
    ($engines:expr, $suite:expr, |$bls:ident| $body:expr) => {{
        let suite: Suite = $suite.clone();
        suite.encoding.require_on(suite.ciphersuite.curve())?;
        if suite.ciphersuite.curve() == Curve::Bn254 {
            let $bls = Bls::<MinSig<_>> { context: $engines.contexts.bn254()?, suite };
            $body
        } else if suite.ciphersuite.has_keys_in_g1() {
            let $bls = Bls::<MinPk<_>> { context: $engines.bls12_381.clone(), suite };
            $body
        } else {
            let $bls = Bls::<MinSig<_>> { context: $engines.bls12_381.clone(), suite };
            $body
        }
    }};
}

impl Engines {
    /// Runs a known-answer test on BLS12-381, which takes some milliseconds. Another curve is
    /// tested at its first use. The key cache grows to `cache_bytes` at most; 0 turns it off.
    pub fn new(backend: Backend, cache_bytes: usize) -> Result<Self, SetupError> {
        let contexts = Arc::new(Contexts::new(backend, KeyCache::new(cache_bytes)));
        Ok(Self { bls12_381: contexts.bls12_381()?, contexts })
    }

    /// Runs every curve's known-answer test now, so that no later call waits for one.
    pub fn test_all_curves(&self) -> Result<(), SetupError> {
        for curve in Curve::ALL {
            on_curve!(self.contexts, curve, |context| drop(context));
        }
        Ok(())
    }

    /// The arithmetic in use.
    pub fn backend(&self) -> Backend {
        self.contexts.backend
    }

    /// The counts so far.
    pub fn stats(&self) -> Stats {
        Stats {
            cache_hits: self.contexts.keys.hits(),
            cache_misses: self.contexts.keys.misses(),
            cache_bytes: self.contexts.keys.bytes(),
            second_passes: self.contexts.second_passes(),
        }
    }

    /// Whether each product of pairings is one.
    pub fn check_pairings(&self, curve: Curve, encoding: Encoding) -> Setup<Vec<Pair>, Verdict> {
        encoding.require_on(curve)?;
        Ok(on_curve!(self.contexts, curve, |context| Operation::divisible(Products::<_, IsOne>::new(
            context, encoding
        ))))
    }

    /// The value of each product of pairings, as the library that the encoding is named after
    /// computes and writes it. ZCASH and EVM give gnark's bytes.
    pub fn compute_pairings(&self, curve: Curve, encoding: Encoding) -> Setup<Vec<Pair>, Encoded> {
        encoding.require_on(curve)?;
        Ok(on_curve!(self.contexts, curve, |context| Operation::divisible(Products::<_, Value>::new(
            context, encoding
        ))))
    }

    /// Whether each signature is its key's, on its message.
    pub fn verify(&self, suite: &Suite) -> Setup<SignedMessage, Verdict> {
        Ok(in_suite!(self, suite, |bls| Operation::new(Verify(bls))))
    }

    /// Whether each signature is the sum of its keys' signatures, each on its own message.
    pub fn aggregate_verify(&self, suite: &Suite) -> Setup<AggregateSignature, Verdict> {
        Ok(in_suite!(self, suite, |bls| Operation::divisible(AggregateVerify(bls))))
    }

    /// Whether each signature is the sum of its keys' signatures on one message. POP suites only.
    pub fn fast_aggregate_verify(&self, suite: &Suite) -> Setup<MultiSignature, Verdict> {
        suite.require_possession("FastAggregateVerify")?;
        Ok(in_suite!(self, suite, |bls| Operation::divisible(FastAggregateVerify(bls))))
    }

    /// Whether each proof shows possession of its key. POP suites only.
    pub fn verify_possession(&self, suite: &Suite) -> Setup<PossessionProof, Verdict> {
        suite.require_possession("VerifyPossession")?;
        Ok(in_suite!(self, suite, |bls| Operation::new(VerifyPossession(bls))))
    }

    /// The sum of each list of signatures.
    pub fn aggregate_signatures(&self, suite: &Suite) -> Setup<Vec<Bytes>, Encoded> {
        Ok(in_suite!(self, suite, |bls| Operation::divisible(AggregateSignatures(bls))))
    }

    /// The sum of each list of public keys. Neither a key nor the sum may be the identity.
    pub fn aggregate_public_keys(&self, suite: &Suite) -> Setup<Vec<Bytes>, Encoded> {
        Ok(in_suite!(self, suite, |bls| Operation::divisible(AggregatePublicKeys(bls))))
    }

    /// The key's signature on each message; a share gives signature shares.
    pub fn sign(&self, key: &Arc<SecretKey>) -> Setup<Bytes, Encoded> {
        fn make<V: Signing>(bls: Bls<V>, key: &Arc<SecretKey>) -> Operation<Bytes, Encoded> {
            Operation::new(Sign(Signer { bls, key: key.clone() }))
        }
        let Purpose::Sign(suite) = key.purpose() else { return Err(wrong_purpose("sign", key)) };
        Ok(self.with_key(suite, |bls| make(bls, key), |bls| make(bls, key)))
    }

    /// The key's secret times each point, which must be in the subgroup and not the identity.
    pub fn blind_sign(&self, key: &Arc<SecretKey>) -> Setup<Bytes, Encoded> {
        fn make<V: Signing>(bls: Bls<V>, key: &Arc<SecretKey>) -> Operation<Bytes, Encoded> {
            Operation::new(BlindSign(Signer { bls, key: key.clone() }))
        }
        let Purpose::BlindSign(suite) = key.purpose() else { return Err(wrong_purpose("blind-sign", key)) };
        Ok(self.with_key(suite, |bls| make(bls, key), |bls| make(bls, key)))
    }

    /// The group's signature from each list of shares. The commitments are validated here, at the
    /// cost of a public key each; their count is the threshold.
    pub fn recover_signatures(&self, suite: &Suite, commitments: &[Bytes]) -> Setup<SignatureShares, Recovery> {
        Ok(in_suite!(self, suite, |bls| {
            let commitments = Commitments::decode(&bls.key_decoder(), commitments)?;
            Operation::divisible(Recover::new(bls, commitments))
        }))
    }

    /// Validates an IBE authority's public parameters, at the cost of a public key for each point.
    /// Only a shared master key has commitments.
    pub fn public_parameters(
        &self,
        master_public_key: &[u8],
        dst: &[u8],
        commitments: &[Bytes],
    ) -> Result<PublicParameters, SetupError> {
        PublicParameters::new(&self.bls12_381, master_public_key, dst, commitments)
    }

    /// Each identity's private key, 48 bytes; a share of the master key gives key shares.
    pub fn extract_keys(&self, key: &Arc<SecretKey>) -> Setup<Bytes, Private> {
        if key.purpose() != Purpose::Ibe {
            return Err(wrong_purpose("ibe", key));
        }
        let bls = Bls { context: self.bls12_381.clone(), suite: ibe::suite(key.dst())? };
        Ok(Operation::new(ExtractKeys(Signer { bls, key: key.clone() })))
    }

    /// Each identity's key from its shares.
    pub fn recover_keys(&self, parameters: &PublicParameters) -> Setup<KeyShares, Recovery> {
        let bls = Bls::<MinSig<_>> { context: self.bls12_381.clone(), suite: parameters.suite().clone() };
        Ok(Operation::divisible(Recover::new(bls, parameters.commitments()?)))
    }

    /// Encrypts each short plaintext to its identity, as drand's timelock encryption does.
    pub fn encrypt(&self, parameters: &PublicParameters) -> Setup<Plaintext, Encoded> {
        Ok(Operation::new(Encrypt { context: self.bls12_381.clone(), parameters: parameters.clone() }))
    }

    /// Undoes [`encrypt`](Self::encrypt).
    pub fn decrypt(&self) -> Operation<Ciphertext, Private> {
        Operation::new(Decrypt(self.bls12_381.clone()))
    }

    /// The suite is a secret key's, and so on BLS12-381.
    fn with_key<T>(
        &self,
        ciphersuite: Ciphersuite,
        min_pk: impl FnOnce(Bls<MinPk<Bls12_381>>) -> T,
        min_sig: impl FnOnce(Bls<MinSig<Bls12_381>>) -> T,
    ) -> T {
        let (context, suite) = (self.bls12_381.clone(), Suite::new(ciphersuite, Encoding::Zcash));
        if ciphersuite.has_keys_in_g1() { min_pk(Bls { context, suite }) } else { min_sig(Bls { context, suite }) }
    }
}

/// A variant whose groups can both be used with secrets.
trait Signing: Variant<Key: ConstantTime, Signature: ConstantTime> {}
impl<V: Variant<Key: ConstantTime, Signature: ConstantTime>> Signing for V {}

fn wrong_purpose(needed: &'static str, key: &SecretKey) -> SetupError {
    SetupError::WrongPurpose { needed, found: key.purpose().name() }
}
