//! Checks many pairing equations for little more than their Miller loops, with a verdict for each.
//!
//! The equations are dealt into as many pools as the engine has lanes, since that many final
//! exponentiations cost the same as one. Each equation of a pool is raised to a weight of its own,
//! and the pool passes if the product is one. The members of a pool that fails are then checked
//! one by one, without weights.
//!
//! All points have prime order r > 2⁶⁴, so whatever the other weights are, at most one of the
//! 2⁶⁴ − 1 weights of a false equation hides it. It takes part in one weighted check only, so
//! it passes with a chance of at most 1/(2⁶⁴ − 1). A true equation never fails.

mod merge;
mod pools;

use std::num::NonZeroU64;

use rand::RngExt;

use pairingd_curves::curve::{Gt, Miller, PairingCurve, PointPair};
use pairingd_curves::engine::{Engine, rows};

/// For keys that are valid points. Nobody can choose their bytes, so a fast hash is enough.
type PointMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;

/// The claim that the product of these pairings is one.
pub type Equation<C> = Vec<PointPair<C>>;

pub struct Outcome {
    /// For each equation.
    pub holds: Vec<bool>,
    /// How many pools failed, and had their members checked again.
    pub second_passes: u64,
}

pub fn check<C: PairingCurve>(engine: &Engine<C>, equations: &[&[PointPair<C>]]) -> Outcome {
    let width = engine.pairing.width();
    if equations.len() <= width {
        return Outcome { holds: check_each(engine, equations), second_passes: 0 };
    }
    let pools = pools::deal(equations, width);
    let passed = check_pools(engine, equations, &pools);
    let failed: Vec<_> = pools.iter().zip(passed).filter_map(|(pool, passed)| (!passed).then_some(pool)).collect();
    let suspects: Vec<_> = failed.iter().copied().flatten().copied().collect();

    let mut holds = vec![true; equations.len()];
    let alone = check_each(engine, &suspects.iter().map(|&suspect| equations[suspect]).collect::<Vec<_>>());
    for (suspect, holds_alone) in suspects.into_iter().zip(alone) {
        holds[suspect] = holds_alone;
    }
    Outcome { holds, second_passes: failed.len() as u64 }
}

/// The exact value of each product.
pub fn evaluate<C: PairingCurve>(engine: &Engine<C>, products: &[&[PointPair<C>]]) -> Vec<Gt<C>> {
    engine.pairing.final_exps(&miller_loops(engine, products))
}

/// The exact value of each product, short of the final exponentiation.
pub fn miller_loops<C: PairingCurve>(engine: &Engine<C>, products: &[&[PointPair<C>]]) -> Vec<Miller<C>> {
    engine.pairing.miller_loops(&rows(&merge::plain(engine, products)))
}

fn check_each<C: PairingCurve>(engine: &Engine<C>, equations: &[&[PointPair<C>]]) -> Vec<bool> {
    evaluate(engine, equations).iter().map(Gt::is_one_vartime).collect()
}

fn check_pools<C: PairingCurve>(engine: &Engine<C>, equations: &[&[PointPair<C>]], pools: &[Vec<usize>]) -> Vec<bool> {
    // ChaCha12 seeded by the operating system. The weights are drawn once the equations are fixed
    // and are used once, so what the time of their multiplications leaks comes too late to help.
    let mut rng = rand::rng();
    let mut weigh = |&member: &usize| {
        let weight = rng.random::<NonZeroU64>().get();
        equations[member].iter().map(move |pair| (pair, weight))
    };
    let weighted: Vec<Vec<_>> = pools.iter().map(|pool| pool.iter().flat_map(&mut weigh).collect()).collect();
    let loops = engine.pairing.miller_loops(&rows(&merge::weighted(engine, weighted)));
    engine.pairing.final_exps(&loops).iter().map(Gt::is_one_vartime).collect()
}
