//! Montgomery multiplication, limb by limb. All of it is inlined into the callers' kernels.
//!
//! An [`Fp`] is a signed sum of signed limbs, so adding and subtracting need no carry and no
//! modulus. To be multiplied it becomes [`Digits`]. A product is [`Wide`], and any signed sum of
//! products is reduced once.

use std::ops::{Add, Neg, Sub};

use super::modulus::{Constant, Montgomery};
use super::{Linear, Shuffle};
use crate::lanes::{LIMB_BITS, LIMB_MAX, Lanes, WIDTH, kernel};
use pairingd_curves::curve::field::{Array, Prime};

/// `for $i in 0..$n`, unrolled in the source so that limbs stay in registers. `$n` is at most 15.
/// Lanes that are not registers get a plain loop, which compiles faster.
macro_rules! unroll {
    ($i:ident < $n:expr => $body:expr) => {
        if const { L::IS_NATIVE } {
            unroll!(@ $i, $n, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14)
        } else {
            let mut $i: usize = 0;
            while $i < $n {
                $body;
                $i += 1;
            }
        }
    };
    (@ $i:ident, $n:expr, $body:expr, $($k:literal)*) => {{ $(if const { $k < $n } { let $i: usize = $k; $body; })* }};
}
pub(super) use unroll;

/// Inlines `$body` into each calling kernel if that keeps its limbs in registers. If it cannot, one
/// copy serves all callers, and compiles many times faster.
macro_rules! inline_if_it_fits {
    ($body:expr) => {
        if const { L::IS_NATIVE && P::N <= WIDTH } { $body } else { kernel!($body) }
    };
}

/// Eight elements of Fp. The integer Σ limbᵢ 2^(52 i) stands for itself over R.
#[derive(Clone, Copy)]
pub struct Fp<L: Lanes, P: Prime>(pub(super) P::Limbs<L>);

/// An operand, in 0..R. Bits above the 52nd of a limb are left over from carrying, and the
/// multiplier ignores them.
#[derive(Clone, Copy)]
pub struct Digits<L: Lanes, P: Prime>(P::Limbs<L>);

/// A sum of products: `low` + `high` R.
#[derive(Clone, Copy)]
pub struct Wide<L: Lanes, P: Prime> {
    pub low: Fp<L, P>,
    pub high: Fp<L, P>,
}

impl<L: Lanes, P: Prime> Fp<L, P> {
    #[inline(always)]
    pub(super) fn splat(constant: &Constant) -> Self {
        let mut limbs = P::Limbs::filled(L::splat(0));
        unroll!(i < P::N => limbs[i] = L::splat(constant[i]));
        Self(limbs)
    }

    #[inline(always)]
    pub(super) fn empty() -> Self {
        Self(P::Limbs::filled(L::splat(0)))
    }

    #[inline(always)]
    pub(super) fn digits(self) -> Digits<L, P> {
        inline_if_it_fits!({
            let positive = match &P::M.bias {
                Some(bias) if P::IS_ROOMY => self + Self::splat(bias),
                _ => self.less_multiple_of_p(),
            };
            let limbs = positive.carried_through().0;
            // The sign of the whole is now the top limb's.
            limbs[P::N - 1].bounded(0..=LIMB_MAX);
            Digits(limbs)
        })
    }

    /// The same for a value well below 2p with no negative limb, which needs only its carries.
    #[inline(always)]
    pub(super) fn digits_of_positive(self) -> Digits<L, P> {
        inline_if_it_fits!({
            let mut limbs = self.carried_through().0;
            unroll!(i < P::N - 1 => limbs[i] = limbs[i].bounded(0..=i64::MAX));
            limbs[P::N - 1] = limbs[P::N - 1].bounded(0..=2 * P::M.top);
            Digits(limbs)
        })
    }

    /// Adds each limb's excess to the next, from the bottom up, and leaves it in place as well.
    #[inline(always)]
    fn carried_through(mut self) -> Self {
        unroll!(i < P::N - 1 => self.0[i + 1] = self.0[i + 1].add(self.0[i].shift_right(LIMB_BITS)));
        self
    }

    /// Moves each limb's excess to the next, all at once. Limbs come back to about 52 bits.
    #[inline(always)]
    pub(super) fn carried_once(self) -> Self {
        inline_if_it_fits!({
            let mut limbs = self.0;
            unroll!(i < P::N - 1 => limbs[i] = self.0[i].low_bits(LIMB_BITS));
            unroll!(i < P::N - 1 => limbs[i + 1] = limbs[i + 1].add(self.0[i].shift_right(LIMB_BITS)));
            Self(limbs)
        })
    }

