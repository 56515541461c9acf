//! Combines shares of a signature or of an identity key, and names the bad ones.
//!
//! Each share is a signature under its party's public key, and is verified as one. So recovery
//! succeeds whenever enough good shares are there, whatever else is.
//!
//! That treats the shares as public, also those of an identity key: the time may depend on them, and
//! only the stack and the result are wiped. A key that must stay secret is combined by its owner.

use std::collections::HashSet;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::{Commitments, Recovery, Share, Shares, Signed, interpolation};
use crate::answer::{ItemError, Reason, Verdict};
use crate::scheme::bls::{Bls, Variant, blinded_point};
use crate::scheme::{Divisible, Partials, Scheme, Shared, stage, times};
use pairingd_curves::curve::Affine;
use pairingd_curves::engine::rows;
use pairingd_curves::secret::{SecretBytes, wipe, wiping_stack};

pub struct Recover<V: Variant, Item> {
    bls: Bls<V>,
    commitments: Commitments<V::Key>,
    item: PhantomData<fn(Item)>,
}

/// Some of an item's shares, verified. The points are behind pointers, since a bad share may have
/// taken two bytes to send.
pub struct Checked<V: Variant> {
    signed: Arc<Affine<V::Signature>>,
    /// `None` for a bad share.
    values: Vec<Option<Box<Affine<V::Signature>>>>,
}

/// The point that an item's shares should be multiples of.
type SignedPoint<V> = Result<Arc<Affine<<V as Variant>::Signature>>, ItemError>;

impl<V: Variant> Clone for Checked<V> {
    fn clone(&self) -> Self {
        Self { signed: self.signed.clone(), values: self.values.clone() }
    }
}

impl<V: Variant, Item: Shares> Scheme for Recover<V, Item> {
    type Item = Item;
    type Answer = Recovery;

    fn cost(&self, item: &Item) -> Duration {
        self.cost_of_piece(item, 0..item.shares().len()) + self.cost_of_conclusion(item)
    }

    fn answer(&self, items: &[&Item]) -> Vec<Recovery> {
        let checked = self.check(self.signed_points(items), items.iter().map(|item| item.shares()));
        self.conclude(items, checked.into_iter().map(|checked| Ok(vec![checked?])).collect())
    }
}

impl<V: Variant, Item: Shares> Divisible for Recover<V, Item> {
    type Partial = Checked<V>;

    fn terms(&self, item: &Item) -> usize {
        item.shares().len()
    }

    fn dearest_term(&self) -> Duration {
        // The powers of an index have up to four words, and a weight is priced for one.
        let threshold = self.commitments.threshold();
        let public_share = times(self.bls.key_group().costs().weight, threshold * threshold.min(4));
        public_share + self.bls.cost_of_signature() + self.bls.context.engine.pairing.costs().pair
    }

    fn cost_of_piece(&self, item: &Item, terms: Range<usize>) -> Duration {
        let bytes = item.signed().map_or(0, |(Signed::Message(bytes) | Signed::BlindedPoint(bytes))| bytes.len());
        self.bls.cost_of_message(if terms.start == 0 { bytes } else { 0 }) + times(self.dearest_term(), terms.len())
    }

    fn cost_of_conclusion(&self, item: &Item) -> Duration {
        let terms = self.commitments.threshold().min(item.shares().len());
        times(self.bls.signature_group().costs().weight, 4 * terms) + self.bls.cost_of_message(0)
    }

    fn partial(&self, item: &Item, terms: Range<usize>, shared: &Shared) -> Result<Checked<V>, ItemError> {
        let signed = shared.get_or_init(|| self.signed_points(&[item]));
        self.check(signed.clone(), [&item.shares()[terms]].into_iter()).remove(0)
    }

    fn conclude(&self, items: &[&Item], partials: Vec<Partials<Self>>) -> Vec<Recovery> {
        let mut rejected = vec![Vec::new(); items.len()];
        let chosen = items.iter().zip(partials).zip(&mut rejected);
        let chosen = chosen.map(|((item, checked), rejected)| self.choose(item.shares(), &checked?, rejected));
        let results = stage::on_sound(chosen.collect(), |quorums| wiping_stack(|| self.combine(&quorums)));
        results.into_iter().zip(rejected).map(|(result, rejected)| Recovery { result, rejected }).collect()
    }
}

/// A point that was signed, and as many good shares as the threshold.
struct Quorum<V: Variant> {
    signed: Affine<V::Signature>,
    shares: Vec<(u64, Affine<V::Signature>)>,
}

impl<V: Variant, Item: Shares> Recover<V, Item> {
    pub fn new(bls: Bls<V>, commitments: Commitments<V::Key>) -> Self {
        Self { bls, commitments, item: PhantomData }
    }

