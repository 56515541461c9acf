//! Sums of points, with no work spent on terms that need none.

use ark_ff::Zero;

use pairingd_curves::curve::{Affine, Group};
use pairingd_curves::engine::{GroupEngine, Weight, Weighted};

/// Each row's sum. Most rows have one term, and never reach the engine.
pub fn plain<G: Group>(group: &dyn GroupEngine<G>, summands: &[Vec<Affine<G>>]) -> Vec<Affine<G>> {
    let mut values: Vec<_> = summands.iter().map(|row| row.first().copied().unwrap_or_else(Affine::identity)).collect();
    let (sums, unfinished) = with_at_least(2, summands);
    sums.into_iter().zip(group.sums_vartime(&unfinished)).for_each(|(sum, value)| values[sum] = value);
    values
}

/// The values of `count` linear combinations. Each term names the one that it is part of.
pub fn combinations<G: Group>(
    group: &dyn GroupEngine<G>,
    count: usize,
    terms: impl Iterator<Item = (usize, Affine<G>, G::Scalar)>,
) -> Vec<Affine<G>> {
    // A vector takes the time of its longest weight, so the short ones are multiplied apart.
    let mut summands = vec![Vec::new(); count];
    let (mut short, mut long) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for (sum, point, coefficient) in terms.filter(|term| !term.2.is_zero()) {
        let (plus, minus) = (Weight::from_scalar(&coefficient), Weight::from_scalar(&-coefficient));
        let (point, weight) = if minus.bits() < plus.bits() { (-point, minus) } else { (point, plus) };
        match weight.bits() {
            1 => summands[sum].push(point),
            ..=64 => short[sum].push(Weighted { point, weight }),
            _ => long[sum].push(Weighted { point, weight }),
        }
    }
    for class in [short, long] {
        let (sums, filled) = with_at_least(1, &class);
        sums.into_iter().zip(group.weighted_sums_vartime(&filled)).for_each(|(sum, part)| summands[sum].push(part));
    }
    plain(group, &summands)
}

/// The rows of that length or more, after their positions.
fn with_at_least<T>(length: usize, rows: &[Vec<T>]) -> (Vec<usize>, Vec<&[T]>) {
    rows.iter().map(Vec::as_slice).enumerate().filter(|(_, row)| row.len() >= length).unzip()
}
