//! Two points in eight lanes. A doubling is two rounds of four products, so each point gets four
//! lanes, and a round is one vector product.

use std::array::from_fn;

use pairingd_curves::curve::Group;

use super::{Coordinate, Point};
use crate::additive::Additive;
use crate::field::{Field, InLanes, Linear};
use crate::lanes::{Lanes, WIDTH, kernel};

/// How elements are dealt into a vector's lanes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Eight,
    /// Each of two is repeated in four lanes.
    Two,
}

impl Layout {
    /// The faster one for so many elements.
    pub fn of(count: usize) -> Self {
        if count <= 2 { Self::Two } else { Self::Eight }
    }

    /// The first lane of a vector's element.
    pub fn lane(self, element: usize) -> usize {
        match self {
            Self::Eight => element,
            Self::Two => 4 * element,
        }
    }

    /// Deals as many elements as fit, or fewer, in which case the first fills the other lanes.
    pub fn deal<T>(self, elements: &[T]) -> [&T; WIDTH] {
        from_fn(|lane| elements.get(lane / self.lane(1)).unwrap_or(&elements[0]))
    }

    pub(super) fn double<L: Lanes, G: Group<Field: InLanes>>(self, point: &mut Point<L, G>, times: u32) {
        if self == Self::Eight {
            return point.double(times);
        }
        let mut quads = Quads::of(point);
        (0..times).for_each(|_| _ = quads.double());
        *point = quads.point();
    }
}

/// X, Y, Z and something harmless, for each of two points.
pub struct Quads<L: Lanes, G: Group<Field: InLanes>>(pub Coordinate<L, G>);

impl<L: Lanes, G: Group<Field: InLanes>> Quads<L, G> {
    pub fn of(point: &Point<L, G>) -> Self {
        Self(Self::mix(&Self::mix(&point.x, &point.y, [0, 9, 2, 3]), &point.z, [0, 1, 10, 3]))
    }

    pub fn point(&self) -> Point<L, G> {
        let [x, y, z] = [0, 1, 2].map(|i| Self::mix(&self.0, &self.0, [i; 4]));
        Point { x, y, z }
    }

    /// [`Lanes::shuffle`], alike in both halves.
    #[inline(always)]
    pub fn mix(a: &Coordinate<L, G>, b: &Coordinate<L, G>, indices: [i64; 4]) -> Coordinate<L, G> {
        a.shuffled_with(b, &both_halves(indices))
    }

    /// The formula of [`Point::double_with`], with Y′ = (yy − 3e)(yy + e) + 8 yy e. Returns yy, e,
    /// xy and yz.
    pub fn double(&mut self) -> Coordinate<L, G> {
        let p = &self.0;
        let first = &Self::mix(p, p, [1, 2, 0, 1]).mul(&Self::mix(p, p, [1, 2, 1, 2]));
        let scaled = kernel!({
            let (by_d, by_3n) = (Point::<L, G>::times_d(*first), Point::<L, G>::times_3n(*first));
            Coordinate::<L, G>::shuffle(by_d, by_3n, &both_halves([0, 9, 2, 3]))
        });
        let (v, zero) = (&scaled, &kernel!(Coordinate::<L, G>::zero()));
        let (yy, e) = (&Self::mix(v, v, [0; 4]), &Self::mix(v, v, [1; 4]));
        let left = kernel!(Coordinate::<L, G>::shuffle(*yy - e.times(3), yy.times(8), &both_halves([0, 1, 10, 11])));
        let second = &left.mul(&Self::mix(v, v, [2, 0, 3, 1]).plus(&Self::mix(v, zero, [2, 1, 8, 8])));
        self.0 = second.plus(&Self::mix(second, zero, [8, 3, 8, 8]));
        scaled
    }
}

#[inline(always)]
const fn both_halves([a, b, c, d]: [i64; 4]) -> [i64; WIDTH] {
    [a, b, c, d, a + 4, b + 4, c + 4, d + 4]
}
