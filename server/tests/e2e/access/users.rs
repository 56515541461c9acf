//! End users' tokens, identity patterns, sealing and rates.

use std::{
    sync::{Arc, Mutex},
    time::SystemTime,
};

use http::Response;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use ring::{hmac, signature::KeyPair};
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tonic::Code::{PermissionDenied, ResourceExhausted, Unauthenticated, Unavailable};
use tonic_types::StatusExt;

use super::{authority::*, client::*, login::*, pki::*};
use crate::harness::*;

const MONTHLY: &str = "issuers = ['https://login.example.com']\nidentities = ['{user.email}|{month}']";
const BY_SUBJECT: &str = "issuers = ['https://login.example.com']\nidentities = ['{user.sub}']";

async fn relay(settings: &str) -> (Authority, Client) {
    let other = ISSUERS.replace("login", "other");
    let authority = Authority::start(&[ISSUERS, &other, &mail_grant("relay", settings)].concat()).await;
    let client = authority.certified("relay");
    (authority, client)
}

/// Serves whatever the text is at the time, over TLS. Returns the issuer's section.
async fn publish(ca: &Ca, text: Arc<Mutex<String>>) -> String {
    let Issued { certificate, key } = ca.issue("localhost");
    let chain = vec![CertificateDer::from_pem_slice(certificate.as_bytes()).unwrap()];
    let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap();
    #[expect(deprecated, reason = "the server uses ring too")]
    let provider = rustls::crypto::ring::default_provider();
    let server = ServerConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions().unwrap();
    let tls = TlsAcceptor::from(Arc::new(server.with_no_client_auth().with_single_cert(chain, key).unwrap()));
    let listener = TcpListener::bind(ANY_PORT).await.unwrap();
    let url = format!("https://localhost:{}/keys", listener.local_addr().unwrap().port());
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let Ok(stream) = tls.accept(stream).await else { continue };
            let body = text.lock().unwrap().clone();
            let service = service_fn(move |_| std::future::ready(Ok::<_, http::Error>(Response::new(body.clone()))));
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
        }
    });
    ISSUERS.replace("jwks_file = 'jwks.json'", &format!("jwks_url = '{url}'\nca_file = 'clients.pem'"))
}

#[tokio::test]
async fn a_user_gets_their_own_keys_for_months_that_have_begun() {
    let (authority, relay) = relay(MONTHLY).await;
    let month = &humantime::format_rfc3339(SystemTime::now()).to_string()[..7];
    let identities = [
        "bob@example.com|2025-01",
        &format!("alice@example.com|{month}"),
        "alice@example.com|2999-01",
        "alice@example.com|2025-01",
        "alice@example.com|2025-01\n",
        "Alice@example.com|2025-01",
        "xalice@example.com|2025-01",
    ];
    let alice = relay.for_user(&LOGIN.token(json!({})));
    assert_eq!(alice.gets(&identities).await.unwrap(), [false, true, false, true, false, false, false]);
    let response = alice.extract(extraction("mail", &identities)).await.unwrap();
    assert_eq!(crate::inputs::value(&response.results[3]), Ok(mail_key(identities[3])));
    assert_eq!(authority.server.metric("pairingd_items_total", &["outcome=\"denied\""]), 10.0);
    assert_eq!(authority.server.metric("pairingd_denials_total", &["reason=\"identity\""]), 2.0);

    for verified in [json!(false), json!(null), json!("true"), json!(1)] {
        let unverified = relay.for_user(&LOGIN.token(json!({"email_verified": verified})));
        assert_eq!(unverified.gets(&identities[3..4]).await.unwrap(), [false]);
    }
}

#[tokio::test]
async fn a_claim_with_special_characters_matches_only_itself() {
    let (authority, relay) = relay(MONTHLY).await;
    let emails = ["bob", "*", "b*", "bob|2025-01", "bob|*", "{user.email}", "{month}", "bob\n", "\"bob\"", "b.b", "\\"];
    let identities = emails.map(|email| format!("{email}|2025-01"));
    for email in emails {
        let user = relay.for_user(&LOGIN.token(json!({"email": email, "sub": email})));
        assert_eq!(user.gets(&identities).await.unwrap(), emails.map(|other| other == email), "{email:?}");
    }
    let subjects: Vec<_> = authority.audit().iter().map(|record| record["user"]["subject"].clone()).collect();
    assert_eq!(subjects, emails);
}

