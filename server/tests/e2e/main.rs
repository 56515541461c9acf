//! The real binary, called over a socket. Inputs and expected values come from blst.

mod access;
mod authority;
mod bench;
mod bls;
mod callers;
mod cli;
mod encodings;
mod encryption;
mod files;
mod group;
mod harness;
mod ibe;
mod inputs;
mod kyber;
mod lifecycle;
mod limits;
mod load;
mod pairing;
mod promises;
mod proofs;
mod recovery;
mod refusals;
mod signer;
mod standard;
mod telemetry;
mod wire;
