//! Square roots of quotients, with no inversion, for p ≡ 3 (mod 4).
//!
//! Both fields rest on one fact: e = a^((p − 3)/4) has a e² = 1 if a is a non-zero square of Fp,
//! and a e² = −1 if it is no square.

use super::fp2::Fp2;
use super::{Field, Fp, Linear};
use crate::lanes::{Lanes, kernel};
use pairingd_curves::curve::field::{Prime, Quadratic};

pub struct Root<L: Lanes, F> {
    pub is_square: L::Mask,
    /// A root of the quotient if it is a square, and otherwise of ζ times it. The non-square ζ is
    /// −1 in Fp, and [`Quadratic::NON_SQUARE`] in Fp2.
    pub value: F,
}

pub trait Roots<L: Lanes>: Field<L> {
    /// √(u/v) for each (u, v), where v is not zero.
    fn roots(quotients: &[(Self, Self)]) -> Vec<Root<L, Self>>;
}

impl<L: Lanes, P: Prime> Roots<L> for Fp<L, P> {
    /// With a = uv, the square of u e is ±u/v.
    fn roots(quotients: &[(Self, Self)]) -> Vec<Root<L, Self>> {
        let powers = inverse_roots(quotients.iter().map(|(u, v)| u.mul(v)).collect());
        let root = |((u, v), e): (&(Self, Self), &Self)| {
            let value = u.mul(e);
            Root { is_square: value.square().mul(v).equals(u), value }
        };
        quotients.iter().zip(&powers).map(root).collect()
    }
}

impl<L: Lanes, P: Quadratic> Roots<L> for Fp2<L, P> {
    /// Write u/v as a/d, with d in Fp. It is a square if the norm of a has a root s. Then
    /// (x₀ + x₁i)² = a/d has the solution x₀² = (a₀ + s)/2d and x₁ = a₁/(2d x₀), or else, if that
    /// is no square, x₁² = −(a₀ + s)/2d and x₀ = a₁/(2d x₁). Two powers in Fp give all of it.
    fn roots(quotients: &[(Self, Self)]) -> Vec<Root<L, Self>> {
        const { assert!(P::NON_RESIDUE == -1) };
        let numerators: Vec<_> = quotients.iter().map(|(u, v)| u.mul(&kernel!(v.conjugate()))).collect();
        let norms: Vec<_> = numerators.iter().map(Self::norm).collect();
        let (powers, norm_root) = (inverse_roots(norms.clone()), &Fp::constant(&P::NORM_ROOT));

        let halfway = |i: usize| {
            let (a, norm, s) = (&numerators[i], &norms[i], &norms[i].mul(&powers[i]));
            let is_square = s.square().equals(norm);
            let (s_of_multiple, d) = (&s.mul(norm_root), &quotients[i].1.norm());
            kernel!({
                let a = Self::select(is_square, *a, a.times_small(P::NON_SQUARE));
                let t = a.0 + Fp::select(is_square, *s, *s_of_multiple);
                // If a₁ = 0, s may be −a₀. The other root is then the one to take.
                let t = Fp::select(t.is_zero(), a.0.times(2), t);
                Halfway { is_square, a1: a.1, t, radicand: t.mul(&d.times(2)) }
            })
        };
        let halfway: Vec<Halfway<L, P>> = (0..quotients.len()).map(halfway).collect();
        let powers = inverse_roots(halfway.iter().map(|state| state.radicand).collect());

        let root = |(state, e): (&Halfway<L, P>, &Fp<L, P>)| {
            kernel!({
                let (te, a1e) = (state.t.mul(e), state.a1.mul(e));
                let first_solution = e.square().mul(&state.radicand).equals(&Fp::one());
                Root { is_square: state.is_square, value: Self::select(first_solution, Self(te, a1e), Self(-a1e, te)) }
            })
        };
        halfway.iter().zip(&powers).map(root).collect()
    }
}

/// Between the two powers of a root in Fp2: t = a₀ + s, and the radicand is 2dt.
struct Halfway<L: Lanes, P: Prime> {
    is_square: L::Mask,
    a1: Fp<L, P>,
    t: Fp<L, P>,
    radicand: Fp<L, P>,
}

/// a^((p − 3)/4) for each a.
fn inverse_roots<L: Lanes, P: Prime>(mut values: Vec<Fp<L, P>>) -> Vec<Fp<L, P>> {
    const { assert!(P::MODULUS[0] % 4 == 3) };
    let higher = P::MODULUS[1..].iter().chain([&0]);
    let exponent: Vec<_> = P::MODULUS.iter().zip(higher).map(|(word, higher)| word >> 2 | higher << 62).collect();
    Fp::raise_each(&mut values, &exponent);
    values
}
