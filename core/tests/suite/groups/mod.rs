//! Arithmetic in G1, G2 and GT of every curve, against arkworks and blst.

mod combinations;
mod conversions;
mod counts;
mod hashing;
mod reference;
