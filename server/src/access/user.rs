//! An end user, as a verified JWT describes them.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

/// Enough for any address (RFC 5321) or subject (OpenID Connect), and a bound on the cost of matching.
const MAX_CLAIM_BYTES: usize = 256;

pub struct User {
    pub issuer: String,
    claims: Map<String, Value>,
}

impl User {
    pub(super) fn verified(issuer: String, claims: Map<String, Value>) -> Self {
        Self { issuer, claims }
    }

    pub fn subject(&self) -> Option<&str> {
        self.claims.get("sub")?.as_str()
    }

    /// A claim that may stand in an identity. Many issuers let a user type in any address, and say
    /// so only in `email_verified`.
    pub fn claim(&self, name: &str) -> Option<&str> {
        if name == "email" && self.claims.get("email_verified") != Some(&Value::Bool(true)) {
            return None;
        }
        self.claims.get(name)?.as_str().filter(|text| (1..=MAX_CLAIM_BYTES).contains(&text.len()))
    }

    /// Whether the token was issued for this recipient key, so that whoever relays it cannot use another.
    pub fn is_bound_to(&self, recipient: &[u8]) -> bool {
        self.claim("nonce") == Some(&BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(recipient)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn user(claims: Value) -> User {
        User::verified(String::new(), serde_json::from_value(claims).unwrap())
    }

    #[test]
    fn only_text_that_is_not_empty_is_a_claim() {
        assert_eq!(user(json!({"id": "7"})).claim("id"), Some("7"));
        for claims in [json!({}), json!({"id": ""}), json!({"id": 7}), json!({"id": ["7"]}), json!({"id": null})] {
            assert_eq!(user(claims).claim("id"), None);
        }
    }
}
