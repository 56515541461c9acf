//! Subgroup checks and cofactor clearing on BLS12 curves.
//!
//! The checks are Scott's, from "A note on group membership tests for G1, G2 and GT on BLS
//! pairing-friendly curves". They take points of the curve other than the identity.

use super::{Coordinate, Point};
use crate::field::{Field, InLanes};
use crate::lanes::{Lanes, kernel};
use pairingd_curves::curve::{Bls12, Group};

/// \[z²\]P = (βx, −y).
pub fn in_g1<L: Lanes, C: Bls12>(p: &Point<L, C::G1>) -> L::Mask {
    p.times_constant(C::Z).times_constant(C::Z).equals_finite(&p.endomorphism(&Field::constant(&C::G1::BETA)))
}

/// \[z\]Q = ψ(Q).
pub fn in_g2<L: Lanes, C: Bls12<Base: InLanes>>(q: &Point<L, C::G2>) -> L::Mask {
    q.times_constant(C::Z).equals_finite(&psi::<L, C>(q))
}

/// \[1 − z\]P, as in RFC 9380, section 8.8.1.
pub fn clear_g1<L: Lanes, C: Bls12>(p: &Point<L, C::G1>) -> Point<L, C::G1> {
    p.times_constant(1 - C::Z)
}

/// \[z² − z − 1\]Q + \[z − 1\]ψ(Q) + ψ²(2Q), by Budroni and Pintore, as in RFC 9380, appendix G.3.
pub fn clear_g2<L: Lanes, C: Bls12<Base: InLanes>>(q: &Point<L, C::G2>) -> Point<L, C::G2> {
    let psi_q = psi::<L, C>(q);
    let t = q.times_constant(C::Z).plus(&psi_q);
    t.times_constant(C::Z).plus(&t.plus(q).negated()).plus(&psi::<L, C>(&psi_q).times_constant(2))
}

/// The Frobenius map, seen from the twist: (x̄/γ², ȳ/γ³), or (γX̄ : Ȳ : γ³Z̄).
fn psi<L: Lanes, C: Bls12<Base: InLanes>>(q: &Point<L, C::G2>) -> Point<L, C::G2> {
    let gamma = &Coordinate::<L, C::G2>::constant(&C::GAMMA);
    kernel!(Point {
        x: q.x.conjugate().mul(gamma),
        y: q.y.conjugate(),
        z: q.z.conjugate().mul(&gamma.square().mul(gamma)),
    })
}
