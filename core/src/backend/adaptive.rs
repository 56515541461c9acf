//! Sends each call to the vector engine or to the scalar one, whichever is faster for its size.
//! A vector takes as long with one lane filled as with eight.

use zeroize::Zeroizing;

use pairingd_curves::curve::{
    Affine, Coefficients, ConstantTime, Coordinates, Group, Gt, Hashable, Miller, PairingCurve, PointPair,
};
use pairingd_curves::engine::{
    Engine, GroupCosts, GroupEngine, NotMember, PairingCosts, PairingEngine, Weight, Weighted,
};
use pairingd_curves::secret::Secret;

// The least work for which the vector engine wins, on Zen 5 against blst.

/// Points, pairs or final exponentiations.
const ELEMENTS: usize = 2;
const WEIGHTED_TERMS: usize = 3;
/// Additions, with eight for each row's inversion: one in lanes takes as long as a dozen in blst.
const ADDITIONS: usize = 160;
const MILLER_FACTORS: usize = 32;

pub fn engine<C: PairingCurve>(vector: Engine<C>, scalar: Engine<C>) -> Engine<C> {
    Engine {
        g1: Box::new(Adaptive { vector: vector.g1, scalar: scalar.g1 }),
        g2: Box::new(Adaptive { vector: vector.g2, scalar: scalar.g2 }),
        pairing: Box::new(Adaptive { vector: vector.pairing, scalar: scalar.pairing }),
    }
}

struct Adaptive<E: ?Sized> {
    vector: Box<E>,
    scalar: Box<E>,
}

impl<E: ?Sized> Adaptive<E> {
    fn choose(&self, work: usize, break_even: usize) -> &E {
        if work >= break_even { &self.vector } else { &self.scalar }
    }
}

impl<G: Group> GroupEngine<G> for Adaptive<dyn GroupEngine<G>> {
    fn costs(&self) -> GroupCosts {
        self.vector.costs()
    }

    fn validate(&self, claims: &[Coordinates<G>]) -> Vec<Result<Affine<G>, NotMember>> {
        self.choose(claims.len(), ELEMENTS).validate(claims)
    }

    fn sums_vartime(&self, rows: &[&[Affine<G>]]) -> Vec<Affine<G>> {
        self.choose(terms(rows) + 8 * rows.len(), ADDITIONS).sums_vartime(rows)
    }

    fn weighted_sums_vartime(&self, rows: &[&[Weighted<G>]]) -> Vec<Affine<G>> {
        self.choose(terms(rows), WEIGHTED_TERMS).weighted_sums_vartime(rows)
    }

    fn map_to_group(&self, inputs: &[[G::Field; 2]]) -> Vec<Affine<G>>
    where
        G: Hashable,
    {
        self.choose(inputs.len(), ELEMENTS).map_to_group(inputs)
    }

    fn mul_secrets(&self, terms: &[(&Secret, Affine<G>)]) -> Zeroizing<Vec<Affine<G>>>
    where
        G: ConstantTime,
    {
        self.choose(terms.len(), ELEMENTS).mul_secrets(terms)
    }
}

impl<C: PairingCurve> PairingEngine<C> for Adaptive<dyn PairingEngine<C>> {
    fn costs(&self) -> PairingCosts {
        self.vector.costs()
    }

    fn width(&self) -> usize {
        self.vector.width()
    }

    fn miller_loops(&self, rows: &[&[PointPair<C>]]) -> Vec<Miller<C>> {
        self.choose(terms(rows), ELEMENTS).miller_loops(rows)
    }

    fn products(&self, rows: &[&[Miller<C>]]) -> Vec<Miller<C>> {
        self.choose(terms(rows), MILLER_FACTORS).products(rows)
    }

    fn final_exps(&self, values: &[Miller<C>]) -> Vec<Gt<C>> {
        self.choose(values.len(), ELEMENTS).final_exps(values)
    }

    fn are_in_gt(&self, claims: &[Coefficients<C>]) -> Vec<bool> {
        self.choose(claims.len(), ELEMENTS).are_in_gt(claims)
    }

    fn powers_vartime(&self, rows: &[&[(Gt<C>, Weight)]]) -> Vec<Gt<C>> {
        self.choose(terms(rows), ELEMENTS).powers_vartime(rows)
    }
}

fn terms<T>(rows: &[&[T]]) -> usize {
    rows.iter().map(|row| row.len()).sum()
}
