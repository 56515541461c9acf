//! Inputs, and the answers that blst gives for them.

pub mod backends;
pub mod bad_points;
pub mod bls;
pub mod call;
pub mod counts;
pub mod dealing;
pub mod fp254bnb;
pub mod fullident;
pub mod point;
pub mod products;
pub mod sampler;
pub mod schedule;
pub mod scheme;
pub mod signer;
