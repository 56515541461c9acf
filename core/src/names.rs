//! The groups and the hashes to them, as a caller names them.

use std::fmt;

/// One of a pairing's three groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// The points that are a pairing's first argument.
    G1,
    /// The points that are its second.
    G2,
    /// Its values. Their sum is their product in the field, and a multiple is a power.
    Gt,
}

impl fmt::Display for Group {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::G1 => "G1",
            Self::G2 => "G2",
            Self::Gt => "GT",
        })
    }
}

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
}