    /// Brings a value of at most 2¹⁰ p, of either sign, between 0 and about 5p/4. Limbs grow by up
    /// to 2⁶², so a carry must follow.
    #[inline(always)]
    pub(super) fn less_multiple_of_p(mut self) -> Self {
        let (top, dropped) = const { (P::M.top, P::M.top.ilog2().saturating_sub(19)) };
        let dividend = self.0[P::N - 1].sub(L::splat(top / 8));
        dividend.bounded(-(top << 10)..=top << 10);
        let q = dividend.shift_right(dropped).times((1 << 50) / (top >> dropped)).shift_right(50);
        unroll!(i < P::N => self.0[i] = self.0[i].sub(q.times(P::M.p[i])));
        // Before rounding down, q is dividend/top to within 2⁻⁸: the divisor keeps 20 bits or all
        // of them, its reciprocal 30, and the quotient is at most 2¹⁰. So the top limb is now
        // top/8 plus between −2⁻⁸ and 1 + 2⁻⁸ times top.
        self.0[P::N - 1] = self.0[P::N - 1].assumed(top / 16..=top + top / 4);
        self
    }

    /// The element itself, not its Montgomery form: an integer below p, with limbs of 52 bits.
    #[inline(always)]
    pub(super) fn canonical(self) -> P::Limbs<L> {
        // For 0 ≤ x < R the reduction (x + qp)/R, with q < R, lies in 0..=p. Folding could pass p.
        let mut x = Wide::from(self.digits().value());
        unroll!(i < P::N => x.clear_limb(i));
        let mut limbs = x.high.carried_through().without_excess().0;
        let mut is_p = L::mask([true; WIDTH]);
        unroll!(i < P::N => is_p = is_p & limbs[i].equals(L::splat(P::M.p[i])));
        unroll!(i < P::N => limbs[i] = L::select(is_p, L::splat(0), limbs[i]));
        limbs
    }

    #[inline(always)]
    fn without_excess(mut self) -> Self {
        unroll!(i < P::N - 1 => self.0[i] = self.0[i].low_bits(LIMB_BITS));
        self
    }
}

impl<L: Lanes, P: Prime> Digits<L, P> {
    #[inline(always)]
    pub(super) fn value(self) -> Fp<L, P> {
        Fp(self.0).without_excess()
    }

    #[inline(always)]
    pub fn mul(&self, other: &Self) -> Wide<L, P> {
        self.mul_add(other, &Wide::zero())
    }

    /// 2N² multiplications.
    #[inline(always)]
    pub fn mul_add(&self, other: &Self, addend: &Wide<L, P>) -> Wide<L, P> {
        inline_if_it_fits!({
            let mut sum = Wide::from(addend.low);
            unroll!(i < P::N => {
                // Read at its first use, which spares a register until then.
                sum.high.0[i] = addend.high.0[i];
                unroll!(j < P::N => sum.add_lo(i + j, self.0[i], other.0[j]));
                unroll!(j < P::N => sum.add_hi(i + j, self.0[i], other.0[j]));
            });
            sum
        })
    }

    /// `addend` plus the products of one part of each term's factors. The sum never leaves the registers.
    #[inline(always)]
    pub fn add_products<const PARTS: usize>(
        addend: Option<&Wide<L, P>>,
        terms: &[[Shuffle<[Self; PARTS]>; 2]],
        part: usize,
    ) -> Wide<L, P> {
        kernel!({
            let mut sum = if let Some(addend) = addend { *addend } else { Wide::zero() };
            for [left, right] in terms {
                sum = Self::shuffle(left, part).mul_add(&Self::shuffle(right, part), &sum);
            }
            sum
        })
    }

    #[inline(always)]
    fn shuffle<const PARTS: usize>((a, b, indices): &Shuffle<[Self; PARTS]>, part: usize) -> Self {
        let mut limbs = a[part].0;
        unroll!(i < P::N => limbs[i] = L::shuffle(limbs[i], b[part].0[i], indices));
        Self(limbs)
    }

    /// N² + N multiplications.
    #[inline(always)]
    pub fn square(&self) -> Wide<L, P> {
        inline_if_it_fits!({
            let (a, mut sum) = (&self.0, Wide::zero());
            unroll!(i < P::N => {
                unroll!(j < P::N => if j > i { sum.add_lo(i + j, a[i], a[j]) });
                unroll!(j < P::N => if j > i { sum.add_hi(i + j, a[i], a[j]) });
            });
            sum = Wide { low: sum.low + sum.low, high: sum.high + sum.high };
            unroll!(i < P::N => {
                sum.add_lo(2 * i, a[i], a[i]);
                sum.add_hi(2 * i, a[i], a[i]);
            });
            sum
        })
    }
}

