//! The group law.
//!
//! The formulas are those of Renes, Costello and Batina, "Complete addition formulas for prime
//! order elliptic curves", for a = 0. On a curve of odd order they hold for all points, the
//! identity included. On one of even order a point outside the subgroup may give (0 : 0 : 0), which
//! then persists, and which [`Point::equals_finite`] finds equal to nothing.
//!
//! b is a quotient n/d of small constants. Each formula is homogeneous in the products of its first
//! round, so it multiplies by n those that take b, and by d the others.
//!
//! A product is not reduced right after it is formed: kernels that do not depend on each other
//! overlap in the CPU.

use pairingd_curves::curve::Group;

use super::{Coordinate, Point};
use crate::additive::Additive;
use crate::field::{Field, InLanes, Linear, product, reduce};
use crate::lanes::{Lanes, kernel};

type Wide<L, G> = <Coordinate<L, G> as Field<L>>::Wide;

/// From this many doublings in a row, Jacobian coordinates repay the way there and back.
const JACOBIAN_RUN: u32 = 8;

impl<L: Lanes, G: Group<Field: InLanes>> Additive for Point<L, G> {
    fn add(&mut self, other: &Self) {
        let (p, q) = (&*self, other);
        let (xx, yy, zz) = (&p.x.mul_wide(&q.x), &p.y.mul_wide(&q.y), &p.z.mul_wide(&q.z));
        let (xy, yz) = (&Self::sums([&p.x, &p.y, &q.x, &q.y]), &Self::sums([&p.y, &p.z, &q.y, &q.z]));
        let xz = &Self::sums([&p.x, &p.z, &q.x, &q.z]);
        let (xz, xy, yz) = (&Self::cross(xz, xx, zz), &Self::cross(xy, xx, yy), &Self::cross(yz, yy, zz));
        self.set_sum([&Field::reduced(xx), &Field::reduced(yy), &Field::reduced(zz)], [xy, yz, xz]);
    }

    fn double(&mut self, times: u32) {
        if times >= JACOBIAN_RUN {
            self.double_as_jacobian(times);
        } else {
            (0..times).for_each(|_| self.double_with(|_| ()));
        }
    }

    fn negated(mut self) -> Self {
        self.y = self.y.negated();
        self
    }
}

impl<L: Lanes, G: Group<Field: InLanes>> Point<L, G> {
    /// Adds the point (x, y), with one product less.
    pub fn add_finite(&mut self, x: &Coordinate<L, G>, y: &Coordinate<L, G>) {
        let (xx, yy, xy) = (&self.x.mul_wide(x), &self.y.mul_wide(y), &Self::sums([&self.x, &self.y, x, y]));
        let (yz, xz, zz) = (&self.z.mul_wide(y), &self.z.mul_wide(x), self.z);
        let (yz, xz) = (&self.y.plus(&Field::reduced(yz)), &self.x.plus(&Field::reduced(xz)));
        self.set_sum([&Field::reduced(xx), &Field::reduced(yy), &zz], [&Self::cross(xy, xx, yy), yz, xz]);
    }

    /// Doubles, and lends dY², 3nZ² and dYZ to `also`, since a tangent is made of them.
    #[inline(always)]
    pub fn double_with<R>(&mut self, also: impl FnOnce([&Coordinate<L, G>; 3]) -> R) -> R {
        let (zz, yy) = (&self.z.square_wide(), &self.y.square_wide());
        let (xy, yz) = (&self.x.mul_wide(&self.y), &self.y.mul_wide(&self.z));
        let e = &kernel!(Self::times_3n(reduce!(Coordinate<L, G>: zz => zz).normal()));
        let scaled =
            |product: &Wide<L, G>| kernel!(Self::times_d(reduce!(Coordinate<L, G>: product => product).normal()));
        let (yy, xy, yz) = (&scaled(yy), &scaled(xy), &scaled(yz));
        let (sum, difference, yy8) = &kernel!((*yy + e.times(3), (*yy - e.times(3)).times(2), yy.times(8)));
        let (ee, sum_squared) = (&e.square_wide(), &sum.square_wide());
        let (x, z) = (&xy.mul_wide(difference), &yz.mul_wide(yy8));
        Self::set_less_multiple::<12>(&mut self.y, sum_squared, ee);
        self.z.set(z);
        self.x.set(x);
        also([yy, e, yz])
    }

