//! Points of y² = x³ + b, in homogeneous projective coordinates.
//!
//! The formulas are those of Renes, Costello and Batina, "Complete addition formulas for prime
//! order elliptic curves", for a = 0. On a curve of odd order they hold for all points, the
//! identity included. On one of even order a point outside the subgroup may give (0 : 0 : 0), which
//! then persists, and which [`Point::equals_finite`] finds equal to nothing.

pub mod bls12;
mod multiply;
mod sswu;

use std::array::from_fn;

pub use multiply::{Digits, Multiples, linear_combination};
pub use sswu::map_to_curve;

use super::field::{Field, InLanes, Linear, Roots, Subfield, Vector, product, reduce};
use super::lanes::{Lanes, WIDTH, kernel};
use pairingd_curves::curve::field::Field as _;
use pairingd_curves::curve::{Affine, Coordinates, Group, Ordinate};
use pairingd_curves::secret::wipe;

pub type Coordinate<L, G> = Vector<L, <G as Group>::Field>;
type Wide<L, G> = <Coordinate<L, G> as Field<L>>::Wide;

/// Eight points (X : Y : Z), each standing for (X/Z, Y/Z).
#[derive(Clone, Copy)]
pub struct Point<L: Lanes, G: Group<Field: InLanes>> {
    pub x: Coordinate<L, G>,
    pub y: Coordinate<L, G>,
    pub z: Coordinate<L, G>,
}

impl<L: Lanes, G: Group<Field: InLanes>> Point<L, G> {
    pub fn identity() -> Self {
        kernel!(Self { x: Field::zero(), y: Field::one(), z: Field::zero() })
    }

    pub fn finite(x: Coordinate<L, G>, y: Coordinate<L, G>) -> Self {
        Self { x, y, z: kernel!(Field::one()) }
    }

    /// Which lanes hold the identity is not kept secret.
    pub fn import(points: [&Affine<G>; WIDTH]) -> Self {
        let is_identity = L::mask(points.map(Affine::is_identity_vartime));
        let (x, y) = (Field::import(points.map(|point| &point.x)), &Field::import(points.map(|point| &point.y)));
        let y = kernel!(Field::select(is_identity, Field::one(), *y));
        Self { x, y, z: kernel!(Field::select(is_identity, Field::zero(), Field::one())) }
    }

    /// All the lanes of all the points, by one inversion. The identity becomes (0, 0).
    pub fn export_each(points: &[Self]) -> Vec<Affine<G>> {
        if points.is_empty() {
            return Vec::new();
        }
        let mut inverses: Vec<_> = points.iter().map(|point| point.z).collect();
        Field::invert_each(&mut inverses);
        let mut affine = Vec::with_capacity(WIDTH * points.len());
        for (point, inverse) in points.iter().zip(&inverses) {
            let (x, y) = (point.x.mul(inverse).export(), point.y.mul(inverse).export());
            affine.extend((0..WIDTH).map(|lane| Affine { x: x[lane], y: y[lane] }));
        }
        // With the result, a projective Z tells something of the scalar that led to it.
        wipe(inverses);
        affine
    }

    /// The points claimed, up to sign where compressed, and the lanes in which they are on the curve.
    pub fn decompress_each(claims: &[[&Coordinates<G>; WIDTH]]) -> Vec<(Self, L::Mask)>
    where
        Coordinate<L, G>: Roots<L>,
    {
        let (zero, one) = (G::Field::zero(), &kernel!(Coordinate::<L, G>::one()));
        let is_compressed = |claim: &Coordinates<G>| matches!(claim.y, Ordinate::Root(_));
        let xs: Vec<Coordinate<L, G>> =
            claims.iter().map(|claims| Field::import(claims.map(|claim| &claim.x))).collect();
        let squares: Vec<_> = xs
            .iter()
            .map(|x| {
                (
                    kernel!(
                        x.square().mul(x)
                            + one.times_small(
                                const {
                                    match G::B {
                                        pairingd_curves::curve::Constant::Small(b) => b,
                                        _ => panic!(),
                                    }
                                }
                            )
                    ),
                    *one,
                )
            })
            .collect();
        let any_compressed = claims.iter().flatten().copied().any(is_compressed);
        let roots = if any_compressed { Roots::roots(&squares) } else { Vec::new() };

        let decompress = |(i, claims): (usize, &[&Coordinates<G>; WIDTH])| {
            let given = &Coordinate::<L, G>::import(from_fn(|lane| match &claims[lane].y {
                Ordinate::Given(y) => y,
                Ordinate::Root(_) => &zero,
            }));
            let (compressed, root) =
                (L::mask(claims.map(is_compressed)), roots.get(i).map_or(given, |root| &root.value));
            let y = kernel!(Coordinate::<L, G>::select(compressed, *root, *given));
            (Self::finite(xs[i], y), y.square().equals(&squares[i].0))
        };
        claims.iter().enumerate().map(decompress).collect()
    }

