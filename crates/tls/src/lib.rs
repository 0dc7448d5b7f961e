//! Whom our requests over HTTPS trust: [`config`] is for a `ureq` agent, and [`is_distrust`] tells
//! its refusals from a broken network. The hook never links this.

use std::io;
use std::sync::Arc;

use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// The system's roots, or those that `SSL_CERT_FILE` or `SSL_CERT_DIR` names. It reads them anew
/// each time.
#[expect(deprecated, reason = "ring has no post-quantum key exchange, but sqlx links it already")]
pub fn config() -> TlsConfig {
    let roots = rustls_native_certs::load_native_certs().certs;
    let roots = roots.iter().map(|der| Certificate::from_der(der).to_owned());
    TlsConfig::builder()
        .root_certs(RootCerts::from(roots))
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build()
}

pub fn is_distrust(error: &io::Error) -> bool {
    error.get_ref().and_then(|cause| cause.downcast_ref::<rustls::Error>()).is_some()
}
