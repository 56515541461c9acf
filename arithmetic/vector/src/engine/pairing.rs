//! The pairing in lanes.

use std::ops::RangeInclusive;

use super::strands::{self, Bundle, vectors};
use crate::field::{InLanes, Sextic};
use crate::lanes::{Lanes, WIDTH};
use crate::pairing::Pair;
use pairingd_curves::curve::{Affine, Gt, Miller, PairingCurve, PointPair};
use pairingd_curves::engine::{PairingCosts, PairingEngine};

/// A pair's state takes 7 KiB, and the loop walks over all of them for each bit.
const MILLER_DEPTHS: RangeInclusive<usize> = 1..=40;
/// At least 8, so that multiplying the strands' results soon comes to an end.
const PRODUCT_DEPTHS: RangeInclusive<usize> = 8..=64;
/// This many final exponentiations share an inversion, and their state stays in the cache.
const BLOCK: usize = 16 * WIDTH;

type MillerLoop<L, C> = fn(&mut [Pair<L, C>]) -> Sextic<L, C>;
/// It takes a value and its inverse.
type FinalExp<L, C> = fn(&Sextic<L, C>, &Sextic<L, C>) -> Sextic<L, C>;

/// The fields are what differs among families of curves.
pub struct VectorPairing<L: Lanes, C: PairingCurve<Base: InLanes>> {
    pub miller_loop: MillerLoop<L, C>,
    pub final_exp: FinalExp<L, C>,
    pub costs: PairingCosts,
}

impl<L: Lanes, C: PairingCurve<Base: InLanes>> PairingEngine<C> for VectorPairing<L, C> {
    fn costs(&self) -> PairingCosts {
        self.costs
    }

    fn width(&self) -> usize {
        WIDTH
    }

    fn miller_loops(&self, rows: &[&[PointPair<C>]]) -> Vec<Miller<C>> {
        let trivial = PointPair { g1: Affine::identity(), g2: Affine::identity() };
        let run = |bundle: &Bundle<PointPair<C>>| {
            (self.miller_loop)(&mut bundle.steps(&trivial).map(Pair::import).collect::<Vec<_>>()).export().map(Miller)
        };
        let partial = strands::fold(rows, MILLER_DEPTHS, |bundles| bundles.iter().flat_map(run).collect());
        strands::join(partial, Miller::one(), |rows| self.products(rows))
    }

    fn products(&self, rows: &[&[Miller<C>]]) -> Vec<Miller<C>> {
        let one = Miller::one();
        let run = |bundle: &Bundle<Miller<C>>| {
            let product = bundle.steps(&one).map(import::<L, C>).reduce(|product, factor| product.mul(&factor));
            product.map_or([one; WIDTH], |product| product.export().map(Miller))
        };
        let partial = strands::fold(rows, PRODUCT_DEPTHS, |bundles| bundles.iter().flat_map(run).collect());
        strands::join(partial, one, |rows| self.products(rows))
    }

    fn are_in_gt(&self, _: &[pairingd_curves::curve::Coefficients<C>]) -> Vec<bool> {
        todo!()
    }

    fn powers_vartime(&self, _: &[&[(Gt<C>, pairingd_curves::engine::Weight)]]) -> Vec<Gt<C>> {
        todo!()
    }

    fn final_exps(&self, values: &[Miller<C>]) -> Vec<Gt<C>> {
        let mut results = Vec::with_capacity(values.len().next_multiple_of(WIDTH));
        for block in values.chunks(BLOCK) {
            let block: Vec<_> = vectors(block).map(import::<L, C>).collect();
            for (value, inverse) in block.iter().zip(&Sextic::inverses(&block)) {
                results.extend((self.final_exp)(value, inverse).export().map(Gt));
            }
        }
        results.truncate(values.len());
        results
    }
}

fn import<L: Lanes, C: PairingCurve<Base: InLanes>>(values: [&Miller<C>; WIDTH]) -> Sextic<L, C> {
    Sextic::import(values.map(|value| &value.0))
}
