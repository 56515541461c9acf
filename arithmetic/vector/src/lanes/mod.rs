//! Eight signed 64-bit integers side by side: the only layer that knows the instruction set.

#[cfg(feature = "emulation")]
mod emulated;
#[cfg(target_arch = "x86_64")]
mod ifma;
#[cfg(feature = "emulation")]
mod interval;
mod probe;

use std::ops::{BitAnd, BitOr, BitXor, Not, RangeInclusive};

#[cfg(feature = "emulation")]
pub use emulated::{Emulated, count_multiplications, without_assertions};
#[cfg(target_arch = "x86_64")]
pub use ifma::with_ifma;
#[cfg(feature = "emulation")]
pub use interval::{Interval, reached_kernels};
pub use probe::{cpu_has_ifma, multiplications_only};

pub const WIDTH: usize = 8;
/// The multiplier reads this many bits of each operand.
pub const LIMB_BITS: u32 = 52;
pub const LIMB_MAX: i64 = (1 << LIMB_BITS) - 1;

/// No operation may overflow. The emulation asserts that, and the intervals prove it.
pub trait Lanes: Copy + Send + Sync + 'static {
    /// One truth value for each lane.
    type Mask: Copy
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + BitXor<Output = Self::Mask>
        + Not<Output = Self::Mask>;

    /// Whether an operation is one instruction. If not, nothing is gained by inlining.
    const IS_NATIVE: bool = false;

    fn splat(value: i64) -> Self;
    fn load(values: [i64; WIDTH]) -> Self;
    fn store(self) -> [i64; WIDTH];

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn times(self, factor: i64) -> Self;
    /// The remainder of a division by 2^`bits`.
    fn low_bits(self, bits: u32) -> Self;
    /// Its quotient, rounded down.
    fn shift_right(self, bits: u32) -> Self;
    /// `self` plus the low 52 bits of the product of the low 52 bits of `a` and `b`.
    fn madd_lo(self, a: Self, b: Self) -> Self;
    /// `self` plus the high 52 bits of that product.
    fn madd_hi(self, a: Self, b: Self) -> Self;

    /// Index i names lane i of `a`, and index 8 + i that of `b`. The indices are public.
    fn shuffle(a: Self, b: Self, indices: &[i64; WIDTH]) -> Self;
    /// Lane j of row i becomes lane i of row j.
    fn transpose(rows: [Self; WIDTH]) -> [Self; WIDTH];

    fn equals(self, other: Self) -> Self::Mask;
    fn is_negative(self) -> Self::Mask;
    fn select(mask: Self::Mask, if_set: Self, if_clear: Self) -> Self;
    fn mask(flags: [bool; WIDTH]) -> Self::Mask;
    /// For answers only: no arithmetic may depend on it.
    fn reveal(mask: Self::Mask) -> [bool; WIDTH];

    /// Runs `body` as a function of its own, compiled for this instruction set. See [`kernel!`].
    fn outline<R>(body: impl FnOnce() -> R) -> R;

    /// States a bound, which the test backends verify. The intervals then forget all but the
    /// bound, so a loop whose state passes through here is proved for any number of turns.
    #[inline(always)]
    fn bounded(self, _bound: RangeInclusive<i64>) -> Self {
        self
    }

    /// States a bound that intervals cannot derive; its argument must stand beside the call.
    /// The emulation still asserts it.
    #[inline(always)]
    fn assumed(self, bound: RangeInclusive<i64>) -> Self {
        self.bounded(bound)
    }
}

/// Code that can run on any lanes: how the IFMA type is lent without being named.
pub trait LanesUser {
    type Output;
    fn run<L: Lanes>(self) -> Self::Output;
}

/// No other architecture has IFMA.
#[cfg(not(target_arch = "x86_64"))]
pub fn with_ifma<U: LanesUser>(_: U) -> Option<U::Output> {
    None
}

/// A function boundary: `$body` is compiled once for each kind of lane `L`, with its instructions.
///
/// Every operation on lanes must be inside a kernel, and all that lies between the two must be
/// `#[inline(always)]`. Otherwise each instruction becomes a call: `scripts/check-inlining` looks
/// for that. Kernels may call kernels.
macro_rules! kernel {
    ($body:expr) => {
        L::outline(
            #[inline(always)]
            move || $body,
        )
    };
}
pub(super) use kernel;
