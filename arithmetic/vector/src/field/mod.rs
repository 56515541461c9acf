//! Fp, Fp2, and the cubic and sextic extensions of either.
//!
//! A multiplication is a sequence of small kernels: unreduced products first, then one reduction
//! for each sum of them. Larger kernels run out of registers.

mod cubic;
mod fp;
mod fp2;
mod limbs;
mod modulus;
mod power;
mod roots;
mod sextic;
mod sparse;
mod spread;

use std::ops::{Add, Neg, Sub};

pub use limbs::Fp;
pub use roots::{Root, Roots};
pub use sextic::Sextic;
pub use sparse::Line;
pub use spread::{Gammas, Spread};

use super::lanes::{Lanes, WIDTH, kernel};
use pairingd_curves::curve::field as canonical;
use pairingd_curves::secret::wipe;

/// A canonical field, and the type that holds eight of its elements.
pub trait InLanes: canonical::Field {
    type Vector<L: Lanes>: Roots<L, Element = Self>;
}

pub type Vector<L, E> = <E as InLanes>::Vector<L>;
/// The prime field under `E`.
pub type Subfield<L, E> = Fp<L, <E as canonical::Field>::Prime>;

/// Operations that act on each limb alone. They are for use inside a kernel, and make values grow.
pub trait Linear: Copy + Add<Output = Self> + Sub<Output = Self> + Neg<Output = Self> {
    fn times(self, factor: i64) -> Self;
}

/// The arguments of [`Field::shuffle`].
pub type Shuffle<'a, F> = (&'a F, &'a F, &'a [i64; WIDTH]);

#[derive(Clone, Copy)]
pub enum Half {
    Low,
    High,
}

/// The unreduced product in `$field` of two linear expressions, which are evaluated inside its
/// kernels and so never stored.
macro_rules! product {
    ($field:ty: $a:expr, $b:expr) => {
        <$field>::product_of(
            #[inline(always)]
            move || $a,
            #[inline(always)]
            move || $b,
        )
    };
}
pub(super) use product;

/// The reduction of a linear expression in the named products, not yet carried. The high halves
/// are read only once the low ones are divided, so nothing is spilled.
macro_rules! reduce {
    ($field:ty: $($product:ident),* => $sum:expr) => {{
        use $crate::field::Half;
        let low = { $(let $product = <$field>::half($product, Half::Low);)* $sum }.divided_by_r();
        low + { $(let $product = <$field>::half($product, Half::High);)* $sum }
    }};
}
pub(super) use reduce;

/// Eight elements of Fp or of Fp2.
///
/// A value is *normal* when it lies between −p and 2p and its limbs have about 52 bits. Every
/// reduced product is normal, so bounds never build up from one formula to the next.
pub trait Field<L: Lanes>: Linear {
    type Element: canonical::Field;
    /// An unreduced product.
    type Wide: Copy;
    /// A value that has been made ready once, for one side of several products.
    type Factor: Copy;
    /// The vectors that one element takes in a table, where its limbs lie side by side.
    const ROWS: usize;

    // For use inside a kernel.

    fn zero() -> Self;
    fn one() -> Self;
    /// Times c₀ + c₁u, for small constants. In Fp, c₁ is zero.
    fn times_small(self, factor: [i64; 2]) -> Self;
    /// The p-th power.
    fn conjugate(self) -> Self;
    fn select(mask: L::Mask, if_set: Self, if_clear: Self) -> Self;
    /// See [`Lanes::shuffle`].
    fn shuffle(a: Self, b: Self, indices: &[i64; WIDTH]) -> Self;
    fn half(product: &Self::Wide, half: Half) -> Self;
    fn divided_by_r(self) -> Self;
    /// The same value, with limbs of about 52 bits.
    fn carried(self) -> Self;
    /// Carries a value that lies between −p and 2p.
    fn normal(self) -> Self;
    /// A normal value for the same element, from one of at most 2¹⁰ p.
    fn shrunk(self) -> Self;

    // For use anywhere.

    /// See [`product!`].
    fn product_of(a: impl Fn() -> Self + Copy, b: impl Fn() -> Self + Copy) -> Self::Wide;
    fn square_of(a: impl Fn() -> Self + Copy) -> Self::Wide;
    fn scale_wide(&self, factor: &Subfield<L, Self::Element>) -> Self::Wide;
    fn left_factor(&self) -> Self::Factor;
    fn right_factor(&self) -> Self::Factor;
    /// Each term is a shuffle of left factors times a shuffle of right ones.
    fn sum_of_products(terms: &[[Shuffle<Self::Factor>; 2]]) -> Self::Wide;
    /// A zero in one lane makes all of them zero. [`Self::invert_each`] keeps them apart.
    fn inverse_of_nonzero(&self) -> Self;
    fn is_zero(&self) -> L::Mask;
    /// RFC 9380's `sgn0`.
    fn is_odd(&self) -> L::Mask;
    fn import(elements: [&Self::Element; WIDTH]) -> Self;
    fn export(&self) -> [Self::Element; WIDTH];

