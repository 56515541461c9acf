//! Bytes to coordinates and back. Parsing happens here, above the engines, so that they all
//! refuse the same inputs for the same reasons.

mod error;
mod hint;
mod zcash;

pub use error::{Fault, PointError};
pub use hint::Suspicions;

use pairingd_curves::curve::field::Field;
use pairingd_curves::curve::{Affine, Coordinates, Group, Gt, PairingCurve};

/// A layout of group elements in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// The BLS12-381 standard, as in blst and the IETF drafts. Points are read compressed or not,
    /// and written compressed.
    Zcash,
}

/// A point as it was written, not yet checked against the curve.
pub enum Parsed<G: Group> {
    Identity,
    Point(Coordinates<G>),
}

impl Encoding {
    pub(crate) fn parse<G: Group>(self, bytes: &[u8]) -> Result<Parsed<G>, Fault> {
        match self {
            Self::Zcash => zcash::parse(bytes),
        }
    }

    /// Constant time, since the point may be a private key.
    pub(crate) fn write<G: Group>(self, point: &Affine<G>) -> Vec<u8> {
        match self {
            Self::Zcash => zcash::compress(point),
        }
    }

    /// gnark's layout, which is also drand's: big-endian, and the highest coefficient first at
    /// every level of the tower.
    pub(crate) fn write_gt<C: PairingCurve>(self, value: &Gt<C>) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(6 * C::Base::BYTES);
        value.0.iter().rev().for_each(|coefficient| coefficient.write_be_bytes(&mut bytes));
        bytes
    }

    /// What the sender of bytes that are no point may have meant.
    pub(crate) fn suspicions<G: Group>(self, bytes: &[u8]) -> Suspicions<G> {
        match self {
            Self::Zcash => hint::instead_of_zcash(bytes),
        }
    }
}
