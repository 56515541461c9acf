//! Powers in Fp. The exponents are constants of the curve, so branching on them leaks nothing.

use super::Field;
use super::limbs::{Fp, Wide};
use crate::lanes::{Lanes, kernel};
use pairingd_curves::curve::field::Prime;

const WINDOW: usize = 5;

impl<L: Lanes, P: Prime> Fp<L, P> {
    /// Two vectors at a time, since one chain of products waits on the multiplier's latency.
    /// The exponent's least significant word comes first.
    pub(super) fn raise_each(values: &mut [Self], exponent: &[u64]) {
        let (twos, last) = values.as_chunks_mut::<2>();
        for two in twos {
            *two = sliding_window(
                two,
                exponent,
                |a| Self::set_both(a, &a[0].square_wide(), &a[1].square_wide()),
                |a, b| Self::set_both(a, &a[0].mul_wide(&b[0]), &a[1].mul_wide(&b[1])),
            );
        }
        for value in last {
            *value = sliding_window(value, exponent, |a| a.set(&a.square_wide()), |a, b| a.set(&a.mul_wide(b)));
        }
    }

    #[inline(always)]
    fn set_both(both: &mut [Self; 2], a: &Wide<L, P>, b: &Wide<L, P>) {
        kernel!({
            let (low_a, low_b) = Wide::from(a.low).reduce_both(Wide::from(b.low));
            *both = [(low_a + a.high).normal(), (low_b + b.high).normal()];
        })
    }
}

/// `base` to a power above zero.
fn sliding_window<T: Copy>(base: &T, exponent: &[u64], square: impl Fn(&mut T), mul: impl Fn(&mut T, &T)) -> T {
    let (mut base_squared, mut odd_powers) = (*base, [*base; 1 << (WINDOW - 1)]);
    square(&mut base_squared);
    for i in 1..odd_powers.len() {
        odd_powers[i] = odd_powers[i - 1];
        mul(&mut odd_powers[i], &base_squared);
    }
    let bit = |i: usize| (exponent[i / 64] >> (i % 64) & 1) as usize;
    let (mut power, mut left) = (*base, (0..64 * exponent.len()).rfind(|&i| bit(i) == 1).unwrap_or(0));
    while left > 0 {
        // A lone zero, or the longest run of bits that starts and ends with a one.
        let ends_window = |&i: &usize| bit(i) == 1 && bit(left - 1) == 1;
        let end = (left.saturating_sub(WINDOW)..left).find(ends_window).unwrap_or(left - 1);
        let mut window = 0;
        for i in (end..left).rev() {
            square(&mut power);
            window = 2 * window + bit(i);
        }
        if window > 0 {
            mul(&mut power, &odd_powers[window / 2]);
        }
        left = end;
    }
    power
}