    // Below, a product is not reduced right after it is formed: kernels that do not depend on each
    // other overlap in the CPU.

    /// Doubles, and lends Y², 3bZ² and YZ to `also`, since a tangent is made of them.
    #[inline(always)]
    pub fn double_with<R>(&mut self, also: impl FnOnce([&Coordinate<L, G>; 3]) -> R) -> R {
        let (zz, yy) = (&self.z.square_wide(), &self.y.square_wide());
        let (xy, yz) = (&self.x.mul_wide(&self.y), &self.y.mul_wide(&self.z));
        let e = &kernel!(Self::times_3b(reduce!(Coordinate<L, G>: zz => zz).normal()));
        let [yy, xy, yz]: [&Coordinate<L, G>; 3] = [&Field::reduced(yy), &Field::reduced(xy), &Field::reduced(yz)];
        let (sum, difference, yy8) = &kernel!((*yy + e.times(3), (*yy - e.times(3)).times(2), yy.times(8)));
        let (ee, sum_squared) = (&e.square_wide(), &sum.square_wide());
        let (x, z) = (&xy.mul_wide(difference), &yz.mul_wide(yy8));
        Self::set_less_twelve(&mut self.y, sum_squared, ee);
        self.z.set(z);
        self.x.set(x);
        also([yy, e, yz])
    }

    pub fn double(&mut self) {
        self.double_with(|_| ());
    }

    pub fn add(&mut self, other: &Self) {
        let (p, q) = (&*self, other);
        // (a + b)(c + d) less ac and bd is the cross term ad + bc.
        let sums = |[a, b, c, d]: [&Coordinate<L, G>; 4]| product!(Coordinate<L, G>: *a + *b, *c + *d);
        let cross = |sums: &Wide<L, G>, ac: &Wide<L, G>, bd: &Wide<L, G>| {
            kernel!(reduce!(Coordinate<L, G>: sums, ac, bd => sums - ac - bd).normal())
        };
        let (xx, yy, zz) = (&p.x.mul_wide(&q.x), &p.y.mul_wide(&q.y), &p.z.mul_wide(&q.z));
        let (xy, yz) = (&sums([&p.x, &p.y, &q.x, &q.y]), &sums([&p.y, &p.z, &q.y, &q.z]));
        let xz = &sums([&p.x, &p.z, &q.x, &q.z]);
        let (xz, xy, yz) = (&cross(xz, xx, zz), &cross(xy, xx, yy), &cross(yz, yy, zz));
        let [xx, yy, zz]: [&Coordinate<L, G>; 3] = [&Field::reduced(xx), &Field::reduced(yy), &Field::reduced(zz)];
        let (xz, xx, sum, difference) =
            &kernel!((Self::times_3b(*xz), xx.times(3), *yy + Self::times_3b(*zz), *yy - Self::times_3b(*zz)));
        let (x0, x1) = (&yz.mul_wide(xz), &xy.mul_wide(difference));
        let (y0, y1) = (&xx.mul_wide(xz), &sum.mul_wide(difference));
        let (z0, z1) = (&yz.mul_wide(sum), &xx.mul_wide(xy));
        self.x.set_difference(x1, x0);
        self.y.set_sum(y0, y1);
        self.z.set_sum(z0, z1);
    }

    pub fn plus(mut self, other: &Self) -> Self {
        self.add(other);
        self
    }

    pub fn negated(mut self) -> Self {
        self.y = self.y.negated();
        self
    }

    /// (βx, −y), which on the subgroup is λ times the point.
    pub fn endomorphism(&self, beta: &Subfield<L, G::Field>) -> Self {
        Self { x: self.x.scale(beta), y: self.y.negated(), z: self.z }
    }

    /// The lanes in which the point equals `finite`, whose Z must not be zero.
    pub fn equals_finite(&self, finite: &Self) -> L::Mask {
        let same_x = self.x.mul(&finite.z).equals(&finite.x.mul(&self.z));
        let same_y = self.y.mul(&finite.z).equals(&finite.y.mul(&self.z));
        same_x & same_y & !self.z.is_zero()
    }

    #[inline(always)]
    fn times_3b(a: Coordinate<L, G>) -> Coordinate<L, G> {
        a.times_small(
            const {
                match G::B {
                    pairingd_curves::curve::Constant::Small(b) => b,
                    _ => panic!(),
                }
            },
        )
        .times(3)
    }

    #[inline(always)]
    fn set_less_twelve(target: &mut Coordinate<L, G>, a: &Wide<L, G>, b: &Wide<L, G>) {
        kernel!(*target = reduce!(Coordinate<L, G>: a, b => a - b.times(12)).normal())
    }
}