#[tokio::test]
async fn a_token_that_is_expired_foreign_or_forged_is_refused() {
    let (_authority, relay) = relay(BY_SUBJECT).await;
    let header = |algorithm| json!({"alg": algorithm, "kid": "1"});
    let as_hmac = unsigned(header("HS256"), json!({}));
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, LOGIN.key().public_key().as_ref()), as_hmac.as_bytes());
    for (token, words) in [
        (LOGIN.token(json!({"exp": now() - 60})), "has expired"),
        (LOGIN.token(json!({"exp": null})), "\"exp\""),
        (LOGIN.token(json!({"exp": "never"})), "the user token"),
        (LOGIN.token(json!({"nbf": now() + 3600})), "not valid yet"),
        (LOGIN.token(json!({"aud": "another"})), "another audience"),
        (LOGIN.token(json!({"aud": null})), "\"aud\""),
        (LOGIN.token(json!({"sub": null})), "\"sub\""),
        (LOGIN.token(json!({"iss": "https://login.example.com/"})), "does not know"),
        (LOGIN.token(json!({"padding": "x".repeat(7000)})), "longer than"),
        (Login(2).token(json!({})), "names no key"),
        (Login(2).sign(header("EdDSA"), json!({})), "bad signature"),
        (LOGIN.sign(json!({"alg": "EdDSA", "crit": ["x"], "x": 1}), json!({})), "critical"),
        (format!("{as_hmac}.{}", base64url(tag)), "another algorithm"),
        (unsigned(header("none"), json!({})) + ".", "not a signed JWT"),
        (format!("Bearer {}", LOGIN.token(json!({}))), "token alone"),
    ] {
        assert_refused(relay.for_user(&token).gets(&["alice"]).await, Unauthenticated, "BAD_USER_TOKEN", words);
    }
    for client in [relay.clone(), relay.for_user(&LOGIN.token(json!({"iss": "https://other.example.com"})))] {
        assert_refused(client.gets(&["alice"]).await, PermissionDenied, "NOT_GRANTED", "x-user-token");
    }
}

#[tokio::test]
async fn tokens_signed_by_openssl_verify_under_their_keys_algorithm_alone() {
    let (authority, relay) = relay(BY_SUBJECT).await;
    let (jwks, tokens) = (include_str!("../../fixtures/jwt/jwks.json"), include_str!("../../fixtures/jwt/tokens.txt"));
    authority.site.write("jwks.json", jwks.replace("\"alg\": \"PS256\"", "\"alg\": \"RS256\""));
    assert!(authority.reload().await);
    let pss = relay.for_user(tokens.lines().nth(3).unwrap());
    assert_refused(pss.gets(&["alice"]).await, Unauthenticated, "BAD_USER_TOKEN", "another algorithm");

    authority.site.write("jwks.json", jwks);
    assert!(authority.reload().await);
    for token in tokens.lines() {
        assert_eq!(relay.for_user(token).gets(&["alice"]).await.unwrap(), [true]);
        let parts: Vec<_> = token.split('.').collect();
        let bobs = unsigned(json!({}), json!({"sub": "bob"}));
        let forged = [parts[0], bobs.split_once('.').unwrap().1, parts[2]].join(".");
        assert_refused(relay.for_user(&forged).gets(&["bob"]).await, Unauthenticated, "BAD_USER_TOKEN", "signature");
    }
}

#[tokio::test]
async fn a_token_may_name_no_key_only_if_its_issuer_has_one() {
    let (authority, relay) = relay(BY_SUBJECT).await;
    let nameless = relay.for_user(&LOGIN.sign(json!({"alg": "EdDSA"}), json!({})));
    assert_eq!(nameless.gets(&["alice"]).await.unwrap(), [true]);

    // Keys of different types may share a name.
    let ed25519 = &serde_json::from_str::<Value>(&LOGIN.jwks()).unwrap()["keys"][0];
    let rsa = json!({"kty": "RSA", "kid": "1", "n": base64url([0xff; 256]), "e": "AQAB"});
    authority.site.write("jwks.json", json!({"keys": [ed25519, rsa]}).to_string());
    assert!(authority.reload().await);
    assert_refused(nameless.gets(&["alice"]).await, Unauthenticated, "BAD_USER_TOKEN", "names no key");
    assert_eq!(relay.for_user(&LOGIN.token(json!({}))).gets(&["alice"]).await.unwrap(), [true]);
}

