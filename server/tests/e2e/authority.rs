//! An IBE authority played by blst, requests to encrypt and decrypt, and drand's public vectors.

use bytes::Bytes;
use pairingd_proto::v1::{encrypt_request::Authority, *};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::inputs::{SCHEMES, Scheme};

/// An identity's key is a signature in this scheme, under another tag.
pub const IBE: Scheme = SCHEMES[3];
pub const DST: &str = "PAIRINGD_IBE_V1_BLS12381G1_XMD:SHA-256_SSWU_RO_";
pub const MASTER_SECRET: u64 = 20_011;

pub fn parameters() -> PublicParameters {
    PublicParameters { master_public_key: IBE.public_key(MASTER_SECRET), dst: DST.into(), commitments: Vec::new() }
}

pub fn fingerprint() -> Bytes {
    Sha256::digest(parameters().master_public_key).to_vec().into()
}

/// As `pairingd keys public` prints them.
pub fn parameters_json() -> Value {
    let (public_key, fingerprint) = (hex::encode(parameters().master_public_key), hex::encode(fingerprint()));
    json!({ "purpose": "ibe", "state": "current", "public_key": public_key, "fingerprint": fingerprint, "dst": DST })
}

pub fn key_of(identity: impl AsRef<[u8]>) -> Bytes {
    IBE.sign_under(DST.as_bytes(), MASTER_SECRET, identity.as_ref())
}

pub fn letter(identities: &[impl AsRef<[u8]>], data: impl Into<Bytes>) -> Plaintext {
    Plaintext {
        identities: identities.iter().map(|id| Bytes::copy_from_slice(id.as_ref())).collect(),
        data: data.into(),
    }
}

pub fn encrypt(format: CiphertextFormat, items: impl Into<Vec<Plaintext>>) -> EncryptRequest {
    EncryptRequest { authority: Some(Authority::Parameters(parameters())), format: format.into(), items: items.into() }
}

/// Each item is a key and a ciphertext.
pub fn decrypt(format: CiphertextFormat, items: impl IntoIterator<Item = (Bytes, Bytes)>) -> DecryptRequest {
    let items = items.into_iter().map(|(identity_key, data)| Ciphertext { identity_key, data }).collect();
    DecryptRequest { format: format.into(), items }
}

pub fn error_of(result: &BytesResult) -> &ItemError {
    match &result.result {
        Some(bytes_result::Result::Error(error)) => error,
        other => panic!("no error: {other:?}"),
    }
}

/// Files that others wrote for real drand chains, quicknet's first. `None` once the user has been
/// told that the test is skipped.
pub fn timelock_cases() -> Option<Vec<Value>> {
    let file: Value = serde_json::from_str(&crate::harness::vectors("drand/timelock.json")?).unwrap();
    let cases = file["cases"].as_array().unwrap().clone();
    assert_eq!((cases.len(), &cases[0]["chain"]), (4, &json!("quicknet")));
    Some(cases)
}

pub fn unhex(value: &Value) -> Bytes {
    hex::decode(value.as_str().unwrap()).unwrap().into()
}
