//! Arithmetic on eight elements at once, written once for every curve and every kind of lane.
//! Internal to `pairingd-core`: nothing here is stable.
//!
//! No formula branches on a lane's value or uses one as an address: comparisons give masks. That
//! makes the code constant time, and lets one run on intervals speak for every input. What works on
//! public values in another way has `vartime` in its name. `docs/arithmetic.md` explains the
//! representation and what keeps it fast.
//!
//! The functions that make engines are not generic, so that the kernels are compiled once, here.
#![deny(unsafe_code)]
#![cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "only x86-64 has lanes to run it on"))]

mod additive;
mod engine;
mod family;
mod field;
mod group;
mod lanes;
mod pairing;
pub mod stages;
mod straus;

use std::marker::PhantomData;

use pairingd_curves::curve::PairingCurve;
use pairingd_curves::curve::{
    bls12_377::Bls12_377, bls12_381::Bls12_381, bn254::Bn254, bw6_761::Bw6_761, fp254bnb::Fp254Bnb,
};
use pairingd_curves::engine::Engine;

use family::{Bls12Family, BnFamily, Bw6Family, Family};
use field::InLanes;
use lanes::{Lanes, LanesUser};
pub use lanes::{cpu_has_ifma, multiplications_only};

/// What the tests reach below the engines.
#[cfg(feature = "emulation")]
pub mod internals {
    pub use crate::additive::{Additive, Module};
    pub use crate::field::{Field, Fp, InLanes, Line, Linear, Roots, Sextic, Vector};
    pub use crate::lanes::{
        Emulated, Interval, Lanes, WIDTH, count_multiplications, reached_kernels, without_assertions,
    };
}

/// The kinds of lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Ifma,
    /// Plain integers, for any CPU. A broken bound panics.
    #[cfg(feature = "emulation")]
    Emulated,
    /// Ranges in place of values. The results mean nothing, but if no bound is broken, no input
    /// breaks one.
    #[cfg(feature = "emulation")]
    Intervals,
}

/// `None` if this CPU lacks that kind of lanes.
#[inline(never)]
pub fn bls12_381(kind: Kind) -> Option<Engine<Bls12_381>> {
    make::<_, Bls12Family>(kind)
}

/// `None` if this CPU lacks that kind of lanes.
#[inline(never)]
pub fn bn254(kind: Kind) -> Option<Engine<Bn254>> {
    make::<_, BnFamily>(kind)
}

/// `None` if this CPU lacks that kind of lanes.
#[inline(never)]
pub fn bls12_377(kind: Kind) -> Option<Engine<Bls12_377>> {
    make::<_, Bls12Family>(kind)
}

/// `None` if this CPU lacks that kind of lanes.
#[inline(never)]
pub fn bw6_761(kind: Kind) -> Option<Engine<Bw6_761>> {
    make::<_, Bw6Family>(kind)
}

/// `None` if this CPU lacks that kind of lanes.
#[inline(never)]
pub fn fp254bnb(kind: Kind) -> Option<Engine<Fp254Bnb>> {
    make::<_, BnFamily>(kind)
}

fn make<C: PairingCurve<Base: InLanes>, F: Family<C>>(kind: Kind) -> Option<Engine<C>> {
    match kind {
        Kind::Ifma => lanes::with_ifma(Maker::<C, F>(PhantomData)),
        #[cfg(feature = "emulation")]
        Kind::Emulated => Some(engine::new::<lanes::Emulated, C, F>()),
        #[cfg(feature = "emulation")]
        Kind::Intervals => Some(engine::new::<lanes::Interval, C, F>()),
    }
}

struct Maker<C, F>(PhantomData<(C, F)>);

impl<C: PairingCurve<Base: InLanes>, F: Family<C>> LanesUser for Maker<C, F> {
    type Output = Engine<C>;

    fn run<L: Lanes>(self) -> Engine<C> {
        engine::new::<L, C, F>()
    }
}
