//! Base\[v\]\[w\] with w² = v: Fp12 over Fp2, or Fp6 over Fp.
//!
//! The hot operations work in place: eight elements of Fp12 are 6 KiB, and copies are what costs.

use std::array::from_fn;

use super::cubic::{Base, Cubic, times_xi};
use super::modulus::Montgomery;
use super::{Field, InLanes, Linear, reduce};
use crate::additive::{Additive, Module};
use crate::lanes::{Lanes, WIDTH, kernel};
use crate::straus::{Tabulated, pick, split_signs};
use pairingd_curves::curve::Coefficients;
use pairingd_curves::curve::field::{self as canonical, Tower};

/// g + hw.
#[derive(Clone, Copy)]
pub struct Sextic<L: Lanes, T: Tower<Base: InLanes>> {
    pub(super) g: Cubic<L, T>,
    pub(super) h: Cubic<L, T>,
}

type Wide<L, T> = <Base<L, T> as Field<L>>::Wide;

impl<L: Lanes, T: Tower<Base: InLanes>> Sextic<L, T> {
    const IS_ROOMY: bool = <T::Base as canonical::Field>::Prime::IS_ROOMY;

    /// Each cyclotomic squaring doubles the bound on the coefficients. After this many in a row,
    /// they must be shrunk.
    pub(super) const CYCLOTOMIC_RUN: u32 = if Self::IS_ROOMY { 4 } else { 1 };

    pub fn import(values: [&Coefficients<T>; WIDTH]) -> Self {
        let cubic = |first: usize| Cubic(from_fn(|i| Field::import(values.map(|value| &value[first + i]))));
        Self { g: cubic(0), h: cubic(3) }
    }

    pub fn export(&self) -> [Coefficients<T>; WIDTH] {
        let coefficients: [_; 6] = from_fn(|i| [&self.g, &self.h][i / 3].0[i % 3].export());
        from_fn(|lane| from_fn(|i| coefficients[i][lane]))
    }

    /// Karatsuba: g g′ + h h′ v, and (g + h)(g′ + h′) − g g′ − h h′.
    pub fn mul_assign(&mut self, other: &Self) {
        let (mut hh, Self { g, h }) = (self.h, self);
        hh.mul_assign(&other.h);
        for (g, h) in g.0.iter().zip(&mut h.0) {
            kernel!(*h = *g + *h);
        }
        h.mul_assign(&other.g.plus(&other.h));
        g.mul_assign(&other.g);
        for (i, (g, h)) in g.0.iter_mut().zip(&mut h.0).enumerate() {
            let hh = &hh;
            kernel!({
                *h = Self::settled(*h - *g - hh.0[i]);
                *g = Self::settled(*g + hh.times_v(i));
            });
        }
    }

    /// (g + h)(g + hv) − gh − ghv, and 2gh.
    pub fn square(&mut self) {
        let (mut t, Self { g, h }) = (self.g.plus(&self.h), self);
        let ([g0, g1, g2], [h0, h1, h2]) = (&g.0, &h.0);
        t.mul_assign(&Cubic([g0.plus(&times_xi::<L, T>(h2)), g1.plus(h0), g2.plus(h1)]));
        h.mul_assign(g);
        for (i, (g, t)) in g.0.iter_mut().zip(&t.0).enumerate() {
            let gh = &*h;
            kernel!(*g = Self::settled(*t - gh.0[i] - gh.times_v(i)));
        }
        for h in &mut h.0 {
            kernel!(*h = h.times(2));
        }
    }

    /// g − hw, which in the cyclotomic subgroup is the inverse.
    pub fn conjugate(mut self) -> Self {
        self.h.negate();
        self
    }

    /// (g − hw)/(g² − h²v) for each value, with one inversion in all.
    pub fn inverses(values: &[Self]) -> Vec<Self> {
        let denominator = |Self { g, h }: &Self| {
            let (gg, hh) = (&g.mul(g), &h.mul(h));
            Cubic::<L, T>(from_fn(|i| kernel!(gg.0[i] - hh.times_v(i)))).adjugate()
        };
        let (adjugates, mut norms): (Vec<_>, Vec<_>) = values.iter().map(denominator).unzip();
        Field::invert_each(&mut norms);
        let inverse = |(i, Self { g, h }): (usize, &Self)| {
            let k = Cubic(adjugates[i].0.each_ref().map(|coefficient| coefficient.mul(&norms[i])));
            Self { g: g.mul(&k), h: h.mul(&k) }.conjugate()
        };
        values.iter().enumerate().map(inverse).collect()
    }

