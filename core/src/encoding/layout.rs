//! Where each encoding puts coefficients and flags. docs/encodings.md has the same tables in words.

use super::Encoding;
use pairingd_curves::curve::field::Field;
use pairingd_curves::curve::{Curve, PairingCurve};

/// A point is x, then y unless it is compressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pub order: Order,
    /// The zero bytes before each coefficient.
    pub padding: usize,
    pub flags: &'static Flags,
}

/// The order of the bytes of an element of an extension field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    /// Of each coefficient. Flags are in a point's last byte if so, and otherwise in its first.
    pub little_endian: bool,
    /// Whether the constant coefficient comes first, at every level of the tower.
    pub lowest_first: bool,
}

/// The use of the bits that the modulus leaves free.
#[derive(PartialEq, Eq)]
pub struct Flags {
    pub mask: u8,
    pub compressed: Option<Marks>,
    pub uncompressed: Marks,
    /// Whether the sign bit means that y is odd, rather than larger than −y.
    pub sign_is_parity: bool,
}

/// The values of the flags in one form of a point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Marks {
    pub point: u8,
    /// The bit that joins `point` to give the sign of y, or zero if the form has none.
    pub sign: u8,
    /// Every other bit of the identity is zero.
    pub identity: u8,
}

const UNMARKED: Marks = Marks { point: 0, sign: 0, identity: 0 };

const NO_FLAGS: Flags = Flags { mask: 0, compressed: None, uncompressed: UNMARKED, sign_is_parity: false };

const ZCASH: Flags = Flags {
    mask: 0xe0,
    compressed: Some(Marks { point: 0x80, sign: 0x20, identity: 0xc0 }),
    uncompressed: Marks { identity: 0x40, ..UNMARKED },
    sign_is_parity: false,
};

/// BN254's modulus leaves only two bits free.
const GNARK_BN254: Flags = Flags {
    mask: 0xc0,
    compressed: Some(Marks { point: 0x80, sign: 0x40, identity: 0x40 }),
    uncompressed: UNMARKED,
    sign_is_parity: false,
};

const ARKWORKS: Flags = {
    let marks = Marks { point: 0, sign: 0x80, identity: 0x40 };
    Flags { mask: 0xc0, compressed: Some(marks), uncompressed: marks, sign_is_parity: false }
};

const MCL: Flags = Flags {
    mask: 0x80,
    compressed: Some(Marks { sign: 0x80, ..UNMARKED }),
    uncompressed: UNMARKED,
    sign_is_parity: true,
};

impl Layout {
    /// It has a meaning only where the encoding exists on the curve.
    pub fn of(encoding: Encoding, curve: Curve) -> Self {
        let (order, padding, flags) = match (encoding, curve) {
            (Encoding::Evm, Curve::Bls12_381 | Curve::Bls12_377) => {
                (Order { little_endian: false, lowest_first: true }, 16, &NO_FLAGS)
            }
            (Encoding::Evm, _) => (Order::BIG, 0, &NO_FLAGS),
            (Encoding::Gnark, Curve::Bn254) => (Order::BIG, 0, &GNARK_BN254),
            // ark-bls12-381 replaces arkworks' usual layout with the curve's standard one.
            (Encoding::Zcash | Encoding::Gnark, _) | (Encoding::Arkworks, Curve::Bls12_381) => (Order::BIG, 0, &ZCASH),
            (Encoding::Arkworks, _) => (Order::LITTLE, 0, &ARKWORKS),
            (Encoding::Mcl, _) => (Order::LITTLE, 0, &MCL),
        };
        Self { order, padding, flags }
    }

    /// GT has no padding and no flags, and the same order on every curve.
    pub fn order_of_gt(encoding: Encoding) -> Order {
        match encoding {
            Encoding::Zcash | Encoding::Evm | Encoding::Gnark => Order::BIG,
            Encoding::Arkworks | Encoding::Mcl => Order::LITTLE,
        }
    }

    /// The bytes of one coordinate, which are those of a compressed point.
    pub fn coordinate_bytes(self, size: Size) -> usize {
        size.degree * (self.padding + size.coefficient)
    }

    pub fn flag_position(self, length: usize) -> usize {
        if self.order.little_endian { length - 1 } else { 0 }
    }
}

impl Order {
    /// The order of [`Field::from_be_bytes`].
    pub const BIG: Self = Self { little_endian: false, lowest_first: false };
    pub const LITTLE: Self = Self { little_endian: true, lowest_first: true };

    /// Turns whole elements from this order to [`Self::BIG`], or back.
    pub fn rearrange(self, elements: &mut [u8], size: Size) {
        if self.lowest_first {
            elements.chunks_mut(size.bytes()).for_each(<[u8]>::reverse);
        }
        if self.lowest_first != self.little_endian {
            elements.chunks_mut(size.coefficient).for_each(<[u8]>::reverse);
        }
    }
}

impl Marks {
    pub fn allow(self, flags: u8) -> bool {
        (flags & !self.sign == self.point) | (flags == self.identity)
    }
}

/// All that a layout needs to know of a field, so that little code is generic.
#[derive(Clone, Copy)]
pub struct Size {
    /// The bytes of an element of Fp.
    pub coefficient: usize,
    pub degree: usize,
}

impl Size {
    pub fn of<F: Field>() -> Self {
        Self { coefficient: F::COEFFICIENT_BYTES, degree: F::DEGREE }
    }

    pub fn of_gt<C: PairingCurve>() -> Self {
        Self { coefficient: C::Base::COEFFICIENT_BYTES, degree: 6 * C::Base::DEGREE }
    }

    pub fn bytes(self) -> usize {
        self.degree * self.coefficient
    }
}
