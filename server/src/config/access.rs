//! The settings of access control. All but the audit log's are reloaded while the server runs.

use std::{path::PathBuf, time::Duration};

use http::Uri;

use crate::policy::{Action, Pattern};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AccessConfig {
    pub tls: Option<TlsConfig>,
    pub keyring: Option<KeyringConfig>,
    pub tokens: Vec<TokenConfig>,
    pub issuers: Vec<IssuerConfig>,
    pub grants: Vec<GrantConfig>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TlsConfig {
    pub certificate: PathBuf,
    pub private_key: PathBuf,
    pub client_ca: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KeyringConfig {
    pub path: PathBuf,
    pub passphrase_file: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AuditTarget {
    Stdout,
    File(PathBuf),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TokenConfig {
    pub principal: String,
    pub sha256: [u8; 32],
}

#[derive(Clone, Debug, PartialEq)]
pub struct IssuerConfig {
    pub issuer: String,
    pub audience: String,
    pub jwks: Jwks,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Jwks {
    File(PathBuf),
    Url { url: Uri, ca_file: Option<PathBuf>, refresh: Duration },
}

#[derive(Clone, Debug, PartialEq)]
pub struct GrantConfig {
    pub principals: Vec<String>,
    pub operations: Vec<Action>,
    pub keys: Vec<String>,
    pub issuers: Vec<String>,
    pub identities: Vec<Pattern>,
    pub require_sealed: bool,
    pub rate: Option<Rate>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate {
    pub items_per_second: f64,
    pub burst_items: usize,
}

impl AccessConfig {
    /// Every file that is named, apart from the keyring's.
    pub fn files(&self) -> Vec<PathBuf> {
        let tls =
            self.tls.iter().flat_map(|tls| [Some(&tls.certificate), Some(&tls.private_key), tls.client_ca.as_ref()]);
        let issuers = self.issuers.iter().map(|issuer| match &issuer.jwks {
            Jwks::File(path) => Some(path),
            Jwks::Url { ca_file, .. } => ca_file.as_ref(),
        });
        tls.chain(issuers).flatten().cloned().collect()
    }
}