    /// For use inside a kernel.
    #[inline(always)]
    pub fn times_3n(a: Coordinate<L, G>) -> Coordinate<L, G> {
        a.times_small(const { G::B.fraction()[0] }).times(3)
    }

    /// For use inside a kernel.
    #[inline(always)]
    pub fn times_d(a: Coordinate<L, G>) -> Coordinate<L, G> {
        if const { matches!(G::B.fraction()[1], [1, 0]) } { a } else { a.times_small(const { G::B.fraction()[1] }) }
    }

    /// The second round of an addition, from X₁X₂, …, and X₁Y₂ + X₂Y₁, ….
    fn set_sum(&mut self, [xx, yy, zz]: [&Coordinate<L, G>; 3], [xy, yz, xz]: [&Coordinate<L, G>; 3]) {
        let (xz, xx) = &kernel!((Self::times_3n(*xz), Self::times_d(xx.times(3))));
        let (sum, difference) = &kernel!({
            let (yy, zz) = (Self::times_d(*yy), Self::times_3n(*zz));
            (yy + zz, yy - zz)
        });
        let [xy, yz] = if const { matches!(G::B.fraction()[1], [1, 0]) } {
            [xy, yz]
        } else {
            [&kernel!(Self::times_d(*xy)), &kernel!(Self::times_d(*yz))]
        };
        let (x0, x1) = (&yz.mul_wide(xz), &xy.mul_wide(difference));
        let (y0, y1) = (&xx.mul_wide(xz), &sum.mul_wide(difference));
        let (z0, z1) = (&yz.mul_wide(sum), &xx.mul_wide(xy));
        self.x.set_difference(x1, x0);
        self.y.set_sum(y0, y1);
        self.z.set_sum(z0, z1);
    }

    /// (X : Y : Z) is (XZ, YZ², Z) in Jacobian coordinates, where a doubling is X′ = (3X²)² − 8XY²,
    /// Y′ = 3X²(4XY² − X′) − 8Y⁴ and Z′ = 2YZ. That is right for every point but the identity,
    /// which loses its Y on the way there.
    fn double_as_jacobian(&mut self, times: u32) {
        let (x, y, z) = (&mut self.x.mul(&self.z), &mut self.y.mul(&self.z.square()), &mut { self.z });
        for _ in 0..times {
            let (xx, yy, yz) = (&x.square_wide(), &y.square_wide(), &y.mul_wide(&z.plus(z)));
            let [xx, yy]: [&Coordinate<L, G>; 2] = [&Field::reduced(xx), &Field::reduced(yy)];
            let m = &kernel!(xx.times(3));
            let (s, mm, yyyy) = (&x.mul_wide(yy), &m.square_wide(), &yy.square_wide());
            let [s, mm]: [&Coordinate<L, G>; 2] = [&Field::reduced(s), &Field::reduced(mm)];
            let (next_x, difference) = (&mut *x, &kernel!(s.times(12) - *mm));
            kernel!(*next_x = *mm - s.times(8));
            let product = &m.mul_wide(difference);
            z.set(yz);
            Self::set_less_multiple::<8>(y, product, yyyy);
        }
        *self = Self { x: x.mul(z), y: y.replaced_where(self.z.is_zero(), &self.y), z: z.square().mul(z) };
    }

    /// (a + b)(c + d).
    #[inline(always)]
    fn sums([a, b, c, d]: [&Coordinate<L, G>; 4]) -> Wide<L, G> {
        product!(Coordinate<L, G>: *a + *b, *c + *d)
    }

    /// That, less ac and bd, is the cross term ad + bc.
    #[inline(always)]
    fn cross(sums: &Wide<L, G>, ac: &Wide<L, G>, bd: &Wide<L, G>) -> Coordinate<L, G> {
        kernel!(reduce!(Coordinate<L, G>: sums, ac, bd => sums - ac - bd).normal())
    }

    #[inline(always)]
    fn set_less_multiple<const FACTOR: i64>(target: &mut Coordinate<L, G>, a: &Wide<L, G>, b: &Wide<L, G>) {
        kernel!(*target = reduce!(Coordinate<L, G>: a, b => a - b.times(FACTOR)).normal())
    }
}
