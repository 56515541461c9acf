//! Why bytes are not an acceptable point.

use super::hint::Hint;
use crate::answer::{ItemError, Reason};
use pairingd_curves::curve::Group;
use pairingd_curves::engine::NotMember;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointError {
    pub fault: Fault,
    pub hint: Option<Hint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("it has {found} bytes, where a point has {compressed} compressed or {} uncompressed", 2 * compressed)]
    Length { found: usize, compressed: usize },
    #[error("the compression flag (0x80 in the first byte) is {}, which does not fit a length of {length} bytes", if *set { "set" } else { "clear" })]
    CompressionFlag { set: bool, length: usize },
    #[error("the infinity flag (0x40 in the first byte) is set, but the rest is not all zero")]
    InfinityWithOtherBits,
    #[error("the sign flag (0x20 in the first byte) is set on an uncompressed point")]
    SignOfUncompressed,
    #[error("a coordinate is not below the field's modulus")]
    CoordinateTooLarge,
    #[error("it is not on the curve")]
    NotOnCurve,
    #[error("it is on the curve, but not in the prime-order subgroup")]
    NotInSubgroup,
}

impl PointError {
    /// The error of an item whose `field` was to hold a point of `G`.
    pub fn at<G: Group>(self, field: String) -> ItemError {
        let reason = match self.fault {
            Fault::Length { .. } => Reason::BadLength,
            Fault::CompressionFlag { .. }
            | Fault::InfinityWithOtherBits
            | Fault::SignOfUncompressed
            | Fault::CoordinateTooLarge => Reason::BadEncoding,
            Fault::NotOnCurve => Reason::NotOnCurve,
            Fault::NotInSubgroup => Reason::NotInSubgroup,
        };
        let hint = self.hint.map(|hint| format!("; {hint}")).unwrap_or_default();
        let message = format!("not a {} G{} point: {}{hint}", G::CURVE.name(), G::NUMBER, self.fault);
        ItemError { reason, field, message }
    }
}

impl From<Fault> for PointError {
    fn from(fault: Fault) -> Self {
        Self { fault, hint: None }
    }
}

impl From<NotMember> for Fault {
    fn from(reason: NotMember) -> Self {
        match reason {
            NotMember::NotOnCurve => Self::NotOnCurve,
            NotMember::NotInSubgroup => Self::NotInSubgroup,
        }
    }
}
