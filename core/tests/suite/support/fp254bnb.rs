//! As much of Fp254BNb as arkworks needs to add points and multiply in Fp12, from mcl's parameters.
#![allow(unexpected_cfgs, reason = "the derived code asks for a feature `asm` of this crate")]

use ark_ec::CurveConfig;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{
    AdditiveGroup, Field, Fp2, Fp2Config, Fp6, Fp6Config, Fp12Config, Fp256, MontBackend, MontConfig, MontFp,
};

#[derive(MontConfig)]
#[modulus = "16798108731015832284940804142231733909889187121439069848933715426072753864723"]
#[generator = "2"]
pub struct FqConfig;
pub type Fq = Fp256<MontBackend<FqConfig, 4>>;

#[derive(MontConfig)]
#[modulus = "16798108731015832284940804142231733909759579603404752749028378864165570215949"]
#[generator = "2"]
pub struct FrConfig;
pub type Fr = Fp256<MontBackend<FrConfig, 4>>;

type Fq2 = Fp2<Tower>;

/// u² = −1, v³ = 1 + u and w² = v. No test applies Frobenius' map.
#[derive(Clone, Copy)]
pub struct Tower;

impl Fp2Config for Tower {
    type Fp = Fq;
    const NONRESIDUE: Fq = MontFp!("-1");
    const FROBENIUS_COEFF_FP2_C1: &[Fq] = &[];
}

impl Fp6Config for Tower {
    type Fp2Config = Self;
    const NONRESIDUE: Fq2 = Fq2::new(Fq::ONE, Fq::ONE);
    const FROBENIUS_COEFF_FP6_C1: &[Fq2] = &[];
    const FROBENIUS_COEFF_FP6_C2: &[Fq2] = &[];
}

impl Fp12Config for Tower {
    type Fp6Config = Self;
    const NONRESIDUE: Fp6<Self> = Fp6::new(Fq2::ZERO, Fq2::ONE, Fq2::ZERO);
    const FROBENIUS_COEFF_FP12_C1: &[Fq2] = &[];
}

pub struct G1;

impl CurveConfig for G1 {
    type BaseField = Fq;
    type ScalarField = Fr;
    const COFACTOR: &[u64] = &[1];
    const COFACTOR_INV: Fr = Fr::ONE;
}

impl SWCurveConfig for G1 {
    const COEFF_A: Fq = Fq::ZERO;
    const COEFF_B: Fq = MontFp!("2");
    const GENERATOR: Affine<Self> = Affine::new_unchecked(MontFp!("-1"), Fq::ONE);
    type ZeroFlag = ();
}

pub struct G2;

impl CurveConfig for G2 {
    type BaseField = Fq2;
    type ScalarField = Fr;
    /// 2p − r.
    const COFACTOR: &[u64] = &[0xad00000000000019, 0xc2a2800000000016, 0xba344d8000000008, 0x2523648240000001];
    const COFACTOR_INV: Fr = MontFp!("0x1291b241200000009366c480000000018606000000000000c17fffffffffffff");
}

impl SWCurveConfig for G2 {
    const COEFF_A: Fq2 = Fq2::ZERO;
    const COEFF_B: Fq2 = Fq2::new(Fq::ONE, MontFp!("-1"));
    const GENERATOR: Affine<Self> = Affine::new_unchecked(
        Fq2::new(
            MontFp!("0x1c2141648fed8ba0f2a3febe8b98509bf86398d1fd1050c88fc3d88be3d15db1"),
            MontFp!("0x093772aa06ea4acf488ce113f4a56aeb6c23264001c1501c1c59cd47faac6d0f"),
        ),
        Fq2::new(
            MontFp!("0x1eb672f0d5335990c9b12f9839b1a8804393211b198237c5acfc4d69d51186a0"),
            MontFp!("0x118c5d037558e51efdd3cf3530d8c5cb65c52f9cf639ed6d81ddc6c16b76eec0"),
        ),
    );
    type ZeroFlag = ();
}
