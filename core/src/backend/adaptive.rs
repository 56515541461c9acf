//! Sends each call to the vector engine or to the scalar one, whichever is faster for its size.

use zeroize::Zeroizing;

use pairingd_curves::curve::{
    Affine, Coefficients, ConstantTime, Coordinates, Curve, Group, Gt, Hashable, Miller, PairingCurve, PointPair,
};
use pairingd_curves::engine::{
    Engine, GroupCosts, GroupEngine, NotMember, PairingCosts, PairingEngine, Weight, Weighted,
};
use pairingd_curves::secret::Secret;

/// The least work for which the vector engine wins, by `scripts/bench break-evens` on Ice Lake.
/// Miller loops and final exponentiations are always faster in lanes.
#[derive(Clone, Copy)]
struct BreakEvens {
    /// Points or elements of GT to be checked, hashed or multiplied by a secret.
    elements: usize,
    /// With [`ROW_ADDITIONS`] for each row.
    additions: usize,
    /// With [`ROW_TERMS`] for each row.
    weighted_terms: usize,
}

/// What a scalar engine pays for each row, and a vector for eight: the inversion, and the doublings.
const ROW_ADDITIONS: usize = 12;
const ROW_TERMS: usize = 2;

const AGAINST_BLST: BreakEvens = BreakEvens { elements: 2, additions: 80, weighted_terms: 6 };
const AGAINST_ARKWORKS: BreakEvens = BreakEvens { elements: 1, additions: 64, weighted_terms: 4 };

pub fn engine<C: PairingCurve>(vector: Engine<C>, scalar: Engine<C>) -> Engine<C> {
    let from = if C::ID == Curve::Bls12_381 { AGAINST_BLST } else { AGAINST_ARKWORKS };
    // With no subgroup to check, a lone point has nothing to spread across the lanes.
    let has_cofactor = !matches!(C::ID, Curve::Bn254 | Curve::Fp254Bnb);
    let g1_from = if has_cofactor { from } else { BreakEvens { elements: 2, ..from } };
    Engine {
        g1: Box::new(Adaptive { vector: vector.g1, scalar: scalar.g1, from: g1_from }),
        g2: Box::new(Adaptive { vector: vector.g2, scalar: scalar.g2, from }),
        pairing: Box::new(Adaptive { vector: vector.pairing, scalar: scalar.pairing, from }),
    }
}

struct Adaptive<E: ?Sized> {
    vector: Box<E>,
    scalar: Box<E>,
    from: BreakEvens,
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
        self.choose(claims.len(), self.from.elements).validate(claims)
    }

    fn sums_vartime(&self, rows: &[&[Affine<G>]]) -> Vec<Affine<G>> {
        self.choose(terms(rows) + ROW_ADDITIONS * rows.len(), self.from.additions).sums_vartime(rows)
    }

    fn weighted_sums_vartime(&self, rows: &[&[Weighted<G>]]) -> Vec<Affine<G>> {
        self.choose(terms(rows) + ROW_TERMS * rows.len(), self.from.weighted_terms).weighted_sums_vartime(rows)
    }

    fn map_to_group(&self, inputs: &[[G::Field; 2]]) -> Vec<Affine<G>>
    where
        G: Hashable,
    {
        self.choose(inputs.len(), self.from.elements).map_to_group(inputs)
    }

    fn mul_secrets(&self, terms: &[(&Secret, Affine<G>)]) -> Zeroizing<Vec<Affine<G>>>
    where
        G: ConstantTime,
    {
        self.choose(terms.len(), self.from.elements).mul_secrets(terms)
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
        self.vector.miller_loops(rows)
    }

    fn products(&self, rows: &[&[Miller<C>]]) -> Vec<Miller<C>> {
        self.vector.products(rows)
    }

    fn final_exps(&self, values: &[Miller<C>]) -> Vec<Gt<C>> {
        self.vector.final_exps(values)
    }

    fn are_in_gt(&self, claims: &[Coefficients<C>]) -> Vec<bool> {
        self.choose(claims.len(), self.from.elements).are_in_gt(claims)
    }

    fn powers_vartime(&self, rows: &[&[(Gt<C>, Weight)]]) -> Vec<Gt<C>> {
        self.choose(terms(rows), self.from.elements).powers_vartime(rows)
    }
}

fn terms<T>(rows: &[&[T]]) -> usize {
    rows.iter().map(|row| row.len()).sum()
}
