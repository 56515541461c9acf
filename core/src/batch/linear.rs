//! Equations whose G1 arguments are linear combinations, as those of proof systems are.
//!
//! A weight is folded into the coefficients modulo r, and the coefficients of equal points are added
//! up, before any group arithmetic. So a point of a verifying key is multiplied once for a pool.

use ark_ff::{One, Zero};
use indexmap::IndexMap;

use super::Check;
use pairingd_curves::curve::{Affine, Group, Gt, PairingCurve, PointPair};
use pairingd_curves::engine::{Engine, GroupEngine, Weight, Weighted, rows};

/// The claim that the product of the terms is `equals`, or else one.
pub struct Linear<'a, C: PairingCurve> {
    pub terms: Vec<Term<'a, C>>,
    pub equals: Option<&'a Pairing<C>>,
}

/// e(coefficient · g1, g2).
#[derive(Clone, Copy)]
pub struct Term<'a, C: PairingCurve> {
    pub coefficient: C::Scalar,
    pub g1: &'a Affine<C::G1>,
    pub g2: &'a Affine<C::G2>,
}

/// A pairing with its value, which saves an equation that is checked alone one Miller loop.
pub struct Pairing<C: PairingCurve> {
    pair: PointPair<C>,
    value: Gt<C>,
}

impl<'a, C: PairingCurve> Term<'a, C> {
    pub fn plain(g1: &'a Affine<C::G1>, g2: &'a Affine<C::G2>) -> Self {
        Self { coefficient: C::Scalar::one(), g1, g2 }
    }
}

impl<C: PairingCurve> Pairing<C> {
    pub fn of(engine: &Engine<C>, pair: PointPair<C>) -> Self {
        Self { pair, value: super::evaluate(engine, &[&[pair]])[0] }
    }
}

impl<'a, C: PairingCurve> Check<C> for &'a Linear<'a, C> {
    /// Runs of neighbours: the equations of one call share a key, and so have the same shape.
    fn deal(equations: &[Self], count: usize) -> Vec<Vec<usize>> {
        let total = equations.len();
        (0..count).map(|pool| (pool * total / count..(pool + 1) * total / count).collect()).collect()
    }

    fn each(engine: &Engine<C>, equations: &[Self]) -> Vec<bool> {
        let products = merge(engine, equations.iter().map(|equation| equation.terms.clone()));
        let values = engine.pairing.final_exps(&engine.pairing.miller_loops(&rows(&products)));
        let claimed = equations.iter().map(|equation| equation.equals.map_or_else(Gt::one, |known| known.value));
        values.into_iter().zip(claimed).map(|(value, claimed)| value == claimed).collect()
    }

    fn weighted(engine: &Engine<C>, pools: Vec<Vec<(Self, u64)>>) -> Vec<Vec<PointPair<C>>> {
        let weigh = |(equation, weight): (Self, u64)| {
            let weight = C::Scalar::from(weight);
            let divisor =
                equation.equals.map(|Pairing { pair, .. }| Term { coefficient: -weight, g1: &pair.g1, g2: &pair.g2 });
            equation
                .terms
                .iter()
                .map(move |term| Term { coefficient: term.coefficient * weight, ..*term })
                .chain(divisor)
        };
        merge(engine, pools.into_iter().map(|pool| pool.into_iter().flat_map(weigh).collect()))
    }
}

/// Products with the same values, and one pair for each distinct point of G2.
fn merge<'a, C: PairingCurve>(
    engine: &Engine<C>,
    products: impl ExactSizeIterator<Item = Vec<Term<'a, C>>>,
) -> Vec<Vec<PointPair<C>>> {
    type Map<K, V> = IndexMap<K, V, foldhash::fast::RandomState>;
    let mut merged = vec![Vec::new(); products.len()];
    let (mut partners, mut coefficients) = (Map::default(), Map::default());
    for (product, terms) in products.enumerate() {
        for Term { coefficient, g1, g2 } in terms {
            let (sum, _) = partners.insert_full((product, g2), ());
            *coefficients.entry((sum, g1)).or_insert_with(C::Scalar::zero) += coefficient;
        }
    }
    let terms = coefficients.into_iter().map(|((sum, point), coefficient)| (sum, *point, coefficient));
    let sums = combinations(&*engine.g1, partners.len(), terms);
    for ((product, &g2), g1) in partners.into_keys().zip(sums) {
        merged[product].extend(Some(PointPair { g1, g2 }).filter(|pair| !pair.is_trivial_vartime()));
    }
    merged
}

/// The values of `count` linear combinations. Each term names the one that it is part of.
fn combinations<G: Group>(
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
    let mut values: Vec<_> = summands.iter().map(|row| row.first().copied().unwrap_or_else(Affine::identity)).collect();
    let (sums, unfinished) = with_at_least(2, &summands);
    sums.into_iter().zip(group.sums_vartime(&unfinished)).for_each(|(sum, value)| values[sum] = value);
    values
}

/// The rows of that length or more, after their positions.
fn with_at_least<T>(length: usize, rows: &[Vec<T>]) -> (Vec<usize>, Vec<&[T]>) {
    rows.iter().map(Vec::as_slice).enumerate().filter(|(_, row)| row.len() >= length).unzip()
}
