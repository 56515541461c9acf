//! The server's TLS settings.

use std::sync::Arc;

use anyhow::{Context, anyhow};
use rustls::{
    InconsistentKeys, ServerConfig,
    crypto::CryptoProvider,
    pki_types::CertificateDer,
    server::{NoServerSessionStorage, WebPkiClientVerifier, danger::ClientCertVerifier},
};
use tokio_rustls::TlsAcceptor;
use x509_cert::{Certificate, der::Decode};

use super::pem;
use crate::config::TlsConfig;

pub struct Tls {
    pub acceptor: TlsAcceptor,
    /// The earliest expiry in the server's chain, in Unix seconds.
    pub server_expiry: Option<u64>,
    pub client_ca_expiry: Option<u64>,
    /// `None` without `tls.client_ca`.
    pub verifier: Option<Arc<dyn ClientCertVerifier>>,
}

impl Tls {
    pub fn load(config: &TlsConfig) -> anyhow::Result<Self> {
        let chain = pem::certificates(&config.certificate).context("tls.certificate")?;
        let key = pem::private_key(&config.private_key).context("tls.private_key")?;
        let authorities = config.client_ca.as_deref().map(pem::certificates).transpose().context("tls.client_ca")?;
        // A certificate is checked if sent and never demanded: tokens and health checks share the port.
        let verifier = authorities.as_deref().map(|authorities| {
            let roots = pem::roots(authorities).context("tls.client_ca")?;
            anyhow::Ok(
                WebPkiClientVerifier::builder_with_provider(roots.into(), provider())
                    .allow_unauthenticated()
                    .build()?,
            )
        });
        let verifier = verifier.transpose()?;
        let (server_expiry, client_ca_expiry) = (expiry(&chain), authorities.as_deref().and_then(expiry));

        let mut server = ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(verifier.clone().unwrap_or_else(WebPkiClientVerifier::no_client_auth))
            .with_single_cert(chain, key)
            .map_err(|error| match error {
                rustls::Error::InconsistentKeys(InconsistentKeys::KeyMismatch) => {
                    anyhow!("tls.private_key is not the key of the first certificate in tls.certificate")
                }
                other => anyhow!("cannot use tls.certificate with tls.private_key: {other}"),
            })?;
        server.alpn_protocols = vec![b"h2".into()];
        // With no resumption, every connection proves its key anew and has fresh secrets.
        server.session_storage = Arc::new(NoServerSessionStorage {});
        server.send_tls13_tickets = 0;
        Ok(Self { acceptor: Arc::new(server).into(), server_expiry, client_ca_expiry, verifier })
    }
}

#[expect(deprecated, reason = "ring has no post-quantum key exchange; pairings would fall to the same attacker")]
pub fn provider() -> Arc<CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

fn expiry(certificates: &[CertificateDer]) -> Option<u64> {
    let parsed = certificates.iter().filter_map(|certificate| Certificate::from_der(certificate).ok());
    parsed.map(|certificate| certificate.tbs_certificate().validity().not_after.to_unix_duration().as_secs()).min()
}
