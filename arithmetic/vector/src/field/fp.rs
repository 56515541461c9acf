//! Fp as a [`Field`], and its way into the lanes and out.

use std::array::from_fn;
use std::ops::RangeInclusive;

use crypto_bigint::Uint;

use super::limbs::{Digits, Fp, Wide, unroll};
use super::modulus::{Montgomery, insert_limb, limb};
use super::{Field, Half, InLanes, Linear, Shuffle};
use crate::lanes::{LIMB_MAX, Lanes, WIDTH, kernel};
use pairingd_curves::curve::field::{self as canonical, Array, Element, Prime};

/// The most that one carry brings: 2⁶³ over 2⁵².
const CARRY: i64 = 1 << 11;

impl<P: Prime> InLanes for canonical::Fp<P> {
    type Vector<L: Lanes> = Fp<L, P>;
}

impl<L: Lanes, P: Prime> Field<L> for Fp<L, P> {
    type Element = canonical::Fp<P>;
    type Wide = Wide<L, P>;
    type Factor = [Digits<L, P>; 1];
    const ROWS: usize = P::N.div_ceil(WIDTH);

    #[inline(always)]
    fn zero() -> Self {
        Self::empty()
    }

    #[inline(always)]
    fn one() -> Self {
        Self::splat(&P::M.r)
    }

    #[inline(always)]
    fn times_small(self, factor: [i64; 2]) -> Self {
        assert!(factor[1] == 0);
        self.times(factor[0])
    }

    #[inline(always)]
    fn conjugate(self) -> Self {
        self
    }

    #[inline(always)]
    fn select(mask: L::Mask, if_set: Self, mut if_clear: Self) -> Self {
        unroll!(i < P::N => if_clear.0[i] = L::select(mask, if_set.0[i], if_clear.0[i]));
        if_clear
    }

    #[inline(always)]
    fn shuffle(mut a: Self, b: Self, indices: &[i64; WIDTH]) -> Self {
        unroll!(i < P::N => a.0[i] = L::shuffle(a.0[i], b.0[i], indices));
        a
    }

    #[inline(always)]
    fn half(product: &Wide<L, P>, half: Half) -> Self {
        match half {
            Half::Low => product.low,
            Half::High => product.high,
        }
    }

    #[inline(always)]
    fn divided_by_r(self) -> Self {
        Wide::from(self).reduce()
    }

    #[inline(always)]
    fn carried(self) -> Self {
        self.carried_once()
    }

    #[inline(always)]
    fn normal(self) -> Self {
        let mut limbs = self.carried_once().0;
        unroll!(i < P::N => limbs[i] = limbs[i].bounded(Self::normal_range(i)));
        Self(limbs)
    }

    #[inline(always)]
    fn shrunk(self) -> Self {
        self.less_multiple_of_p().normal()
    }

    #[inline(always)]
    fn product_of(a: impl Fn() -> Self + Copy, b: impl Fn() -> Self + Copy) -> Wide<L, P> {
        kernel!(a().digits().mul(&b().digits()))
    }

    #[inline(always)]
    fn square_of(a: impl Fn() -> Self + Copy) -> Wide<L, P> {
        kernel!(a().digits().square())
    }

    #[inline(always)]
    fn scale_wide(&self, factor: &Self) -> Wide<L, P> {
        self.mul_wide(factor)
    }

    #[inline(always)]
    fn left_factor(&self) -> Self::Factor {
        kernel!([self.digits()])
    }

    #[inline(always)]
    fn right_factor(&self) -> Self::Factor {
        self.left_factor()
    }

    #[inline(always)]
    fn sum_of_products(terms: &[[Shuffle<Self::Factor>; 2]]) -> Wide<L, P> {
        Digits::add_products(None, terms, 0)
    }

    /// Montgomery's trick across the lanes, and one scalar inversion, which is several times
    /// faster than Fermat's power.
    fn inverse_of_nonzero(&self) -> Self {
        let (mut product, mut others) = (*self, kernel!(Self::one()));
        for distance in [1, 2, 4] {
            let partner = product.shuffled_with(&product, &from_fn(|lane| (lane ^ distance) as i64));
            (product, others) = (product.mul(&partner), others.mul(&partner));
        }
        let mut words = product.to_words()[0];
        match P::MODULUS.len() {
            ..=4 => invert::<4>(words.as_mut(), P::MODULUS),
            5..=6 => invert::<6>(words.as_mut(), P::MODULUS),
            _ => invert::<12>(words.as_mut(), P::MODULUS),
        }
        Self::from_words([&words; WIDTH]).mul(&others)
    }

