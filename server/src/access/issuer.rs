//! Verifies end users' JWTs. No message quotes a token or any part of it.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use jsonwebtoken::{Header, Validation, dangerous::insecure_decode, errors::ErrorKind};
use serde::Deserialize;

use super::{
    jwks::{IssuerKey, KeySet, MAX_JWKS_BYTES},
    jwks_url::FetchedKeys,
    ring_provider,
    user::User,
};
use crate::{
    config::{IssuerConfig, Jwks},
    refusal::{Reason, Refusal},
    telemetry::Metrics,
    text_file,
};

const MAX_TOKEN_BYTES: usize = 8 << 10;
/// For clocks that disagree.
const LEEWAY_SECONDS: u64 = 30;
const RETRY_AFTER: Duration = Duration::from_secs(2);

pub struct Issuer {
    pub name: String,
    audience: String,
    keys: Keys,
}

enum Keys {
    File(Arc<KeySet>),
    Url(FetchedKeys),
}

/// All that is read of a token before its signature is checked, and only to choose the key.
#[derive(Deserialize)]
struct Unverified {
    iss: String,
}

pub async fn verify_user(issuers: &[Issuer], token: &[u8]) -> Result<User, Refusal> {
    if token.len() > MAX_TOKEN_BYTES {
        return Err(bad_token("is longer than 8 KiB"));
    }
    let claimed = insecure_decode::<Unverified>(token)
        .map_err(|_| bad_token("is not a signed JWT with an issuer; send the token alone, with no \"Bearer\""))?;
    let issuer = issuers.iter().find(|issuer| issuer.name == claimed.claims.iss);
    let issuer = issuer.ok_or_else(|| bad_token("is from an issuer that this server does not know"))?;
    if claimed.header.crit.is_some() {
        return Err(bad_token("has critical extensions"));
    }
    let keys = issuer.keys_for(&claimed.header).await?;
    issuer.verify(token, keys.find(&claimed.header).ok_or_else(|| bad_token("names no key of its issuer's"))?)
}

impl Issuer {
    pub fn load(config: &IssuerConfig, previous: Option<&Self>) -> anyhow::Result<Self> {
        ring_provider::install();
        let keys = match &config.jwks {
            Jwks::File(path) => {
                let keys = text_file::read(path, MAX_JWKS_BYTES).map_err(anyhow::Error::from);
                let keys = keys.and_then(|text| KeySet::parse(&text));
                Keys::File(keys.with_context(|| format!("cannot use {}", path.display()))?.into())
            }
            Jwks::Url { url, ca_file, refresh } => {
                Keys::Url(FetchedKeys::new(url, ca_file.as_deref(), *refresh, previous.and_then(Self::fetched))?)
            }
        };
        Ok(Self { name: config.issuer.clone(), audience: config.audience.clone(), keys })
    }

    pub fn start_fetching(&self, metrics: &Arc<Metrics>) {
        if let Some(keys) = self.fetched() {
            keys.start(metrics);
        }
    }

    fn fetched(&self) -> Option<&FetchedKeys> {
        if let Keys::Url(keys) = &self.keys { Some(keys) } else { None }
    }

    /// An unknown key may be a new one, so the issuer is asked before the token is refused.
    async fn keys_for(&self, header: &Header) -> Result<Arc<KeySet>, Refusal> {
        match &self.keys {
            Keys::File(keys) => Ok(keys.clone()),
            Keys::Url(fetched) => match fetched.current().filter(|keys| keys.find(header).is_some()) {
                Some(keys) => Ok(keys),
                None => fetched.refreshed().await.ok_or_else(|| {
                    Refusal::new(Reason::IssuerUnavailable, "the keys of the user token's issuer cannot be fetched")
                        .retry_after(RETRY_AFTER)
                }),
            },
        }
    }

    fn verify(&self, token: &[u8], key: &IssuerKey) -> Result<User, Refusal> {
        // The algorithm is the key's. The token's header only has to agree.
        let mut validation = Validation::new(key.algorithm);
        validation.set_required_spec_claims(&["iss", "aud", "exp", "sub"]);
        validation.set_issuer(&[&self.name]);
        validation.set_audience(&[&self.audience]);
        validation.validate_nbf = true;
        validation.leeway = LEEWAY_SECONDS;
        match jsonwebtoken::decode(token, &key.key, &validation) {
            Ok(token) => Ok(User::verified(self.name.clone(), token.claims)),
            Err(error) => Err(match error.kind() {
                ErrorKind::InvalidAlgorithm => bad_token("has another algorithm than its key"),
                ErrorKind::InvalidSignature => bad_token("has a bad signature"),
                ErrorKind::ExpiredSignature => bad_token("has expired"),
                ErrorKind::ImmatureSignature => bad_token("is not valid yet"),
                ErrorKind::InvalidAudience => bad_token("is for another audience"),
                ErrorKind::MissingRequiredClaim(claim) | ErrorKind::InvalidClaimFormat(claim) => {
                    bad_token(&format!("has no valid {claim:?} claim"))
                }
                _ => bad_token("is malformed"),
            }),
        }
    }
}

fn bad_token(problem: &str) -> Refusal {
    Refusal::new(Reason::BadUserToken, format!("the user token {problem}"))
}