impl<L: Lanes, P: Prime> Wide<L, P> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self::from(Fp::empty())
    }

    /// For the value T, one between T/R and T/R + (1 + N/2⁵²)p, by 2N² multiplications.
    /// Nothing is carried.
    #[inline(always)]
    pub fn reduce(mut self) -> Fp<L, P> {
        inline_if_it_fits!({
            unroll!(i < P::N => self.remove_limb(i));
            self.high
        })
    }

    /// Two reductions interleaved, since one alone waits on the multiplier's latency.
    #[inline(always)]
    pub fn reduce_both(mut self, mut other: Self) -> (Fp<L, P>, Fp<L, P>) {
        inline_if_it_fits!({
            unroll!(i < P::N => {
                self.remove_limb(i);
                other.remove_limb(i);
            });
            (self.high, other.high)
        })
    }

    /// A fold adds up to 2⁵² p where it lands, and clearing the last two limbs divides that by 2¹⁰⁴.
    /// A long modulus is not folded: one step's products are enough to hide the wait for the next q.
    #[inline(always)]
    fn remove_limb(&mut self, i: usize) {
        if P::N <= WIDTH && i < P::N - 2 { self.fold_limb(i, P::N - 2) } else { self.clear_limb(i) }
    }

    /// Moves limb `i` up k places, as its product with 2^(−52 k) mod p. That takes as many
    /// multiplications as clearing it, but none of them feeds the next fold's operand.
    #[inline(always)]
    fn fold_limb(&mut self, i: usize, onto: usize) {
        let (limb, factor) = (self.low.0[i], &P::M.inverse_powers[onto - i]);
        self.low.0[i + 1] = self.low.0[i + 1].add(limb.shift_right(LIMB_BITS));
        unroll!(j < P::N => self.add_lo(onto + j, limb, L::splat(factor[j])));
        unroll!(j < P::N => self.add_hi(onto + j, limb, L::splat(factor[j])));
    }

    /// Adds the multiple qp that clears limb `i`. That limb plus the low half of q p₀ is the next
    /// multiple of 2⁵², so its carry is a ceiling and needs no product.
    #[inline(always)]
    fn clear_limb(&mut self, i: usize) {
        let limb = self.low.0[i];
        let q = L::splat(0).madd_lo(limb, L::splat(P::M.minus_inverse));
        let carry = limb.add(L::splat(LIMB_MAX)).shift_right(LIMB_BITS).madd_hi(q, L::splat(P::M.p[0]));
        unroll!(j < P::N => if j > 0 { self.add_lo(i + j, q, L::splat(P::M.p[j])) });
        *self.limb(i + 1) = self.limb(i + 1).add(carry);
        unroll!(j < P::N => if j > 0 { self.add_hi(i + j, q, L::splat(P::M.p[j])) });
    }

    #[inline(always)]
    fn add_lo(&mut self, position: usize, a: L, b: L) {
        let limb = self.limb(position);
        *limb = limb.madd_lo(a, b);
    }

    #[inline(always)]
    fn add_hi(&mut self, position: usize, a: L, b: L) {
        let limb = self.limb(position + 1);
        *limb = limb.madd_hi(a, b);
    }

    #[inline(always)]
    fn limb(&mut self, position: usize) -> &mut L {
        if position < P::N { &mut self.low.0[position] } else { &mut self.high.0[position - P::N] }
    }
}

impl<L: Lanes, P: Prime> From<Fp<L, P>> for Wide<L, P> {
    #[inline(always)]
    fn from(low: Fp<L, P>) -> Self {
        Self { low, high: Fp::empty() }
    }
}

impl<L: Lanes, P: Prime> Add for Fp<L, P> {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        unroll!(i < P::N => self.0[i] = self.0[i].add(other.0[i]));
        self
    }
}

impl<L: Lanes, P: Prime> Sub for Fp<L, P> {
    type Output = Self;

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        unroll!(i < P::N => self.0[i] = self.0[i].sub(other.0[i]));
        self
    }
}

impl<L: Lanes, P: Prime> Neg for Fp<L, P> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::empty() - self
    }
}

impl<L: Lanes, P: Prime> Linear for Fp<L, P> {
    #[inline(always)]
    fn times(mut self, factor: i64) -> Self {
        unroll!(i < P::N => self.0[i] = self.0[i].times(factor));
        self
    }
}
