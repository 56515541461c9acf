//! G1 and G2 in lanes.

use std::ops::RangeInclusive;

use zeroize::Zeroizing;

use super::strands::{self, Bundle, vectors};
use crate::field::{Field, InLanes, Roots};
use crate::group::{Coordinate, Digits, Multiples, Point, linear_combination, map_to_curve};
use crate::lanes::{Lanes, WIDTH};
use pairingd_curves::curve::{Affine, ConstantTime, Coordinates, Group, Hashable};
use pairingd_curves::engine::NotMember;
use pairingd_curves::engine::{GroupCosts, GroupEngine, Weighted};
use pairingd_curves::secret::{Secret, wipe};

/// Points are validated and hashed this many at a time, which keeps their state in the cache.
const BLOCK: usize = 16 * WIDTH;
/// At least 8, so that summing the strands' results soon comes to an end.
const SUM_DEPTHS: RangeInclusive<usize> = 8..=64;
/// A term's multiples take up to 24 KiB.
const WEIGHTED_DEPTHS: RangeInclusive<usize> = 1..=16;

/// The fields are what differs among families of curves.
pub struct VectorGroup<L: Lanes, G: Group<Field: InLanes>> {
    pub in_subgroup: fn(&Point<L, G>) -> L::Mask,
    pub clear_cofactor: fn(&Point<L, G>) -> Point<L, G>,
    pub costs: GroupCosts,
}

impl<L: Lanes, G: Group<Field: InLanes>> GroupEngine<G> for VectorGroup<L, G>
where
    Coordinate<L, G>: Roots<L>,
{
    fn costs(&self) -> GroupCosts {
        self.costs
    }

    fn validate(&self, claims: &[Coordinates<G>]) -> Vec<Result<Affine<G>, NotMember>> {
        let mut results = Vec::with_capacity(claims.len());
        for block in claims.chunks(BLOCK) {
            let points = Point::<L, G>::decompress_each(&vectors(block).collect::<Vec<_>>());
            for (claims, (point, on_curve)) in block.chunks(WIDTH).zip(&points) {
                let (on_curve, in_subgroup) = (L::reveal(*on_curve), L::reveal((self.in_subgroup)(point)));
                let y = point.y.export();
                results.extend(claims.iter().enumerate().map(|(lane, claim)| {
                    match (on_curve[lane], in_subgroup[lane]) {
                        (false, _) => Err(NotMember::NotOnCurve),
                        (true, false) => Err(NotMember::NotInSubgroup),
                        (true, true) => Ok(claim.completed_by(y[lane])),
                    }
                }));
            }
        }
        results
    }

    fn sums_vartime(&self, rows: &[&[Affine<G>]]) -> Vec<Affine<G>> {
        let identity = Affine::identity();
        let sum = |bundle: &Bundle<Affine<G>>| {
            let mut terms = bundle.steps(&identity).map(Point::<L, G>::import);
            let mut sum = terms.next().unwrap_or_else(Point::identity);
            terms.for_each(|term| sum.add(&term));
            sum
        };
        let partial =
            strands::fold(rows, SUM_DEPTHS, |bundles| Point::export_each(&Vec::from_iter(bundles.iter().map(sum))));
        strands::join(partial, identity, |rows| self.sums_vartime(rows))
    }

    fn weighted_sums_vartime(&self, rows: &[&[Weighted<G>]]) -> Vec<Affine<G>> {
        let nothing = Weighted::short(Affine::identity(), 0);
        let sum = |bundle: &Bundle<Weighted<G>>| {
            let bytes = bundle.steps(&nothing).flatten().map(|term| term.weight.bits().div_ceil(8)).max().unwrap_or(1);
            let digits = |terms: [&Weighted<G>; WIDTH]| Digits::new(terms.map(|term| &term.weight.0[..]), 8 * bytes);
            let multiples = |terms: [&Weighted<G>; WIDTH]| Multiples::of(&Point::import(terms.map(|term| &term.point)));
            let digits: Vec<_> = bundle.steps(&nothing).map(digits).collect();
            linear_combination::<L, G>(&bundle.steps(&nothing).map(multiples).zip(&digits).collect::<Vec<_>>())
        };
        let partial = strands::fold(rows, WEIGHTED_DEPTHS, |bundles| {
            Point::export_each(&Vec::from_iter(bundles.iter().map(sum)))
        });
        strands::join(partial, nothing.point, |rows| self.sums_vartime(rows))
    }

    fn map_to_group(&self, inputs: &[[G::Field; 2]]) -> Vec<Affine<G>>
    where
        G: Hashable,
    {
        let mut points = Vec::with_capacity(inputs.len().div_ceil(WIDTH));
        for block in inputs.chunks(BLOCK) {
            let import = |inputs: [&[G::Field; 2]; WIDTH]| [0, 1].map(|i| Field::import(inputs.map(|both| &both[i])));
            let mapped = map_to_curve::<L, G>(&vectors(block).flat_map(import).collect::<Vec<_>>());
            points.extend(mapped.as_chunks().0.iter().map(|[a, b]| (self.clear_cofactor)(&a.plus(b))));
        }
        let mut points = Point::export_each(&points);
        points.truncate(inputs.len());
        points
    }

    /// Gallant, Lambert and Vanstone: kP = k₀P + k₁(λP), with half as many doublings.
    fn mul_secrets(&self, terms: &[(&Secret, Affine<G>)]) -> Zeroizing<Vec<Affine<G>>>
    where
        G: ConstantTime,
    {
        let beta = Field::constant(&G::BETA);
        let multiply = |terms: [&(&Secret, Affine<G>); WIDTH]| {
            let [k0, k1] = &[0, 1].map(|half| Digits::new(terms.map(|(k, _)| &k.expose_halves()[half][..]), 128));
            let multiples = Multiples::of(&Point::<L, G>::import(terms.map(|(_, point)| point)));
            let images = multiples.map(|multiple| multiple.endomorphism(&beta));
            linear_combination(&[(multiples, k0), (images, k1)])
        };
        let projective: Vec<_> = vectors(terms).map(multiply).collect();
        let mut products = Zeroizing::new(Point::export_each(&projective));
        products.truncate(terms.len());
        wipe(projective);
        products
    }
}