    /// The p-th power, by (wᵏ)ᵖ = γᵏwᵏ.
    fn pth_power(mut self) -> Self {
        let Self { g: Cubic([f0, f2, f4]), h: Cubic([f1, f3, f5]) } = &mut self;
        let (gamma, mut gamma_k) = (Base::<L, T>::constant(&T::GAMMA), kernel!(Base::<L, T>::one()));
        for f in [f0, f1, f2, f3, f4, f5] {
            let coefficient = &*f;
            *f = kernel!(coefficient.conjugate()).mul(&gamma_k);
            gamma_k = gamma_k.mul(&gamma);
        }
        self
    }

    /// Granger and Scott, "Faster squaring in the cyclotomic subgroup of sixth degree extensions".
    /// Over Base\[s\] with s = w³, the square of A + Bw + Cw² is
    /// (3A² − 2Ā) + (3sC² + 2B̄)w + (3B² − 2C̄)w².
    pub fn cyclotomic_square(&mut self) {
        // (x + ys)² = (x² + ξy²) + ((x + y)² − x² − y²)s.
        let square_of_sum = |x: &Base<L, T>, y: &Base<L, T>| {
            Base::<L, T>::square_of(
                #[inline(always)]
                move || *x + *y,
            )
        };
        let real = |f: &mut Base<L, T>, [xx, yy, _]: [&Wide<L, T>; 3]| {
            kernel!({
                let r = reduce!(Base<L, T>: xx, yy => xx + yy.times_small(T::XI));
                *f = ((r - *f).times(2) + r).carried();
            })
        };
        let imaginary = |f: &mut Base<L, T>, [xx, yy, sum]: [&Wide<L, T>; 3], times_s: bool| {
            kernel!({
                let r = reduce!(Base<L, T>: sum, xx, yy => sum - xx - yy);
                let r = if times_s { r.times_small(T::XI) } else { r };
                *f = ((r + *f).times(2) + r).carried();
            })
        };
        let Self { g: Cubic([f0, f2, f4]), h: Cubic([f1, f3, f5]) } = self;
        {
            let a = [&f0.square_wide(), &f3.square_wide(), &square_of_sum(f0, f3)];
            real(f0, a);
            imaginary(f3, a, false);
        }
        let b = [&f1.square_wide(), &f4.square_wide(), &square_of_sum(f1, f4)];
        let c = [&f2.square_wide(), &f5.square_wide(), &square_of_sum(f2, f5)];
        real(f2, b);
        imaginary(f5, b, false);
        real(f4, c);
        imaginary(f1, c, true);
    }

    /// Makes every coefficient normal.
    fn shrink(&mut self) {
        for coefficient in self.g.0.iter_mut().chain(&mut self.h.0) {
            kernel!(*coefficient = coefficient.shrunk());
        }
    }

    /// A short sum of normal values, made fit to be an operand again. With bits to spare it is.
    #[inline(always)]
    fn settled(sum: Base<L, T>) -> Base<L, T> {
        if Self::IS_ROOMY { sum } else { sum.shrunk() }
    }
}

/// The cyclotomic subgroup, written additively.
impl<L: Lanes, T: Tower<Base: InLanes>> Additive for Sextic<L, T> {
    fn add(&mut self, other: &Self) {
        self.mul_assign(other);
    }

    fn double(&mut self, times: u32) {
        for done in 1..=times {
            self.cyclotomic_square();
            if done % Self::CYCLOTOMIC_RUN == 0 || done == times {
                self.shrink();
            }
        }
    }

    fn negated(self) -> Self {
        self.conjugate()
    }
}

impl<L: Lanes, T: Tower<Base: InLanes>> Module for Sextic<L, T> {
    fn frobenius(&self) -> Self {
        self.pth_power()
    }
}

impl<L: Lanes, T: Tower<Base: InLanes>> Tabulated for Sextic<L, T> {
    fn lookup(powers: &[Self], digits: [i64; WIDTH]) -> Self {
        let coefficient = |i: usize, odd: bool| {
            kernel!({
                let (is_negative, magnitudes) = split_signs::<L>(digits);
                let of_one = if (i, odd) == (0, false) { Base::<L, T>::one() } else { Field::zero() };
                let picked = pick(powers, magnitudes, of_one, |f| if odd { &f.h.0[i] } else { &f.g.0[i] });
                if odd { Field::select(is_negative, -picked, picked) } else { picked }
            })
        };
        let [g, h] = [false, true].map(|odd| Cubic(from_fn(|i| coefficient(i, odd))));
        Self { g, h }
    }
}
