//! Multiples of points: by a constant of the curve, and by a different scalar in each lane.

use zeroize::Zeroizing;

use super::{Coordinate, Point};
use crate::field::{Field, InLanes};
use crate::lanes::{Lanes, WIDTH, kernel};
use pairingd_curves::curve::Group;

const WINDOW_BITS: usize = 4;
const LARGEST_DIGIT: usize = 1 << (WINDOW_BITS - 1);

impl<L: Lanes, G: Group<Field: InLanes>> Point<L, G> {
    /// The factor is public, and not zero.
    pub fn times_constant(&self, factor: i128) -> Self {
        let (magnitude, mut multiple) = (factor.unsigned_abs(), *self);
        for bit in (0..magnitude.ilog2()).rev() {
            multiple.double();
            if magnitude >> bit & 1 == 1 {
                multiple.add(self);
            }
        }
        if factor < 0 { multiple.negated() } else { multiple }
    }
}

/// Σ scalarᵢ pointᵢ in each lane, by Straus's method: the terms share their doublings. There must
/// be at least one term, and all scalars must have the same number of digits. No branch or address
/// depends on a scalar.
pub fn linear_combination<L: Lanes, G: Group<Field: InLanes>>(terms: &[(Multiples<L, G>, &Digits)]) -> Point<L, G> {
    let top = terms[0].1.0.len() - 1;
    let mut sum = terms[0].0.lookup(terms[0].1.0[top]);
    for position in (0..=top).rev() {
        if position < top {
            (0..WINDOW_BITS).for_each(|_| sum.double());
        }
        for (multiples, Digits(digits)) in &terms[usize::from(position == top)..] {
            sum.add(&multiples.lookup(digits[position]));
        }
    }
    sum
}

/// Eight scalars in base 16, with digits from −8 to 7, least significant first.
pub struct Digits(Zeroizing<Vec<[i64; WIDTH]>>);

impl Digits {
    /// The scalars have at most `bits` bits, a multiple of four, with the least significant word first.
    pub fn new(scalars: [&[u64]; WIDTH], bits: usize) -> Self {
        let (windows, mut carries) = (bits / WINDOW_BITS, [0; WIDTH]);
        let mut digits = Zeroizing::new(Vec::with_capacity(windows + 1));
        for bit in (0..bits).step_by(WINDOW_BITS) {
            digits.push(std::array::from_fn(|lane| {
                let value = (scalars[lane][bit / 64] >> (bit % 64)) as i64 & ((1 << WINDOW_BITS) - 1);
                let value = value + carries[lane];
                carries[lane] = (value + LARGEST_DIGIT as i64) >> WINDOW_BITS;
                value - (carries[lane] << WINDOW_BITS)
            }));
        }
        digits.push(carries);
        Self(digits)
    }
}

/// P, 2P, …, 8P.
pub struct Multiples<L: Lanes, G: Group<Field: InLanes>>(Vec<Point<L, G>>);

impl<L: Lanes, G: Group<Field: InLanes>> Multiples<L, G> {
    pub fn of(point: &Point<L, G>) -> Self {
        let mut multiples = Vec::with_capacity(LARGEST_DIGIT);
        multiples.push(*point);
        for n in 2..=LARGEST_DIGIT {
            let is_even = n % 2 == 0;
            multiples.extend_from_within(if is_even { n / 2 - 1..n / 2 } else { n - 2..n - 1 });
            if is_even { multiples[n - 1].double() } else { multiples[n - 1].add(point) }
        }
        Self(multiples)
    }

    /// The multiples of P's image under a homomorphism.
    pub fn map(&self, homomorphism: impl Fn(&Point<L, G>) -> Point<L, G>) -> Self {
        Self(self.0.iter().map(homomorphism).collect())
    }

    /// Reads every entry, and keeps in each lane the multiple that its digit names.
    fn lookup(&self, digits: [i64; WIDTH]) -> Point<L, G> {
        kernel!({
            let digits = L::load(digits);
            let is_negative = digits.is_negative();
            let magnitudes = L::select(is_negative, digits.times(-1), digits);
            let x = self.pick(magnitudes, Field::zero(), |point| &point.x);
            let y = self.pick(magnitudes, Field::one(), |point| &point.y);
            let z = self.pick(magnitudes, Field::zero(), |point| &point.z);
            Point { x, y: Field::select(is_negative, -y, y), z }
        })
    }

    /// One coordinate at a time, which fits in the registers.
    #[inline(always)]
    fn pick(
        &self,
        magnitudes: L,
        of_identity: Coordinate<L, G>,
        coordinate: impl Fn(&Point<L, G>) -> &Coordinate<L, G>,
    ) -> Coordinate<L, G> {
        let mut picked = of_identity;
        for (n, multiple) in (1..).zip(&self.0) {
            picked = Field::select(magnitudes.equals(L::splat(n)), *coordinate(multiple), picked);
        }
        picked
    }
}
