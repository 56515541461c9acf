//! One element Σ fₖwᵏ of the tower, with fₖ in lane k: for work too small to fill the lanes with
//! eight elements. The last two lanes compute something harmless.

use std::array::from_fn;

use pairingd_curves::curve::field::{Field as _, Tower};
use pairingd_curves::curve::{Coefficients, PairingCurve};

use super::cubic::{Base, times_xi};
use super::{Field, Half, InLanes, Line, Linear, Sextic};
use crate::additive::{Additive, Module};
use crate::lanes::{Lanes, WIDTH, kernel};

#[derive(Clone, Copy)]
pub struct Spread<'a, L: Lanes, T: Tower<Base: InLanes>> {
    f: Base<L, T>,
    gammas: &'a Gammas<L, T>,
}

/// γᵏ in lane k, for the Frobenius map.
pub struct Gammas<L: Lanes, T: Tower<Base: InLanes>>(Base<L, T>);

/// Row t picks the coefficients of wᵗf from f and ξf.
const SHIFTS: [[i64; WIDTH]; 6] = [
    [0, 1, 2, 3, 4, 5, 0, 0],
    [13, 0, 1, 2, 3, 4, 0, 0],
    [12, 13, 0, 1, 2, 3, 0, 0],
    [11, 12, 13, 0, 1, 2, 0, 0],
    [10, 11, 12, 13, 0, 1, 0, 0],
    [9, 10, 11, 12, 13, 0, 0, 0],
];

/// The four terms of each coefficient of f²: one factor from f and 2f, the other from f and ξf.
const SQUARE: [[[i64; WIDTH]; 2]; 4] = [
    [[0, 9, 1, 10, 2, 11, 0, 0], [0, 0, 1, 1, 2, 2, 0, 0]],
    [[9, 10, 10, 11, 11, 12, 0, 0], [13, 13, 0, 0, 1, 1, 0, 0]],
    [[10, 3, 11, 4, 12, 5, 0, 0], [12, 12, 13, 13, 0, 0, 0, 0]],
    [[3, 4, 4, 5, 5, 0, 0, 0], [11, 11, 12, 12, 13, 5, 0, 0]],
];

/// Takes the odd lanes from the second vector.
const ALTERNATE: [i64; WIDTH] = [0, 9, 2, 11, 4, 13, 6, 15];

impl<L: Lanes, T: Tower<Base: InLanes>> Gammas<L, T> {
    pub fn new() -> Self {
        let (mut powers, mut square) = (kernel!(Base::<L, T>::one()), Base::<L, T>::constant(&T::GAMMA));
        for bit in [1, 2, 4] {
            powers = powers.replaced_where(L::mask(from_fn(|k| k & bit != 0)), &powers.mul(&square));
            square = square.square();
        }
        Self(powers)
    }

    pub fn import(&self, value: &Coefficients<T>) -> Spread<'_, L, T> {
        Spread { f: Field::import([0, 3, 1, 4, 2, 5, 0, 0].map(|i| &value[i])), gammas: self }
    }
}

