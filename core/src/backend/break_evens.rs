//! The least work for which the vector engine beats the scalar one, by `scripts/bench break-evens` on
//! Ice Lake. Miller loops and final exponentiations are always faster in lanes.

use pairingd_curves::curve::Curve;

#[derive(Clone, Copy)]
pub struct BreakEvens {
    /// Points to be decompressed, hashed or multiplied by a secret, or elements of GT.
    pub elements: usize,
    /// Points to be checked, if none is compressed.
    pub whole_points: usize,
    /// With [`ROW_ADDITIONS`] for each row.
    pub additions: usize,
    /// With [`ROW_TERMS`] for each row.
    pub weighted_terms: usize,
}

/// What a scalar engine pays for each row, and a vector for eight: the inversion, and the doublings.
pub const ROW_ADDITIONS: usize = 12;
pub const ROW_TERMS: usize = 2;

const AGAINST_BLST: BreakEvens = BreakEvens { elements: 2, whole_points: 1, additions: 64, weighted_terms: 5 };
const AGAINST_ARKWORKS: BreakEvens = BreakEvens { elements: 1, whole_points: 1, additions: 64, weighted_terms: 4 };

/// For G1, and for G2 and GT.
pub fn of(curve: Curve) -> [BreakEvens; 2] {
    match curve {
        Curve::Bls12_381 => [BreakEvens { additions: 108, weighted_terms: 6, ..AGAINST_BLST }, AGAINST_BLST],
        // With no subgroup to check, a point of G1 has little to spread across the lanes.
        Curve::Bn254 | Curve::Fp254Bnb => {
            [BreakEvens { elements: 2, whole_points: 6, additions: 144, ..AGAINST_ARKWORKS }, AGAINST_ARKWORKS]
        }
        _ => [AGAINST_ARKWORKS; 2],
    }
}
