//! RFC 9380's `hash_to_curve`, for callers' messages.

use std::time::Duration;

use bytes::Bytes;

use super::{Encoded, Points};
use crate::encoding::Encoding;
use crate::scheme::Scheme;
use crate::scheme::hash::{self, HashFunction, Tag};
use pairingd_curves::curve::{Hashable, PairingCurve};

/// A random-oracle suite of RFC 9380, with `expand_message_xmd`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HashSuite {
    /// SHA-256 and the simplified SWU map: the RFC's own suites for G1 and G2 of BLS12-381.
    Sha256Sswu,
    /// SHA-256 and the Shallue-van de Woestijne map, for G1 and G2 of BN254, as in gnark-crypto.
    Sha256Svdw,
    /// Keccak-256 and the same map, for G1 of BN254, as in drand's evmnet.
    Keccak256Svdw,
}

impl HashSuite {
    /// As it appears in a suite's identifier, such as `XMD:SHA-256_SSWU`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sha256Sswu => "XMD:SHA-256_SSWU",
            Self::Sha256Svdw => "XMD:SHA-256_SVDW",
            Self::Keccak256Svdw => "XMD:KECCAK-256_SVDW",
        }
    }

    pub(crate) fn tag(self, dst: &[u8]) -> Tag {
        match self {
            Self::Sha256Sswu | Self::Sha256Svdw => Tag::new(dst),
            Self::Keccak256Svdw => Tag::with_function(HashFunction::Keccak256, dst),
        }
    }
}

pub struct HashToCurve<C: PairingCurve, G: Hashable> {
    pub group: Points<C, G>,
    pub encoding: Encoding,
    pub tag: Tag,
}

impl<C: PairingCurve, G: Hashable> Scheme for HashToCurve<C, G> {
    type Item = Bytes;
    type Answer = Encoded;

    fn cost(&self, message: &Bytes) -> Duration {
        hash::cost(self.group.engine(), message.len())
    }

    fn answer(&self, items: &[&Bytes]) -> Vec<Encoded> {
        let messages: Vec<_> = items.iter().map(|message| [&[], &message[..]]).collect();
        let points = hash::to_group(self.group.engine(), &self.tag, &messages);
        points.iter().map(|point| Ok(self.encoding.write(point))).collect()
    }
}
