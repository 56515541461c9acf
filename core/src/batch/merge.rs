//! Shortens products by bilinearity: e(P, Q)^a e(P′, Q)^b = e(aP + bP′, Q), and likewise in G2.

use super::{PointMap, sums};
use pairingd_curves::curve::{Affine, Group, PairingCurve, PointPair};
use pairingd_curves::engine::{Engine, GroupEngine, Weighted, rows};

/// Products with the same values as the given ones.
pub fn plain<C: PairingCurve>(engine: &Engine<C>, products: &[&[PointPair<C>]]) -> Vec<Vec<PointPair<C>>> {
    let products = products.iter().map(|pairs| pairs.iter().map(|pair| (pair, ())).collect());
    merge(engine, products.collect())
}

/// Products with the values that the given ones have when each pairing is raised to its weight.
pub fn weighted<C: PairingCurve>(
    engine: &Engine<C>,
    products: Vec<Vec<(&PointPair<C>, u64)>>,
) -> Vec<Vec<PointPair<C>>> {
    merge(engine, products)
}

fn merge<C: PairingCurve, W: Factor>(
    engine: &Engine<C>,
    products: Vec<Vec<(&PointPair<C>, W)>>,
) -> Vec<Vec<PointPair<C>>> {
    let mut merged = vec![Vec::new(); products.len()];
    let (mut g1_sums, mut g2_sums) = (Sums::default(), Sums::default());
    for (product, mut pairs) in products.into_iter().enumerate() {
        pairs.retain(|(pair, _)| !pair.is_trivial_vartime());
        let g1_uses = count(pairs.iter().map(|(pair, _)| &pair.g1));
        let g2_uses = count(pairs.iter().map(|(pair, _)| &pair.g2));
        for (pair, weight) in pairs {
            // The point that more pairs share stays. In a tie G2 does, since sums in G1 cost less.
            if g2_uses[&pair.g2] >= g1_uses[&pair.g1] {
                g1_sums.add(product, &pair.g2, (pair.g1, weight));
            } else {
                g2_sums.add(product, &pair.g1, (pair.g2, weight));
            }
        }
    }
    for ((product, &g2), g1) in g1_sums.evaluate(&*engine.g1) {
        merged[product].push(PointPair { g1, g2 });
    }
    for ((product, &g1), g2) in g2_sums.evaluate(&*engine.g2) {
        merged[product].push(PointPair { g1, g2 });
    }
    merged
}

fn count<'a, G: Group>(points: impl Iterator<Item = &'a Affine<G>>) -> PointMap<&'a Affine<G>, usize> {
    let mut uses = PointMap::default();
    points.for_each(|point| *uses.entry(point).or_default() += 1);
    uses
}

/// The sums to be taken in `G`: one for each product and each point of `Other` that stays in it.
struct Sums<'a, G: Group, Other: Group, W>(PointMap<(usize, &'a Affine<Other>), Terms<G, W>>);

type Terms<G, W> = Vec<(Affine<G>, W)>;

impl<G: Group, Other: Group, W> Default for Sums<'_, G, Other, W> {
    fn default() -> Self {
        Self(PointMap::default())
    }
}

impl<'a, G: Group, Other: Group, W: Factor> Sums<'a, G, Other, W> {
    fn add(&mut self, product: usize, partner: &'a Affine<Other>, term: (Affine<G>, W)) {
        self.0.entry((product, partner)).or_insert_with(|| Vec::with_capacity(1)).push(term);
    }

    fn evaluate(self, group: &dyn GroupEngine<G>) -> impl Iterator<Item = ((usize, &'a Affine<Other>), Affine<G>)> {
        let (places, terms): (Vec<_>, Vec<_>) = self.0.into_iter().unzip();
        places.into_iter().zip(W::sums(group, terms))
    }
}

/// A 64-bit weight, or `()` for none.
trait Factor: Copy {
    fn sums<G: Group>(group: &dyn GroupEngine<G>, terms: Vec<Terms<G, Self>>) -> Vec<Affine<G>>;
}

impl Factor for u64 {
    fn sums<G: Group>(group: &dyn GroupEngine<G>, terms: Vec<Terms<G, u64>>) -> Vec<Affine<G>> {
        let weighted =
            |row: &Terms<G, u64>| row.iter().map(|&(point, weight)| Weighted::short(point, weight)).collect();
        group.weighted_sums_vartime(&rows(&terms.iter().map(weighted).collect::<Vec<_>>()))
    }
}

impl Factor for () {
    fn sums<G: Group>(group: &dyn GroupEngine<G>, terms: Vec<Terms<G, ()>>) -> Vec<Affine<G>> {
        let points = |row: Terms<G, ()>| row.into_iter().map(|(point, ())| point).collect();
        sums::plain(group, &terms.into_iter().map(points).collect::<Vec<_>>())
    }
}
