//! Base\[v\]\[w\] with w² = v: Fp12 over Fp2, or Fp6 over Fp.
//!
//! The hot operations work in place: eight elements of Fp12 are 6 KiB, and copies are what costs.

use std::array::from_fn;

use super::cubic::{Base, Cubic, diagonal, shared, times_xi};
use super::modulus::Montgomery;
use super::{Field, InLanes, Linear, reduce};
use crate::lanes::{Lanes, WIDTH, kernel};
use pairingd_curves::curve::Coefficients;
use pairingd_curves::curve::field::{self as canonical, Tower};

/// g + hw.
#[derive(Clone, Copy)]
pub struct Sextic<L: Lanes, T: Tower<Base: InLanes>> {
    g: Cubic<L, T>,
    h: Cubic<L, T>,
}

/// l₀ + l₁w² + l₂w³: the form of a line through points of a multiplicative twist.
pub struct Line<F>(pub [F; 3]);

type Wide<L, T> = <Base<L, T> as Field<L>>::Wide;

impl<L: Lanes, T: Tower<Base: InLanes>> Sextic<L, T> {
    const IS_ROOMY: bool = <T::Base as canonical::Field>::Prime::IS_ROOMY;

    /// Each cyclotomic squaring doubles the bound on the coefficients. After this many in a row,
    /// they must be shrunk.
    const CYCLOTOMIC_RUN: u32 = if Self::IS_ROOMY { 4 } else { 1 };

    pub fn import(values: [&Coefficients<T>; WIDTH]) -> Self {
        let cubic = |first: usize| Cubic(from_fn(|i| Field::import(values.map(|value| &value[first + i]))));
        Self { g: cubic(0), h: cubic(3) }
    }

    pub fn export(&self) -> [Coefficients<T>; WIDTH] {
        let coefficients: [_; 6] = from_fn(|i| [&self.g, &self.h][i / 3].0[i % 3].export());
        from_fn(|lane| from_fn(|i| coefficients[i][lane]))
    }

    pub fn from_line(&Line([l0, l1, l2]): &Line<Base<L, T>>) -> Self {
        let zero = kernel!(Base::<L, T>::zero());
        Self { g: Cubic([l0, l1, zero]), h: Cubic([zero, l2, zero]) }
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

    pub fn mul(mut self, other: &Self) -> Self {
        self.mul_assign(other);
        self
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

    /// Thirteen products, by the method of [`Cubic`] with x = (f₄, f₃, f₂, f₁, f₀, ξf₅), where the
    /// element is Σ fₖwᵏ.
    pub fn mul_line(&mut self, Line([l0, l1, l2]): &Line<Base<L, T>>) {
        let Self { g: Cubic([f0, f2, f4]), h: Cubic([f1, f3, f5]) } = self;
        let (xi_l1, xi_l2, xi_f5) = (&times_xi::<L, T>(l1), &times_xi::<L, T>(l2), &times_xi::<L, T>(f5));
        let minus_l0 = &l0.negated();
        let (p15, p25, p24) = (&shared(l1, f3, xi_f5), &shared(l2, f2, xi_f5), &shared(l1, f2, f0));
        {
            let (d5, d2) = (&diagonal(f5, l0, xi_l1, xi_l2), &diagonal(f2, l0, l1, l2));
            f5.set_sum3(p15, p25, d5);
            f2.set_sum3(p24, p25, d2);
        }
        let (p01, p13, p34) = (&shared(xi_l2, f4, f3), &shared(l0, f3, f1), &shared(l2, f1, f0));
        {
            let (d1, d3) = (&diagonal(f3, minus_l0, xi_l2, l1), &diagonal(f1, l1, l0, l2));
            f1.set_sum4(p01, p13, p15, d1);
            f3.set_sum3(p13, p34, d3);
        }
        let (p04, d0, d4) = (&shared(l0, f4, f0), &diagonal(f4, xi_l1, xi_l2, l0), &diagonal(f0, minus_l0, l1, l2));
        f0.set_sum3(p01, p04, d0);
        f4.set_sum4(p04, p24, p34, d4);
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
    pub fn frobenius(mut self) -> Self {
        let Self { g: Cubic([f0, f2, f4]), h: Cubic([f1, f3, f5]) } = &mut self;
        let (gamma, mut gamma_k) = (Base::<L, T>::constant(&T::GAMMA), kernel!(Base::<L, T>::one()));
        for f in [f0, f1, f2, f3, f4, f5] {
            let coefficient = &*f;
            *f = kernel!(coefficient.conjugate()).mul(&gamma_k);
            gamma_k = gamma_k.mul(&gamma);
        }
        self
    }

    /// A power, above zero and public, of an element of the cyclotomic subgroup.
    pub fn cyclotomic_power(&self, exponent: u128) -> Self {
        let (mut power, mut run) = (*self, 0);
        for bit in (0..exponent.ilog2()).rev() {
            power.cyclotomic_square();
            run += 1;
            if run == Self::CYCLOTOMIC_RUN || bit == 0 {
                power.shrink();
                run = 0;
            }
            if exponent >> bit & 1 == 1 {
                power.mul_assign(self);
                run = 0;
            }
        }
        power
    }

    /// Granger and Scott, "Faster squaring in the cyclotomic subgroup of sixth degree extensions".
    /// Over Base\[s\] with s = w³, the square of A + Bw + Cw² is
    /// (3A² − 2Ā) + (3sC² + 2B̄)w + (3B² − 2C̄)w².
    pub(super) fn cyclotomic_square(&mut self) {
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
