//! Equations whose G1 arguments are linear combinations, as those of proof systems are.
//!
//! A weight is folded into the coefficients modulo r, and the coefficients of equal points are added
//! up, before any group arithmetic. So a point of a verifying key is multiplied once for a pool.

use ark_ff::{One, Zero};
use indexmap::IndexMap;

use super::{Check, Loops, sums};
use pairingd_curves::curve::{Affine, Gt, PairingCurve, PointPair};
use pairingd_curves::engine::{Engine, rows};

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
        let Ok(values) = super::evaluate(engine, &[&[pair]]);
        Self { pair, value: values[0] }
    }
}

impl<'a, C: PairingCurve> Check<C> for &'a Linear<'a, C> {
    /// Runs of neighbours: the equations of one call share a key, and so have the same shape.
    fn deal(equations: &[Self], count: usize) -> Vec<Vec<usize>> {
        let total = equations.len();
        (0..count).map(|pool| (pool * total / count..(pool + 1) * total / count).collect()).collect()
    }

    /// As for KZG's openings: no pair is any equation's own.
    fn collapse(equations: &[Self]) -> bool {
        let partners = |equation: &Self| equation.terms.iter().map(|term| term.g2);
        equations.windows(2).all(|two| partners(&two[0]).eq(partners(&two[1])))
    }

    fn each<L: Loops<C>>(loops: &L, equations: &[Self]) -> Result<Vec<bool>, L::Error> {
        let engine = loops.engine();
        let products = merge(engine, equations.iter().map(|equation| equation.terms.clone()));
        let values = engine.pairing.final_exps(&loops.miller_loops(&rows(&products))?);
        let claimed = equations.iter().map(|equation| equation.equals.map_or_else(Gt::one, |known| known.value));
        Ok(values.into_iter().zip(claimed).map(|(value, claimed)| value == claimed).collect())
    }

    fn weighted(engine: &Engine<C>, pools: &[Vec<(Self, u64)>]) -> Vec<Vec<PointPair<C>>> {
        let weigh = |&(equation, weight): &(Self, u64)| {
            let weight = C::Scalar::from(weight);
            let divisor =
                equation.equals.map(|Pairing { pair, .. }| Term { coefficient: -weight, g1: &pair.g1, g2: &pair.g2 });
            equation
                .terms
                .iter()
                .map(move |term| Term { coefficient: term.coefficient * weight, ..*term })
                .chain(divisor)
        };
        merge(engine, pools.iter().map(|pool| pool.iter().flat_map(weigh).collect()))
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
    let sums = sums::combinations(&*engine.g1, partners.len(), terms);
    for ((product, &g2), g1) in partners.into_keys().zip(sums) {
        merged[product].extend(Some(PointPair { g1, g2 }).filter(|pair| !pair.is_trivial_vartime()));
    }
    merged
}
