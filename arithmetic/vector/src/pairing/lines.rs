//! The steps of a Miller loop: a point T moves on the twist, and each line is evaluated at P.
//!
//! The twist y² = x³ + bξ maps to the curve by (x, y) ↦ (x/w², y/w³). Up to a factor in a proper
//! subfield, which the final exponentiation removes, the line of slope m through T is
//! (m x_T − y_T) − m x_P w² + y_P w³.

use crate::field::{Field, InLanes, Line, Linear};
use crate::group::{Coordinate, Point};
use crate::lanes::{Lanes, WIDTH, kernel};
use pairingd_curves::curve::{Affine, Group, PairingCurve, PointPair};

/// Eight pairs (P, Q), and the multiples T of Q that the loop has reached.
pub struct Pair<L: Lanes, C: PairingCurve<Base: InLanes>> {
    t: Point<L, C::G2>,
    /// −3x_P and 2y_P.
    for_tangent: [Coordinate<L, C::G1>; 2],
    p: [Coordinate<L, C::G1>; 2],
    q: [Coordinate<L, C::G2>; 2],
}

impl<L: Lanes, C: PairingCurve<Base: InLanes>> Pair<L, C> {
    /// A pair that holds the identity becomes P = (0, 0) with Q the generator. Each of its lines is
    /// then a fixed non-zero element of the base field, so it contributes one, and needs no mask.
    pub fn import(pairs: [&PointPair<C>; WIDTH]) -> Self {
        let neutral = PointPair { g1: Affine::identity(), g2: C::G2::GENERATOR };
        let pairs = pairs.map(|pair| if pair.is_trivial_vartime() { &neutral } else { pair });
        let p: [Coordinate<L, C::G1>; 2] =
            [Field::import(pairs.map(|pair| &pair.g1.x)), Field::import(pairs.map(|pair| &pair.g1.y))];
        let q = [Field::import(pairs.map(|pair| &pair.g2.x)), Field::import(pairs.map(|pair| &pair.g2.y))];
        Self { t: Point::finite(q[0], q[1]), for_tangent: kernel!([p[0].times(-3), p[1].times(2)]), p, q }
    }

    /// T ← 2T. Returns the tangent, scaled by 2YZ.
    pub(super) fn double_step(&mut self) -> Line<Coordinate<L, C::G2>> {
        let (xx, [x_factor, y_factor]) = (self.t.x.square(), &self.for_tangent);
        self.t.double_with(|[yy, e, yz]| Line([kernel!(*yy - *e), xx.scale(x_factor), yz.scale(y_factor)]))
    }

    /// T ← T + Q. Returns the chord, of slope n/d, scaled by d. T is never ±Q: it is a multiple of
    /// Q by more than one and far less than r.
    pub(super) fn add_step(&mut self) -> Line<Coordinate<L, C::G2>> {
        let Self { t, p: [xp, yp], q: [xq, yq], .. } = self;
        kernel!({
            let (n, d) = (t.y - yq.mul(&t.z), t.x - xq.mul(&t.z));
            let dd = d.square();
            let (ddd, g) = (dd.mul(&d), dd.mul(&t.x));
            let h = ddd + n.square().mul(&t.z) - g.times(2);
            t.x = d.mul(&h);
            let (y0, y1) = (&n.mul_wide(&(g - h)), &t.y.mul_wide(&ddd));
            t.y.set_difference(y0, y1);
            t.z = t.z.mul(&ddd);
            Line([n.mul(xq) - d.mul(yq), (-n).scale(xp), d.scale(yp)])
        })
    }
}