    fn is_zero(&self) -> L::Mask {
        let limbs = &self.integer();
        kernel!({
            let mut sum = L::splat(0);
            unroll!(i < P::N => sum = sum.add(limbs[i]));
            sum.equals(L::splat(0))
        })
    }

    fn is_odd(&self) -> L::Mask {
        let limbs = &self.integer();
        kernel!(limbs[0].low_bits(1).equals(L::splat(1)))
    }

    fn import(elements: [&canonical::Fp<P>; WIDTH]) -> Self {
        Self::from_words(elements.map(|element| &element.0[0]))
    }

    fn export(&self) -> [canonical::Fp<P>; WIDTH] {
        self.to_words().map(|words| Element([words]))
    }

    #[inline(always)]
    fn scatter(&self, table: &mut [L], starts: &[usize; WIDTH]) {
        kernel!({
            let mut blocks = [[L::splat(0); WIDTH]; 2];
            unroll!(i < P::N => blocks[i / WIDTH][i % WIDTH] = self.0[i].bounded(Self::normal_range(i)));
            unroll!(row < Self::ROWS => {
                let block = L::transpose(blocks[row % 2]);
                unroll!(lane < WIDTH => table[starts[lane % WIDTH] + row] = block[lane % WIDTH]);
            });
        })
    }

    #[inline(always)]
    fn gather(&mut self, table: &[L], starts: &[usize; WIDTH]) {
        kernel!({
            let mut blocks = [[L::splat(0); WIDTH]; 2];
            unroll!(row < Self::ROWS => {
                unroll!(lane < WIDTH => blocks[row % 2][lane % WIDTH] = table[starts[lane % WIDTH] + row]);
                blocks[row % 2] = L::transpose(blocks[row % 2]);
            });
            // Intervals cannot follow a limb through two transpositions. Each is back in the
            // position that it had in `scatter`, which checked the same range.
            unroll!(i < P::N => self.0[i] = blocks[i / WIDTH][i % WIDTH].assumed(Self::normal_range(i)));
        })
    }
}

/// In constant time. Zero stays zero.
fn invert<const WORDS: usize>(words: &mut [u64], modulus: &[u64]) {
    let integer = |words: &[u64]| Uint::<WORDS>::from_words(from_fn(|i| words.get(i).copied().unwrap_or(0)));
    let inverse = integer(words).invert_odd_mod(&integer(modulus).to_odd().expect("a prime"));
    words.copy_from_slice(&inverse.unwrap_or(Uint::ZERO).as_words()[..modulus.len()]);
}

impl<L: Lanes, P: Prime> Fp<L, P> {
    #[inline(always)]
    fn normal_range(limb: usize) -> RangeInclusive<i64> {
        if limb < P::N - 1 { -CARRY..=LIMB_MAX + CARRY } else { -P::M.top..=2 * P::M.top }
    }

    /// From integers below p.
    pub(super) fn from_words(integers: [&P::Words; WIDTH]) -> Self {
        let (integers, r_squared) = &kernel!({
            let mut columns = P::Limbs::filled([0; WIDTH]);
            for lane in 0..WIDTH {
                unroll!(i < P::N => columns[i][lane] = limb(integers[lane].as_ref(), i));
            }
            let mut limbs = P::Limbs::filled(L::splat(0));
            unroll!(i < P::N - 1 => limbs[i] = L::load(columns[i]).bounded(0..=LIMB_MAX));
            limbs[P::N - 1] = L::load(columns[P::N - 1]).bounded(0..=P::M.top);
            (Self(limbs), Self::splat(&P::M.r_squared))
        });
        integers.mul(r_squared)
    }

    pub(super) fn to_words(self) -> [P::Words; WIDTH] {
        let (limbs, mut integers) = (self.integer(), [P::Words::default(); WIDTH]);
        unroll!(i < P::N => for (integer, limb) in integers.iter_mut().zip(limbs[i].store()) {
            insert_limb(integer.as_mut(), i, limb);
        });
        integers
    }

    #[inline(always)]
    fn integer(&self) -> P::Limbs<L> {
        kernel!(self.canonical())
    }
}