    fn check<'a>(
        &self,
        signed: Vec<SignedPoint<V>>,
        lists: impl Iterator<Item = &'a [Share]>,
    ) -> Vec<Result<Checked<V>, ItemError>> {
        let lists = signed.into_iter().zip(lists).map(|(signed, shares)| Ok((signed?, shares)));
        stage::on_sound(lists.collect(), |lists| {
            let claims = lists.iter().map(|(signed, shares)| shares.iter().map(move |share| (**signed, share)));
            let values = stage::on_lists(claims, |claims| wiping_stack(|| self.verify(&claims)));
            lists.into_iter().zip(values).map(|((signed, _), values)| Checked { signed, values }).collect()
        })
    }

    fn signed_points(&self, items: &[&Item]) -> Vec<SignedPoint<V>> {
        let points = stage::on_sound(items.iter().map(|item| item.signed()).collect(), |signed| {
            let (mut messages, mut points) = (Vec::new(), Vec::new());
            for signed in &signed {
                match signed {
                    Signed::Message(message) => messages.push((self.commitments.group_key(), &message[..])),
                    Signed::BlindedPoint(point) => points.push(&point[..]),
                }
            }
            let mut hashes = self.bls.hash(&messages.iter().collect::<Vec<_>>(), self.bls.signing()).into_iter();
            let mut points = self.bls.signature_decoder().points(&points).into_iter();
            let next = |signed: &Signed| match signed {
                Signed::Message(_) => hashes.next().map(Ok),
                Signed::BlindedPoint(_) => points.next().map(|point| blinded_point(point, "blinded_point")),
            };
            signed.iter().filter_map(next).collect()
        });
        points.into_iter().map(|point| point.flatten().map(Arc::new)).collect()
    }

    /// Each share's value, if it is its party's signature on the point.
    fn verify(&self, claims: &[(Affine<V::Signature>, &Share)]) -> Vec<Option<Box<Affine<V::Signature>>>> {
        let values: Vec<_> = claims.iter().map(|(_, share)| &share.value[..]).collect();
        let values = self.bls.signature_decoder().without_hints(&values);
        // At index 0 the polynomial has the key itself, which no party holds.
        let readable = claims.iter().zip(values).map(|(&(signed, share), value)| {
            value.ok().filter(|_| share.index != 0).map(|value| (share.index, signed, value)).ok_or(())
        });
        let good = stage::on_sound(readable.collect(), |claims| {
            let indices: Vec<_> = claims.iter().map(|&(index, ..)| index).collect();
            let keys =
                stage::on_distinct(&indices, |indices| self.commitments.public_shares(self.bls.key_group(), indices));
            let equations =
                keys.iter().zip(&claims).map(|(&key, &(_, signed, value))| Ok(V::equation(key, signed, value)));
            let verdicts = self.bls.context.verdicts(equations.collect());
            verdicts.iter().zip(&claims).map(|(verdict, &(.., value))| verdict.is_valid().then_some(value)).collect()
        });
        good.into_iter().map(|value| value.ok().flatten().map(Box::new)).collect()
    }

    fn choose(
        &self,
        shares: &[Share],
        checked: &[Checked<V>],
        rejected: &mut Vec<u32>,
    ) -> Result<Quorum<V>, ItemError> {
        let (mut seen, mut good) = (HashSet::new(), Vec::new());
        for ((share, value), position) in shares.iter().zip(checked.iter().flat_map(|piece| &piece.values)).zip(0..) {
            match value {
                Some(value) if seen.insert(share.index) => good.push((share.index, **value)),
                _ => rejected.push(position),
            }
        }
        let threshold = self.commitments.threshold();
        if good.len() < threshold {
            let message = format!(
                "the threshold is {threshold}, but only {} of the {} shares are good and distinct; \
                 indices start at 1, so add 1 to drand's",
                good.len(),
                shares.len(),
            );
            return Err(ItemError::new(Reason::NotEnoughShares, "shares", message));
        }
        good.truncate(threshold);
        Ok(Quorum { signed: *checked[0].signed, shares: good })
    }

    fn combine(&self, quorums: &[Quorum<V>]) -> Vec<SecretBytes> {
        let terms: Vec<_> = quorums.iter().map(|quorum| interpolation(&quorum.shares)).collect();
        let values = self.bls.signature_group().weighted_sums_vartime(&rows(&terms));
        let key = self.commitments.group_key();
        let equations = quorums.iter().zip(&values).map(|(quorum, &value)| Ok(V::equation(key, quorum.signed, value)));
        let verdicts = self.bls.context.verdicts(equations.collect());
        // Good shares always combine, so a failure here is a fault of ours, and no answer must leave.
        assert!(verdicts.iter().all(Verdict::is_valid), "verified shares did not combine");
        let encoded = values.iter().map(|value| self.bls.encode(value).into()).collect();
        wipe(values);
        terms.into_iter().for_each(wipe);
        encoded
    }
}