    /// Writes each lane of a normal value into the table, from that lane's start on.
    fn scatter(&self, table: &mut [L], starts: &[usize; WIDTH]);
    /// Reads what [`Self::scatter`] wrote.
    fn gather(&mut self, table: &[L], starts: &[usize; WIDTH]);

    fn constant(element: &Self::Element) -> Self {
        Self::import([element; WIDTH])
    }

    #[inline(always)]
    fn mul_wide(&self, other: &Self) -> Self::Wide {
        product!(Self: *self, *other)
    }

    #[inline(always)]
    fn square_wide(&self) -> Self::Wide {
        Self::square_of(
            #[inline(always)]
            move || *self,
        )
    }

    #[inline(always)]
    fn reduced(a: &Self::Wide) -> Self {
        kernel!(reduce!(Self: a => a).normal())
    }

    #[inline(always)]
    fn set(&mut self, a: &Self::Wide) {
        kernel!(*self = reduce!(Self: a => a).normal())
    }

    #[inline(always)]
    fn set_sum(&mut self, a: &Self::Wide, b: &Self::Wide) {
        kernel!(*self = reduce!(Self: a, b => a + b).normal())
    }

    #[inline(always)]
    fn set_sum3(&mut self, a: &Self::Wide, b: &Self::Wide, c: &Self::Wide) {
        kernel!(*self = reduce!(Self: a, b, c => a + b + c).normal())
    }

    #[inline(always)]
    fn set_sum4(&mut self, a: &Self::Wide, b: &Self::Wide, c: &Self::Wide, d: &Self::Wide) {
        kernel!(*self = reduce!(Self: a, b, c, d => a + b + c + d).normal())
    }

    #[inline(always)]
    fn set_difference(&mut self, a: &Self::Wide, b: &Self::Wide) {
        kernel!(*self = reduce!(Self: a, b => a - b).normal())
    }

    #[inline(always)]
    fn mul(&self, other: &Self) -> Self {
        Self::reduced(&self.mul_wide(other))
    }

    #[inline(always)]
    fn square(&self) -> Self {
        Self::reduced(&self.square_wide())
    }

    #[inline(always)]
    fn scale(&self, factor: &Subfield<L, Self::Element>) -> Self {
        Self::reduced(&self.scale_wide(factor))
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        kernel!(*self + *other)
    }

    #[inline(always)]
    fn shuffled_with(&self, other: &Self, indices: &[i64; WIDTH]) -> Self {
        kernel!(Self::shuffle(*self, *other, indices))
    }

    /// The product of two shuffles.
    #[inline(always)]
    fn shuffled_product(left: Shuffle<Self>, right: Shuffle<Self>) -> Self::Wide {
        let (left, right) = (&left, &right);
        product!(Self: Self::shuffle(*left.0, *left.1, left.2), Self::shuffle(*right.0, *right.1, right.2))
    }

    /// The value of one lane in all of them.
    #[inline(always)]
    fn broadcast(&self, lane: usize) -> Self {
        self.shuffled_with(self, &[lane as i64; WIDTH])
    }

    #[inline(always)]
    fn replaced_where(&self, mask: L::Mask, replacement: &Self) -> Self {
        kernel!(Self::select(mask, *replacement, *self))
    }

    #[inline(always)]
    fn negated(&self) -> Self {
        kernel!(-*self)
    }

    #[inline(always)]
    fn equals(&self, other: &Self) -> L::Mask {
        kernel!((*self - *other).is_zero())
    }

    /// Replaces each value by its inverse, and zero by zero, with one inversion in all
    /// (Montgomery's trick).
    fn invert_each(values: &mut [Self]) {
        let (zero, one) = &kernel!((Self::zero(), Self::one()));
        let (mut product, mut before) = (*one, Vec::with_capacity(values.len()));
        for value in values.iter_mut() {
            let is_zero = value.is_zero();
            *value = value.replaced_where(is_zero, one);
            before.push((product, is_zero));
            product = product.mul(value);
        }
        let mut inverse = product.inverse_of_nonzero();
        for (value, (product, is_zero)) in values.iter_mut().zip(&before).rev() {
            (*value, inverse) = (inverse.mul(product).replaced_where(*is_zero, zero), inverse.mul(value));
        }
        wipe(before);
    }
}
