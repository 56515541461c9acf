//! Lanes that hold only the least and the greatest value that they could have.
//!
//! The vector code has no branch on data, and every input passes [`Lanes::bounded`] on its way in.
//! So a run that does not panic shows that no input overflows a limb or breaks a bound.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::{BitAnd, BitOr, BitXor, Not, RangeInclusive};
use std::panic::Location;

use super::{LIMB_BITS, LIMB_MAX, Lanes, WIDTH};

thread_local! {
    static REACHED: RefCell<BTreeSet<(u32, &'static str)>> = const { RefCell::new(BTreeSet::new()) };
}

/// The line and the file of each kernel that this thread has run on intervals.
pub fn reached_kernels() -> BTreeSet<(u32, &'static str)> {
    REACHED.with_borrow(Clone::clone)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval(i64, i64);

/// A mask of which nothing is known.
#[derive(Clone, Copy)]
pub struct Unknown;

impl Interval {
    fn hull(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    fn products(self, other: Self) -> (i128, i128) {
        let (a, b) = (self.low_bits(LIMB_BITS), other.low_bits(LIMB_BITS));
        (i128::from(a.0) * i128::from(b.0), i128::from(a.1) * i128::from(b.1))
    }
}

impl Lanes for Interval {
    type Mask = Unknown;

    fn splat(value: i64) -> Self {
        Self(value, value)
    }

    fn load(values: [i64; WIDTH]) -> Self {
        Self(values.into_iter().fold(i64::MAX, i64::min), values.into_iter().fold(i64::MIN, i64::max))
    }

    /// Small enough to be a limb of any canonical value, and not zero, which would be the identity.
    fn store(self) -> [i64; WIDTH] {
        [1; WIDTH]
    }

    #[inline(never)]
    fn add(self, other: Self) -> Self {
        Self(self.0.strict_add(other.0), self.1.strict_add(other.1))
    }

    #[inline(never)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.strict_sub(other.1), self.1.strict_sub(other.0))
    }

    #[inline(never)]
    fn times(self, factor: i64) -> Self {
        let (a, b) = (self.0.strict_mul(factor), self.1.strict_mul(factor));
        Self(a.min(b), a.max(b))
    }

    #[inline(never)]
    fn low_bits(self, bits: u32) -> Self {
        if self.0 >= 0 && self.1 < 1 << bits { self } else { Self(0, (1 << bits) - 1) }
    }

    #[inline(never)]
    fn shift_right(self, bits: u32) -> Self {
        Self(self.0 >> bits, self.1 >> bits)
    }

    #[inline(never)]
    fn madd_lo(self, a: Self, b: Self) -> Self {
        self.add(Self(0, a.products(b).1.min(LIMB_MAX.into()) as i64))
    }

    #[inline(never)]
    fn madd_hi(self, a: Self, b: Self) -> Self {
        let (least, greatest) = a.products(b);
        self.add(Self((least >> LIMB_BITS) as i64, (greatest >> LIMB_BITS) as i64))
    }

    #[inline(never)]
    fn shuffle(a: Self, b: Self, _: &[i64; WIDTH]) -> Self {
        a.hull(b)
    }

    #[inline(never)]
    fn transpose(rows: [Self; WIDTH]) -> [Self; WIDTH] {
        [rows.into_iter().fold(rows[0], Self::hull); WIDTH]
    }

    fn equals(self, _: Self) -> Unknown {
        Unknown
    }

    fn is_negative(self) -> Unknown {
        Unknown
    }

    #[inline(never)]
    fn select(_: Unknown, if_set: Self, if_clear: Self) -> Self {
        if_set.hull(if_clear)
    }

    fn mask(_: [bool; WIDTH]) -> Unknown {
        Unknown
    }

    fn reveal(_: Unknown) -> [bool; WIDTH] {
        [true; WIDTH]
    }

    #[inline(never)]
    #[track_caller]
    fn outline<R>(body: impl FnOnce() -> R) -> R {
        note_kernel(Location::caller());
        body()
    }

    #[inline(never)]
    fn bounded(self, bound: RangeInclusive<i64>) -> Self {
        assert!(bound.contains(&self.0) && bound.contains(&self.1), "{self:?} leaves {bound:?}");
        self.assumed(bound)
    }

    fn assumed(self, bound: RangeInclusive<i64>) -> Self {
        Self(*bound.start(), *bound.end())
    }
}

#[inline(never)]
fn note_kernel(location: &'static Location) {
    REACHED.with_borrow_mut(|reached| reached.insert((location.line(), location.file())));
}

impl BitAnd for Unknown {
    type Output = Self;

    fn bitand(self, _: Self) -> Self {
        self
    }
}

impl BitOr for Unknown {
    type Output = Self;

    fn bitor(self, _: Self) -> Self {
        self
    }
}

impl BitXor for Unknown {
    type Output = Self;

    fn bitxor(self, _: Self) -> Self {
        self
    }
}

impl Not for Unknown {
    type Output = Self;

    fn not(self) -> Self {
        self
    }
}