impl<L: Lanes, T: Tower<Base: InLanes>> Spread<'_, L, T> {
    pub fn export(&self) -> Coefficients<T> {
        let lanes = self.f.export();
        [0, 2, 4, 1, 3, 5].map(|k| lanes[k])
    }

    /// Six products in each lane: g f = Σ gₜ wᵗf.
    pub fn mul_assign(&mut self, Self { f: g, .. }: &Self) {
        let (f, xi_f) = (&self.f, &times_xi::<L, T>(&self.f));
        let term = |t: usize| Field::shuffled_product((g, g, &[t as i64; WIDTH]), (f, xi_f, &SHIFTS[t]));
        self.set_sum(&[&term(0), &term(1), &term(2), &term(3), &term(4), &term(5)]);
    }

    pub fn square(&mut self) {
        let f = &self.f;
        let (twice, xi_f) = (&f.plus(f), &times_xi::<L, T>(f));
        let term = |t: usize| Field::shuffled_product((f, twice, &SQUARE[t][0]), (f, xi_f, &SQUARE[t][1]));
        self.set_sum(&[&term(0), &term(1), &term(2), &term(3)]);
    }

    /// The product of the five other conjugates, over the norm. Zero for zero.
    pub fn inverse(&self) -> Self {
        let mul = |a: Self, b: &Self| a.plus(b);
        let first = mul(self.conjugate(), self).frobenius_times(T::Base::DEGREE);
        let others = mul(mul(first.frobenius_times(T::Base::DEGREE), &first), &self.conjugate());
        Self { f: others.f.mul(&mul(others, self).f.broadcast(0).inverse_of_nonzero()), ..*self }
    }

    fn conjugate(self) -> Self {
        Self { f: self.f.shuffled_with(&self.f.negated(), &ALTERNATE), ..self }
    }

    /// The formula of [`Sextic::cyclotomic_square`], with one product in each lane. For
    /// (x + ys)² an odd lane takes xy, and an even one x² + ξy² = (x + y)(x + ξy) − xy − ξxy.
    fn cyclotomic_square(&mut self) {
        const X: &[i64; WIDTH] = &[0, 2, 1, 0, 2, 1, 0, 0];
        const Y: &[i64; WIDTH] = &[3, 5, 4, 3, 5, 4, 0, 0];
        let f = &self.f;
        let (left, right) = &kernel!({
            let (x, y) = (Base::<L, T>::shuffle(*f, *f, X), Base::<L, T>::shuffle(*f, *f, Y));
            (Field::shuffle(x + y, x, &ALTERNATE), Base::<L, T>::shuffle(x + y.times_small(T::XI), y, &ALTERNATE))
        });
        let (product, f) = (&right.mul(left), &mut self.f);
        kernel!({
            let xy = Base::<L, T>::shuffle(*product, *product, &[3, 1, 5, 3, 1, 5, 0, 0]);
            let xi_xy = xy.times_small(T::XI);
            let imaginary = Base::<L, T>::shuffle(xy, xi_xy, &[0, 9, 2, 3, 4, 5, 6, 7]).times(2);
            let r = Field::shuffle(*product - xy - xi_xy, imaginary, &ALTERNATE);
            *f = ((r + Field::shuffle(-*f, *f, &ALTERNATE)).times(2) + r).carried();
        });
    }

    fn set_sum(&mut self, products: &[&<Base<L, T> as Field<L>>::Wide]) {
        let f = &mut self.f;
        kernel!({
            let mut sum = Base::<L, T>::zero();
            for &product in products {
                sum = sum + Field::half(product, Half::Low);
            }
            sum = sum.divided_by_r();
            for &product in products {
                sum = sum + Field::half(product, Half::High);
            }
            *f = sum.normal();
        })
    }
}

impl<L: Lanes, C: PairingCurve<Base: InLanes>> Spread<'_, L, C> {
    /// Times the line in one of the lanes.
    pub fn mul_line(&mut self, Line(terms): &Line<Base<L, C>>, lane: usize) {
        let (f, xi_f, powers) = (&self.f, &times_xi::<L, C>(&self.f), Line::<()>::powers(C::TWIST));
        let lane = &[lane as i64; WIDTH];
        let term = |t: usize| Field::shuffled_product((&terms[t], &terms[t], lane), (f, xi_f, &SHIFTS[powers[t]]));
        self.set_sum(&[&term(0), &term(1), &term(2)]);
    }
}

/// The cyclotomic subgroup, written additively.
impl<L: Lanes, T: Tower<Base: InLanes>> Additive for Spread<'_, L, T> {
    fn add(&mut self, other: &Self) {
        self.mul_assign(other);
    }

    fn double(&mut self, times: u32) {
        for done in 1..=times {
            self.cyclotomic_square();
            if done % Sextic::<L, T>::CYCLOTOMIC_RUN == 0 || done == times {
                let f = &mut self.f;
                kernel!(*f = f.shrunk());
            }
        }
    }

    fn negated(self) -> Self {
        self.conjugate()
    }
}

impl<L: Lanes, T: Tower<Base: InLanes>> Module for Spread<'_, L, T> {
    fn frobenius(&self) -> Self {
        Self { f: kernel!(self.f.conjugate()).mul(&self.gammas.0), ..*self }
    }
}
