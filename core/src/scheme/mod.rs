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

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::answer::{ItemError, Verdict};
use crate::batch::{self, Equation, Linear, Outcome};
use crate::operation::{Divisible, Partials, Scheme, Shared, times};
use cache::KeyCache;
use pairingd_curves::curve::{Gt, Miller, PairingCurve};
use pairingd_curves::engine::{Engine, rows};

/// What the schemes on one curve share.
pub struct Context<C: PairingCurve> {
    pub engine: Engine<C>,
    pub keys: Arc<KeyCache>,
    pub second_passes: Arc<AtomicU64>,
}

impl<C: PairingCurve> Context<C> {
    fn verdicts(&self, equations: Vec<Result<Equation<C>, ItemError>>) -> Vec<Verdict> {
        let holds = stage::on_sound(equations, |equations| self.counted(batch::check(&self.engine, &rows(&equations))));
        holds.into_iter().map(Verdict::of).collect()
    }

    /// Whether each equation holds.
    fn check_linear(&self, equations: &[Linear<C>]) -> Vec<bool> {
        self.counted(batch::check_linear(&self.engine, equations))
    }

    fn counted(&self, outcome: Outcome) -> Vec<bool> {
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
