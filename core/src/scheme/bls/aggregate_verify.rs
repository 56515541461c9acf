//! One signature over many keys and messages: AggregateVerify.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use bytes::Bytes;

use super::suite::Defence;
use super::{Bls, Claim, Keys, Variant, decode_key_lists, require_some};
use crate::answer::{ItemError, Reason, Verdict};
use crate::scheme::decode::{Decoded, located};
use crate::scheme::presumption::Presumption;
use crate::scheme::{Divisible, Partials, Scheme, Shared, stage};
use pairingd_curves::curve::Miller;

/// The claim that `public_keys[i]` signed `messages[i]`, for every i.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AggregateSignature {
    /// At least one.
    pub public_keys: Vec<Bytes>,
    /// As many as there are keys. In a BASIC suite they must be distinct.
    pub messages: Vec<Bytes>,
    /// The sum of the signatures.
    pub signature: Bytes,
}

pub struct AggregateVerify<V: Variant>(pub Bls<V>);

impl<V: Variant> Scheme for AggregateVerify<V> {
    type Item = AggregateSignature;
    type Answer = Verdict;

    fn cost(&self, item: &AggregateSignature) -> Duration {
        self.cost_of_piece(item, 0..self.terms(item)) + self.0.cost_of_signature()
    }

    fn answer(&self, items: &[&AggregateSignature]) -> Vec<Verdict> {
        let shaped: Vec<_> = items.iter().map(|item| self.check_shape(item).map(|()| &item.public_keys[..])).collect();
        let signatures = self.0.decode_signatures(items.iter().map(|item| &item.signature));
        self.0.context.presuming(|presumption| {
            let keys = stage::on_sound(shaped.clone(), |lists| self.decode_keys(presumption, &lists, 0));
            let claims = items
                .iter()
                .zip(keys)
                .zip(&signatures)
                .map(|((item, keys), &signature)| claim(keys??, &item.messages, Some(signature)));
            self.0.context.verdicts_by(presumption, self.0.equations(claims.collect(), self.0.signing()))
        })
    }
}

impl<V: Variant> Divisible for AggregateVerify<V> {
    type Partial = Miller<V::Curve>;

    /// Zero if the lists' lengths differ: such an item is refused whole, and at once.
    fn terms(&self, item: &AggregateSignature) -> usize {
        if item.public_keys.len() == item.messages.len() { item.messages.len() } else { 0 }
    }

    fn dearest_term(&self) -> Duration {
        self.cost_of_term(0)
    }

    fn cost_of_piece(&self, item: &AggregateSignature, terms: Range<usize>) -> Duration {
        item.messages[terms].iter().map(|message| self.cost_of_term(message.len())).sum()
    }

    fn cost_of_conclusion(&self, _: &AggregateSignature) -> Duration {
        self.0.context.engine.pairing.costs().product
    }

    /// The first piece checks the item's shape and the last takes the signature, which keeps
    /// faults in the order in which a whole item meets them.
    fn partial(&self, item: &AggregateSignature, terms: Range<usize>, _: &Shared) -> Result<Self::Partial, ItemError> {
        if terms.start == 0 {
            self.check_shape(item)?;
        }
        let is_last = terms.end == item.messages.len();
        let signature = is_last.then(|| self.0.signature_decoder().points(&[&item.signature])[0]);
        self.0.context.presuming(|presumption| {
            let keys = self.decode_keys(presumption, &[&item.public_keys[terms.clone()]], terms.start).remove(0);
            let claim = keys.and_then(|keys| claim(keys, &item.messages[terms.clone()], signature));
            presumption.partial_product(self.0.equations(vec![claim], self.0.signing()).remove(0))
        })
    }

    fn conclude(&self, _: &[&AggregateSignature], partials: Vec<Partials<Self>>) -> Vec<Verdict> {
        self.0.context.verdicts_on_products(partials)
    }
}

impl<V: Variant> AggregateVerify<V> {
    fn cost_of_term(&self, message_bytes: usize) -> Duration {
        self.0.key_group().costs().validate + self.0.cost_of_message(message_bytes)
    }

    fn decode_keys(
        &self,
        presumption: &Presumption<V::Curve>,
        lists: &[&[Bytes]],
        first: usize,
    ) -> Vec<Result<Keys<V>, ItemError>> {
        let (doubts, _) = V::split_doubts(presumption.doubts());
        decode_key_lists(&self.0.key_decoder().doubting(doubts), lists, "public_keys", first)
    }

    fn check_shape(&self, item: &AggregateSignature) -> Result<(), ItemError> {
        let (keys, messages) = (item.public_keys.len(), item.messages.len());
        if keys != messages {
            let message = format!("each public key needs one message, but the counts are {keys} and {messages}");
            return Err(ItemError::new(Reason::CountMismatch, "messages", message));
        }
        require_some(keys, "public_keys", "public key")?;
        match self.0.suite.ciphersuite.defence() {
            Defence::DistinctMessages => require_distinct(&item.messages),
            Defence::KeyPrefix | Defence::ProofOfPossession => Ok(()),
        }
    }
}

fn claim<V: Variant>(
    keys: Keys<V>,
    messages: &[Bytes],
    signature: Option<Decoded<V::Signature>>,
) -> Result<Claim<'_, V>, ItemError> {
    Ok(Claim {
        signed: keys.into_iter().zip(messages.iter().map(|message| &message[..])).collect(),
        signature: signature.map(|signature| located(signature, || "signature".into())).transpose()?,
    })
}

fn require_distinct(messages: &[Bytes]) -> Result<(), ItemError> {
    let mut seen = HashMap::new();
    for (position, message) in messages.iter().enumerate() {
        if let Some(earlier) = seen.insert(message, position) {
            let message = format!("it repeats messages[{earlier}]; a BASIC suite aggregates distinct messages only");
            return Err(ItemError::new(Reason::Duplicate, format!("messages[{position}]"), message));
        }
    }
    Ok(())
}
