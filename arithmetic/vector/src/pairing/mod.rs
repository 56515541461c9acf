//! Miller loops and final exponentiations.

pub mod bls12;
mod lines;

pub use lines::Pair;
