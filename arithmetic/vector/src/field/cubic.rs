//! Base\[v\] with v³ = ξ: Fp6 over Fp2, or Fp3 over Fp.
//!
//! A product is H x, for a symmetric (Hankel) matrix H of one factor's coefficients. With the
//! shared products Pᵢⱼ = Hᵢⱼ(xᵢ + xⱼ), row i is Σⱼ Pᵢⱼ + (Hᵢᵢ − Σⱼ Hᵢⱼ)xᵢ, over j ≠ i. That has
//! Karatsuba's count, and each row is a plain sum of products, reduced once and stored in place.

use super::{Field, InLanes, Vector, product};
use crate::lanes::{Lanes, kernel};
use pairingd_curves::curve::field::Tower;

pub type Base<L, T> = Vector<L, <T as Tower>::Base>;

/// The coefficients of 1, v and v².
#[derive(Clone, Copy)]
pub struct Cubic<L: Lanes, T: Tower<Base: InLanes>>(pub [Base<L, T>; 3]);

impl<L: Lanes, T: Tower<Base: InLanes>> Cubic<L, T> {
    /// Six products, with x = (c₂, c₁, c₀).
    pub fn mul_assign(&mut self, Self([a0, a1, a2]): &Self) {
        let [c0, c1, c2] = &mut self.0;
        let (xi_a1, xi_a2) = (&times_xi::<L, T>(a1), &times_xi::<L, T>(a2));
        let (p01, p02, p12) = (&shared(xi_a2, c2, c1), &shared(a0, c2, c0), &shared(a1, c1, c0));
        let d1 = &diagonal(c1, a0, xi_a2, a1);
        c1.set_sum3(p01, p12, d1);
        let (d0, d2) = (&diagonal(c2, xi_a1, xi_a2, a0), &diagonal(c0, a2, a0, a1));
        c0.set_sum3(p01, p02, d0);
        c2.set_sum3(p02, p12, d2);
    }

    pub fn mul(mut self, other: &Self) -> Self {
        self.mul_assign(other);
        self
    }

    #[inline(always)]
    pub fn plus(&self, Self([b0, b1, b2]): &Self) -> Self {
        let [a0, a1, a2] = &self.0;
        Self([a0.plus(b0), a1.plus(b1), a2.plus(b2)])
    }

    pub fn negate(&mut self) {
        self.0.iter_mut().for_each(|coefficient| *coefficient = coefficient.negated());
    }

    /// Coefficient `i` of v times the element. For use inside a kernel.
    #[inline(always)]
    pub fn times_v(&self, i: usize) -> Base<L, T> {
        if i == 0 { self.0[2].times_small(T::XI) } else { self.0[i - 1] }
    }

    /// The product of the element's two conjugates, and its norm. The inverse is the one over the other.
    pub fn adjugate(&self) -> (Self, Base<L, T>) {
        let [a, b, c] = &self.0;
        kernel!({
            let x = a.square() - b.mul(c).times_small(T::XI);
            let y = c.square().times_small(T::XI) - a.mul(b);
            let z = b.square() - a.mul(c);
            (Self([x, y, z]), a.mul(&x) + (c.mul(&y) + b.mul(&z)).times_small(T::XI))
        })
    }
}

#[inline(always)]
pub fn times_xi<L: Lanes, T: Tower<Base: InLanes>>(a: &Base<L, T>) -> Base<L, T> {
    kernel!(a.times_small(T::XI))
}

/// h (x + y).
#[inline(always)]
pub fn shared<L: Lanes, F: Field<L>>(h: &F, x: &F, y: &F) -> F::Wide {
    product!(F: *h, *x + *y)
}

/// x (a − b − c).
#[inline(always)]
pub fn diagonal<L: Lanes, F: Field<L>>(x: &F, a: &F, b: &F, c: &F) -> F::Wide {
    product!(F: *x, *a - *b - *c)
}
