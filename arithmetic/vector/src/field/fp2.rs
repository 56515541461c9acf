//! Fp2 = Fp\[u\], with u² = β a small constant.

use std::array::from_fn;
use std::ops::{Add, Neg, Sub};

use super::limbs::{Digits, Fp, Wide};
use super::{Field, Half, InLanes, Linear, Shuffle};
use crate::lanes::{Lanes, WIDTH, kernel};
use pairingd_curves::curve::field::{self as canonical, Element, Quadratic};

/// a₀ + a₁u.
#[derive(Clone, Copy)]
pub struct Fp2<L: Lanes, P: Quadratic>(pub Fp<L, P>, pub Fp<L, P>);

impl<P: Quadratic> InLanes for canonical::Fp2<P> {
    type Vector<L: Lanes> = Fp2<L, P>;
}

impl<L: Lanes, P: Quadratic> Fp2<L, P> {
    /// a₀² − βa₁², the product with the conjugate.
    pub fn norm(&self) -> Fp<L, P> {
        kernel!((self.0.square() - self.1.square().times(P::NON_RESIDUE)).shrunk())
    }
}

impl<L: Lanes, P: Quadratic> Field<L> for Fp2<L, P> {
    type Element = canonical::Fp2<P>;
    type Wide = (Wide<L, P>, Wide<L, P>);
    /// Its operands in the three products of [`Self::product_of`].
    type Factor = [Digits<L, P>; 3];
    const ROWS: usize = 2 * Fp::<L, P>::ROWS;

    #[inline(always)]
    fn zero() -> Self {
        Self(Fp::zero(), Fp::zero())
    }

    #[inline(always)]
    fn one() -> Self {
        Self(Fp::one(), Fp::zero())
    }

    #[inline(always)]
    fn times_small(self, [c0, c1]: [i64; 2]) -> Self {
        Self(self.0.times(c0) + self.1.times(c1 * P::NON_RESIDUE), self.0.times(c1) + self.1.times(c0))
    }

    #[inline(always)]
    fn conjugate(self) -> Self {
        Self(self.0, -self.1)
    }

    #[inline(always)]
    fn select(mask: L::Mask, if_set: Self, if_clear: Self) -> Self {
        Self(Fp::select(mask, if_set.0, if_clear.0), Fp::select(mask, if_set.1, if_clear.1))
    }

    #[inline(always)]
    fn shuffle(a: Self, b: Self, indices: &[i64; WIDTH]) -> Self {
        Self(Fp::shuffle(a.0, b.0, indices), Fp::shuffle(a.1, b.1, indices))
    }

    #[inline(always)]
    fn half(product: &Self::Wide, half: Half) -> Self {
        Self(Fp::half(&product.0, half), Fp::half(&product.1, half))
    }

    #[inline(always)]
    fn divided_by_r(self) -> Self {
        let (a0, a1) = Wide::from(self.0).reduce_both(Wide::from(self.1));
        Self(a0, a1)
    }

    #[inline(always)]
    fn carried(self) -> Self {
        Self(self.0.carried(), self.1.carried())
    }

    #[inline(always)]
    fn normal(self) -> Self {
        Self(self.0.normal(), self.1.normal())
    }

    #[inline(always)]
    fn shrunk(self) -> Self {
        Self(self.0.shrunk(), self.1.shrunk())
    }

    /// With k = a₀(b₀ + b₁), the product is k + b₁(βa₁ − a₀) and k + b₀(a₁ − a₀). That is
    /// Karatsuba's count, with no subtraction of wide values.
    #[inline(always)]
    fn product_of(a: impl Fn() -> Self + Copy, b: impl Fn() -> Self + Copy) -> Self::Wide {
        let k = &kernel!({
            let (a, b) = (a(), b());
            a.0.digits().mul(&(b.0 + b.1).digits())
        });
        (
            kernel!({
                let (a, b) = (a(), b());
                b.1.digits().mul_add(&(a.1.times(P::NON_RESIDUE) - a.0).digits(), k)
            }),
            kernel!({
                let (a, b) = (a(), b());
                b.0.digits().mul_add(&(a.1 - a.0).digits(), k)
            }),
        )
    }

    /// a₀² + βa₁², which factors if β = −1, and 2a₀a₁.
    #[inline(always)]
    fn square_of(a: impl Fn() -> Self + Copy) -> Self::Wide {
        (
            kernel!({
                let Self(a0, a1) = a();
                if const { P::NON_RESIDUE == -1 } {
                    (a0 + a1).digits().mul(&(a0 - a1).digits())
                } else {
                    a1.digits().mul_add(&a1.times(P::NON_RESIDUE).digits(), &a0.square_wide())
                }
            }),
            kernel!({
                let Self(a0, a1) = a();
                a0.times(2).digits().mul(&a1.digits())
            }),
        )
    }

    #[inline(always)]
    fn scale_wide(&self, factor: &Fp<L, P>) -> Self::Wide {
        (self.0.mul_wide(factor), self.1.mul_wide(factor))
    }

    #[inline(always)]
    fn left_factor(&self) -> Self::Factor {
        let Self(a0, a1) = self;
        kernel!([a0.digits(), (a1.times(P::NON_RESIDUE) - *a0).digits(), (*a1 - *a0).digits()])
    }

    #[inline(always)]
    fn right_factor(&self) -> Self::Factor {
        let Self(b0, b1) = self;
        kernel!([(*b0 + *b1).digits(), b1.digits(), b0.digits()])
    }

    #[inline(always)]
    fn sum_of_products(terms: &[[Shuffle<Self::Factor>; 2]]) -> Self::Wide {
        let k = Some(&Digits::add_products(None, terms, 0));
        (Digits::add_products(k, terms, 1), Digits::add_products(k, terms, 2))
    }

    fn inverse_of_nonzero(&self) -> Self {
        kernel!(self.conjugate()).scale(&self.norm().inverse_of_nonzero())
    }

    fn is_zero(&self) -> L::Mask {
        self.0.is_zero() & self.1.is_zero()
    }

    fn is_odd(&self) -> L::Mask {
        self.0.is_odd() | (self.0.is_zero() & self.1.is_odd())
    }

    fn import(elements: [&canonical::Fp2<P>; WIDTH]) -> Self {
        let coefficient = |i: usize| Fp::from_words(elements.map(|element| &element.0[i]));
        Self(coefficient(0), coefficient(1))
    }

    fn export(&self) -> [canonical::Fp2<P>; WIDTH] {
        let (a0, a1) = (self.0.to_words(), self.1.to_words());
        from_fn(|lane| Element([a0[lane], a1[lane]]))
    }

    fn scatter(&self, table: &mut [L], starts: &[usize; WIDTH]) {
        self.0.scatter(table, starts);
        self.1.scatter(&mut table[Self::ROWS / 2..], starts);
    }

    fn gather(&mut self, table: &[L], starts: &[usize; WIDTH]) {
        self.0.gather(table, starts);
        self.1.gather(&table[Self::ROWS / 2..], starts);
    }
}

impl<L: Lanes, P: Quadratic> Add for Fp2<L, P> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl<L: Lanes, P: Quadratic> Sub for Fp2<L, P> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl<L: Lanes, P: Quadratic> Neg for Fp2<L, P> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl<L: Lanes, P: Quadratic> Linear for Fp2<L, P> {
    #[inline(always)]
    fn times(self, factor: i64) -> Self {
        Self(self.0.times(factor), self.1.times(factor))
    }
}
