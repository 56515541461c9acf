//! What this CPU's multiplier can do.

use std::hint::black_box;

use super::{Lanes, LanesUser, with_ifma};

/// More chains than the multiplier's latency times its ports.
const CHAINS: usize = 16;

pub fn cpu_has_ifma() -> bool {
    multiplications_only(0)
}

/// Runs that many `vpmadd52` instructions, to within sixteen, and next to nothing else: their time
/// is the floor for any code that has as many. False if this CPU lacks them.
pub fn multiplications_only(count: usize) -> bool {
    with_ifma(Multiplications(count)).is_some()
}

struct Multiplications(usize);

impl LanesUser for Multiplications {
    type Output = ();

    fn run<L: Lanes>(self) {
        super::kernel!({
            let (mut sums, factor) = (black_box([L::splat(1); CHAINS]), black_box(L::splat(3)));
            for _ in 0..self.0 / CHAINS {
                for sum in &mut sums {
                    *sum = sum.madd_lo(*sum, factor);
                }
            }
            black_box(sums);
        });
    }
}
