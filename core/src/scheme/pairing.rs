//! Products of pairings of callers' points: whether they are one, and what they are.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;

use super::decode::{Decoded, Decoder, located};
use super::{Context, Divisible, Partials, Scheme, stage, times};
use crate::answer::{ItemError, Reason, Verdict};
use crate::batch::{self, Equation};
use crate::encoding::Encoding;
use pairingd_curves::curve::{Gt, Miller, PairingCurve, PointPair};
use pairingd_curves::engine::rows;

/// The arguments of one pairing in a product. If either is the identity, the pairing is one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pair {
    /// A point of G1.
    pub g1: Bytes,
    /// A point of G2.
    pub g2: Bytes,
    /// Pairs −`g1` instead, so that e(a, b) = e(c, d) can be checked with no arithmetic.
    pub negate: bool,
}

pub struct CheckPairings<C: PairingCurve>(pub Products<C>);
pub struct ComputePairings<C: PairingCurve>(pub Products<C>);

/// What the two have in common.
pub struct Products<C: PairingCurve> {
    pub context: Arc<Context<C>>,
    pub encoding: Encoding,
}

impl<C: PairingCurve> Scheme for CheckPairings<C> {
    type Item = Vec<Pair>;
    type Answer = Verdict;

    fn cost(&self, pairs: &Vec<Pair>) -> Duration {
        times(self.0.cost_of_pair() + self.0.context.engine.g1.costs().weight, pairs.len())
    }

    fn answer(&self, items: &[&Vec<Pair>]) -> Vec<Verdict> {
        self.0.context.verdicts(self.0.decode(items, 0))
    }
}

impl<C: PairingCurve> Divisible for CheckPairings<C> {
    type Partial = Miller<C>;

    fn terms(&self, pairs: &Vec<Pair>) -> usize {
        pairs.len()
    }

    fn dearest_term(&self) -> Duration {
        self.0.cost_of_pair()
    }

    fn cost_of_conclusion(&self, _: &Vec<Pair>) -> Duration {
        self.0.cost_of_product()
    }

    fn partial(&self, pairs: &Vec<Pair>, terms: Range<usize>) -> Result<Miller<C>, ItemError> {
        self.0.partial(pairs, terms)
    }

    fn conclude(&self, _: &[&Vec<Pair>], partials: Vec<Partials<Self>>) -> Vec<Verdict> {
        self.0.context.verdicts_on_products(partials)
    }
}

impl<C: PairingCurve> Scheme for ComputePairings<C> {
    type Item = Vec<Pair>;
    type Answer = Result<Vec<u8>, ItemError>;

    fn cost(&self, pairs: &Vec<Pair>) -> Duration {
        times(self.0.cost_of_pair(), pairs.len()) + times(self.0.cost_of_product(), pairs.len().min(1))
    }

    fn answer(&self, items: &[&Vec<Pair>]) -> Vec<Self::Answer> {
        let engine = &self.0.context.engine;
        self.write(stage::on_sound(self.0.decode(items, 0), |products| batch::evaluate(engine, &rows(&products))))
    }
}

impl<C: PairingCurve> Divisible for ComputePairings<C> {
    type Partial = Miller<C>;

    fn terms(&self, pairs: &Vec<Pair>) -> usize {
        pairs.len()
    }

    fn dearest_term(&self) -> Duration {
        self.0.cost_of_pair()
    }

    fn cost_of_conclusion(&self, _: &Vec<Pair>) -> Duration {
        self.0.cost_of_product()
    }

    fn partial(&self, pairs: &Vec<Pair>, terms: Range<usize>) -> Result<Miller<C>, ItemError> {
        self.0.partial(pairs, terms)
    }

    fn conclude(&self, _: &[&Vec<Pair>], partials: Vec<Partials<Self>>) -> Vec<Self::Answer> {
        self.write(self.0.context.whole_products(partials))
    }
}

impl<C: PairingCurve> ComputePairings<C> {
    fn write(&self, values: Vec<Result<Gt<C>, ItemError>>) -> Vec<Result<Vec<u8>, ItemError>> {
        values.into_iter().map(|value| Ok(self.0.encoding.write_gt(&value?))).collect()
    }
}

impl<C: PairingCurve> Products<C> {
    fn cost_of_pair(&self) -> Duration {
        let engine = &self.context.engine;
        engine.g1.costs().validate + engine.g2.costs().validate + engine.pairing.costs().pair
    }

    fn cost_of_product(&self) -> Duration {
        self.context.engine.pairing.costs().product
    }

    fn partial(&self, pairs: &[Pair], terms: Range<usize>) -> Result<Miller<C>, ItemError> {
        Ok(self.context.partial_product(&self.decode(&[&pairs[terms.clone()]], terms.start).remove(0)?))
    }

    /// `first` is the position in its item of each list's first pair.
    fn decode(&self, lists: &[impl AsRef<[Pair]>], first: usize) -> Vec<Result<Equation<C>, ItemError>> {
        let (engine, encoding) = (&self.context.engine, self.encoding);
        let side = |point: fn(&Pair) -> &[u8]| lists.iter().map(|pairs| pairs.as_ref().iter().map(point)).collect();
        let g1 = Decoder { group: &*engine.g1, encoding, cache: None }.lists(side(|pair| &pair.g1));
        let g2 = Decoder { group: &*engine.g2, encoding, cache: None }.lists(side(|pair| &pair.g2));
        lists.iter().zip(g1).zip(g2).map(|((pairs, g1), g2)| equation(pairs.as_ref(), g1, g2, first)).collect()
    }
}

fn equation<C: PairingCurve>(
    pairs: &[Pair],
    g1: Vec<Decoded<C::G1>>,
    g2: Vec<Decoded<C::G2>>,
    first: usize,
) -> Result<Equation<C>, ItemError> {
    if pairs.is_empty() {
        return Err(ItemError::new(Reason::Empty, "pairs", "a product needs at least one pair"));
    }
    let pair = |(i, pair): (usize, &Pair)| {
        let g1 = located(g1[i], || format!("pairs[{}].g1", first + i))?;
        let g2 = located(g2[i], || format!("pairs[{}].g2", first + i))?;
        Ok(PointPair { g1: if pair.negate { -g1 } else { g1 }, g2 })
    };
    pairs.iter().enumerate().map(pair).collect()
}
