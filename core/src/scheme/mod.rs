//! The protocols, from items of bytes to answers, each written once over the engine traits.

pub mod bls;
pub mod cache;
pub mod decode;
pub mod groth16;
pub mod group;
pub mod hash;
pub mod ibe;
pub mod key;
pub mod kzg;
pub mod pairing;
mod scalar;
mod stage;
pub mod threshold;

use std::any::Any;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::answer::{ItemError, Verdict};
use crate::batch::{self, Equation, Linear};
use cache::KeyCache;
use pairingd_curves::curve::{Gt, Miller, PairingCurve};
use pairingd_curves::engine::{Engine, rows};

pub trait Scheme: Send + Sync + 'static {
    type Item;
    type Answer;

    /// An estimate of the item's time among enough others.
    fn cost(&self, item: &Self::Item) -> Duration;

    /// One answer for each item, in order.
    fn answer(&self, items: &[&Self::Item]) -> Vec<Self::Answer>;
}

/// A scheme whose items have a list of terms, which can be worked on in pieces. Whole or in
/// pieces, an item gets the same answer.
pub trait Divisible: Scheme {
    type Partial: Clone + Send + Sync + 'static;

    /// An item that could cost more is cut into pieces.
    const LARGEST_UNIT: Duration = Duration::from_millis(8);

    fn terms(&self, item: &Self::Item) -> usize;

    /// What a term costs at worst, not counting long messages. It sets the length of a piece.
    fn dearest_term(&self) -> Duration;

    fn cost_of_piece(&self, _item: &Self::Item, terms: Range<usize>) -> Duration {
        times(self.dearest_term(), terms.len())
    }

    fn cost_of_conclusion(&self, item: &Self::Item) -> Duration;

    fn partial(&self, item: &Self::Item, terms: Range<usize>) -> Result<Self::Partial, ItemError>;

    /// For a scheme whose pieces all need something that takes the whole item to find.
    fn partial_sharing(&self, item: &Self::Item, terms: Range<usize>, _: &Shared) -> Result<Self::Partial, ItemError> {
        self.partial(item, terms)
    }

    /// One answer for each item, in order.
    fn conclude(&self, items: &[&Self::Item], partials: Vec<Partials<Self>>) -> Vec<Self::Answer>;
}

/// What the first of an item's pieces to run leaves for the others.
#[derive(Default)]
pub struct Shared(OnceLock<Box<dyn Any + Send + Sync>>);

impl Shared {
    fn get_or_init<T: Any + Send + Sync>(&self, find: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(|| Box::new(find())).downcast_ref().expect("a scheme shares one type")
    }
}

/// The partial results of all of an item's terms, or the first of their errors.
pub type Partials<S> = Result<Vec<<S as Divisible>::Partial>, ItemError>;

fn times(cost: Duration, count: usize) -> Duration {
    cost.saturating_mul(count.try_into().unwrap_or(u32::MAX))
}

/// What the schemes on one curve share.
pub struct Context<C: PairingCurve> {
    pub engine: Engine<C>,
    pub keys: Arc<KeyCache>,
    pub second_passes: Arc<AtomicU64>,
}

impl<C: PairingCurve> Context<C> {
    fn verdicts(&self, equations: Vec<Result<Equation<C>, ItemError>>) -> Vec<Verdict> {
        let holds = stage::on_sound(equations, |equations| {
            let outcome = batch::check(&self.engine, &rows(&equations));
            self.second_passes.fetch_add(outcome.second_passes, Ordering::Relaxed);
            outcome.holds
        });
        holds.into_iter().map(Verdict::of).collect()
    }

    fn hold(&self, equations: &[Linear<C>]) -> Vec<bool> {
        let outcome = batch::check_linear(&self.engine, equations);
        self.second_passes.fetch_add(outcome.second_passes, Ordering::Relaxed);
        outcome.holds
    }

    /// The share of a long product that some of its pairs make up.
    fn partial_product(&self, pairs: &Equation<C>) -> Miller<C> {
        batch::miller_loops(&self.engine, &[pairs]).remove(0)
    }

    fn whole_products(&self, partials: Vec<Result<Vec<Miller<C>>, ItemError>>) -> Vec<Result<Gt<C>, ItemError>> {
        let pairing = &self.engine.pairing;
        stage::on_sound(partials, |partials| pairing.final_exps(&pairing.products(&rows(&partials))))
    }

    fn verdicts_on_products(&self, partials: Vec<Result<Vec<Miller<C>>, ItemError>>) -> Vec<Verdict> {
        let products = self.whole_products(partials).into_iter();
        products.map(|product| Verdict::of(product.map(|value| value.is_one_vartime()))).collect()
    }
}
