//! The engine on eight lanes: it deals rows of any length into vectors, and collects the results.

mod group;
mod pairing;
mod strands;

use std::time::Duration;

use crate::lanes::Lanes;
use crate::{group::bls12 as groups, pairing::bls12 as ate};
use group::VectorGroup;
use pairing::VectorPairing;
use pairingd_curves::curve::bls12_381::Bls12_381;
use pairingd_curves::engine::{Engine, GroupCosts, PairingCosts};

pub fn bls12_381<L: Lanes>() -> Engine<Bls12_381> {
    let costs = |[validate, add, weight, map, mul_secret]: [u64; 5]| GroupCosts {
        validate: Duration::from_nanos(validate),
        add: Duration::from_nanos(add),
        weight: Duration::from_nanos(weight),
        map: Duration::from_nanos(map),
        mul_secret: Duration::from_nanos(mul_secret),
    };
    Engine {
        g1: Box::new(VectorGroup {
            in_subgroup: groups::in_g1::<L, Bls12_381>,
            clear_cofactor: groups::clear_g1::<L, Bls12_381>,
            costs: costs([9_000, 100, 4_500, 9_500, 11_000]),
        }),
        g2: Box::new(VectorGroup {
            in_subgroup: groups::in_g2::<L, Bls12_381>,
            clear_cofactor: groups::clear_g2::<L, Bls12_381>,
            costs: costs([12_500, 220, 5_000, 26_000, 26_000]),
        }),
        pairing: Box::new(VectorPairing {
            miller_loop: ate::miller_loop::<L, Bls12_381>,
            final_exp: ate::final_exp::<L, Bls12_381>,
            costs: PairingCosts {
                pair: Duration::from_micros(21),
                product: Duration::from_micros(50),
                validate: Duration::from_micros(10),
                weight: Duration::from_micros(10),
            },
        }),
    }
}