#[tokio::test]
async fn fetched_keys_follow_a_rotation_and_outlast_a_bad_answer() {
    let (site, published) = (Site::new(), Arc::new(Mutex::new(LOGIN.jwks())));
    site.configure(&(publish(&site.ca, published.clone()).await + &mail_grant("relay", BY_SUBJECT)));
    let authority = site.start().await;
    let relay = authority.certified("relay");
    let from = async |login: Login| relay.for_user(&login.token(json!({}))).gets(&["alice"]).await;
    assert_eq!(from(LOGIN).await.unwrap(), [true]);

    *published.lock().unwrap() = Login(2).jwks();
    assert_eq!(from(Login(2)).await.unwrap(), [true]);
    assert_refused(from(LOGIN).await, Unauthenticated, "BAD_USER_TOKEN", "names no key");

    *published.lock().unwrap() = Login(3).jwks() + &" ".repeat(1 << 20);
    assert_refused(from(Login(3)).await, Unavailable, "ISSUER_UNAVAILABLE", "cannot be fetched");
    assert!(authority.server.metric("pairingd_reload_failures_total", &["jwks_url"]) >= 1.0);
    assert!(authority.reload().await);
    assert_eq!(from(Login(2)).await.unwrap(), [true]);

    *published.lock().unwrap() = json!({"keys": []}).to_string();
    for login in [Login(3), Login(3), Login(2)] {
        assert_refused(from(login).await, Unavailable, "ISSUER_UNAVAILABLE", "cannot be fetched");
    }
}

#[tokio::test]
async fn keys_are_not_fetched_from_a_server_with_a_foreign_certificate() {
    let issuer = publish(&Ca::new(), Arc::new(Mutex::new(LOGIN.jwks()))).await;
    let authority = Authority::start(&(issuer + &mail_grant("relay", BY_SUBJECT))).await;
    let alice = authority.certified("relay").for_user(&LOGIN.token(json!({})));
    assert_refused(alice.gets(&["alice"]).await, Unavailable, "ISSUER_UNAVAILABLE", "cannot be fetched");
    assert!(
        authority.server.logged("cannot fetch an issuer's keys").await["error"].to_string().contains("certificate")
    );
}

#[tokio::test]
async fn a_relay_cannot_read_a_sealed_key_or_have_it_sealed_to_itself() {
    let (_authority, relay) = relay(&format!("{BY_SUBJECT}\nrequire_sealed = true")).await;
    let (alices, relays, request) = (Recipient(1), Recipient(2), extraction("mail", &["bob", "alice"]));
    let alice = relay.for_user(&LOGIN.token(json!({"nonce": alices.nonce()})));
    let response = alice.extract(alices.asks(request.clone())).await.unwrap();
    assert_eq!(alices.open(&response, 1, "alice"), Some(mail_key("alice")));
    assert_eq!((alices.open(&response, 0, "bob"), relays.open(&response, 1, "alice")), (None, None));

    assert_refused(alice.extract(request.clone()).await, PermissionDenied, "SEALING_REQUIRED", "recipient_public_key");
    for client in [alice, relay.for_user(&LOGIN.token(json!({})))] {
        let replayed = client.extract(relays.asks(request.clone())).await;
        assert_refused(replayed, PermissionDenied, "RECIPIENT_NOT_BOUND", "nonce");
    }
}

#[tokio::test]
async fn a_rate_is_spent_by_granted_items_alone_and_outlasts_a_reload() {
    let grant = |pattern| format!("identities = ['{pattern}']\nitems_per_second = 0.001\nburst_items = 2");
    let authority = Authority::start(&(mail_grant("app", &grant("a*")) + &mail_grant("app", &grant("b*")))).await;
    let gets = async |identities: &[&str]| authority.certified("app").gets(identities).await;
    assert_eq!(gets(&["b1", "c1", "c2", "b2"]).await.unwrap(), [true, false, false, true]);
    assert!(authority.reload().await);

    let spent = assert_refused(gets(&["a1", "b3"]).await, ResourceExhausted, "RATE_EXCEEDED", "items_per_second");
    assert!(spent.get_details_retry_info().unwrap().retry_delay.unwrap().as_secs() > 500);
    let never = assert_refused(gets(&["a1", "a2", "a3"]).await, ResourceExhausted, "RATE_EXCEEDED", "burst_items");
    assert!(never.get_details_retry_info().is_none());
    assert_eq!(gets(&["a1", "a2"]).await.unwrap(), [true, true]);
}
