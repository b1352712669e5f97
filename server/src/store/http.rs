//! GET with time-outs, retries, a size limit and progress.

use std::io::{self, Read};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ureq::Proxy;
use ureq::config::RedirectAuthHeaders;
use ureq::http::{Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use super::proxy::ProxyError;
use crate::base::limits;

const ATTEMPTS_WHEN_BUSY: u32 = 4;
const ATTEMPTS_WHEN_UNREACHABLE: u32 = 2;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// A whole download may take this many times the time-out for silence.
const DOWNLOAD_TIMEOUTS: u32 = 30;
const PROGRESS_STEP_BYTES: u64 = 64 * 1024;
const NOT_A_URL: &str = "(not a URL)";

pub struct Http {
    agent: OnceLock<ureq::Agent>,
    timeout: Duration,
    proxy: Result<Option<Proxy>, ProxyError>,
    progress: Option<Arc<dyn Progress>>,
}

/// Shows downloads to the user.
pub trait Progress: Send + Sync {
    /// The result is told the bytes so far, and is dropped at the end.
    fn begin(&self, title: &str, total: Option<u64>) -> Box<dyn FnMut(u64)>;
}

#[derive(Debug, thiserror::Error)]
pub enum HttpError {
    #[error("{}", describe_status(*.0))]
    Status(u16),
    #[error("it is larger than the limit of {}", limits::describe(limits::SCHEMA_BYTES))]
    TooLarge,
    #[error("the server stopped answering")]
    TimedOut,
    #[error("the download was cut short")]
    CutShort,
    /// The address is not shown, since it may hold credentials.
    #[error("the address is not a URL")]
    BadUrl,
    #[error(transparent)]
    Proxy(ProxyError),
    #[error(transparent)]
    Io(io::Error),
    #[error(transparent)]
    Protocol(ureq::Error),
}

struct GetRequest<'a> {
    url: &'a str,
    headers: &'a [(&'a str, String)],
    /// With one, progress is shown.
    title: Option<&'a str>,
}

struct FailedAttempt {
    error: HttpError,
    /// The pause that the server asked for.
    retry_after: Option<Duration>,
}

impl Http {
    pub fn new(
        timeout: Duration,
        proxy: Result<Option<Proxy>, ProxyError>,
        progress: Option<Arc<dyn Progress>>,
    ) -> Self {
        Self { agent: OnceLock::new(), timeout, proxy, progress }
    }

    /// The body as it was sent, which may be packed.
    pub fn get(&self, url: &str, headers: &[(&str, String)]) -> Result<Vec<u8>, HttpError> {
        self.send_with_retries(&GetRequest { url, headers, title: None })
    }

    /// Like [`Self::get`], with its progress shown under `title`.
    pub fn download(&self, url: &str, title: &str) -> Result<Vec<u8>, HttpError> {
        self.send_with_retries(&GetRequest { url, headers: &[], title: Some(title) })
    }

    fn send_with_retries(&self, request: &GetRequest) -> Result<Vec<u8>, HttpError> {
        let mut attempt = 1;
        loop {
            let FailedAttempt { error, retry_after } = match self.send(request) {
                Ok(body) => return Ok(body),
                Err(failed) => failed,
            };
            tracing::info!(url = %without_credentials(request.url), attempt, %error, "GET failed");
            if attempt >= error.attempts_allowed() {
                return Err(error);
            }

            let pause = retry_after.unwrap_or(FIRST_PAUSE * 2u32.pow(attempt - 1));
            std::thread::sleep(pause.min(LONGEST_PAUSE));
            attempt += 1;
        }
    }

    fn send(&self, request: &GetRequest) -> Result<Vec<u8>, FailedAttempt> {
        let proxy = self.proxy.clone().map_err(HttpError::Proxy)?;
        let agent = self.agent.get_or_init(|| new_agent(self.timeout, proxy));
        let mut builder = agent.get(request.url).header("Accept-Encoding", "gzip");
        for (name, value) in request.headers {
            builder = builder.header(*name, value);
        }

        let response = builder.call().map_err(HttpError::from)?;
        let status = response.status().as_u16();
        tracing::info!(url = %without_credentials(request.url), status, "GET");
        if !response.status().is_success() {
            return Err(FailedAttempt { error: HttpError::Status(status), retry_after: retry_after(&response) });
        }

        Ok(self.read_body(response.into_body(), request.title)?)
    }

    fn read_body(&self, body: ureq::Body, title: Option<&str>) -> Result<Vec<u8>, HttpError> {
        let total = body.content_length();
        if total.is_some_and(|total| total > limits::SCHEMA_BYTES as u64) {
            return Err(HttpError::TooLarge);
        }
        let mut show_progress = match (&self.progress, title) {
            (Some(progress), Some(title)) => progress.begin(title, total),
            _ => Box::new(|_| {}),
        };

        let mut reader = body.into_reader();
        let mut bytes = Vec::new();
        while reader.by_ref().take(PROGRESS_STEP_BYTES).read_to_end(&mut bytes).map_err(ureq::Error::from)? > 0 {
            if bytes.len() > limits::SCHEMA_BYTES {
                return Err(HttpError::TooLarge);
            }
            show_progress(bytes.len() as u64);
        }
        Ok(bytes)
    }
}

fn new_agent(timeout: Duration, proxy: Option<Proxy>) -> ureq::Agent {
    // ring lacks post-quantum key exchange, but builds in seconds wherever tree-sitter does.
    #[allow(deprecated)]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(crypto);

    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .proxy(proxy)
        .http_status_as_error(false)
        .redirect_auth_headers(RedirectAuthHeaders::Never)
        .user_agent(concat!("pulint/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(Some(timeout))
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout))
        .timeout_global(Some(timeout * DOWNLOAD_TIMEOUTS));
    config.build().into()
}

fn retry_after(response: &Response<ureq::Body>) -> Option<Duration> {
    let seconds = response.headers().get("retry-after")?.to_str().ok()?;
    seconds.parse().ok().map(Duration::from_secs)
}

/// For the log. The query goes too, since a private schema's address is signed there.
fn without_credentials(url: &str) -> String {
    let Ok(url) = url.parse::<Uri>() else { return NOT_A_URL.to_owned() };
    let (Some(scheme), Some(host)) = (url.scheme(), url.host()) else { return NOT_A_URL.to_owned() };
    match url.port() {
        Some(port) => format!("{scheme}://{host}:{port}{}", url.path()),
        None => format!("{scheme}://{host}{}", url.path()),
    }
}

fn describe_status(status: u16) -> String {
    match status {
        429 => "too many requests (HTTP 429)".to_owned(),
        401 | 403 => format!("access was refused (HTTP {status})"),
        _ => format!("the server answered HTTP {status}"),
    }
}

impl HttpError {
    fn attempts_allowed(&self) -> u32 {
        match self {
            Self::Status(429 | 500..) => ATTEMPTS_WHEN_BUSY,
            Self::Status(_) | Self::TooLarge | Self::Proxy(_) => 1,
            Self::TimedOut | Self::CutShort | Self::BadUrl | Self::Io(_) | Self::Protocol(_) => {
                ATTEMPTS_WHEN_UNREACHABLE
            }
        }
    }
}

impl From<ureq::Error> for HttpError {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(_) => Self::TimedOut,
            ureq::Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => Self::CutShort,
            ureq::Error::Io(error) => Self::Io(error),
            ureq::Error::BadUri(_) => Self::BadUrl,
            other => Self::Protocol(other),
        }
    }
}

impl From<HttpError> for FailedAttempt {
    fn from(error: HttpError) -> Self {
        Self { error, retry_after: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logs_no_password_and_no_signature() {
        let signed = "https://me:hunter2@example.com:8443/a/schema.json?signature=hunter2#hunter2";
        assert_eq!(without_credentials(signed), "https://example.com:8443/a/schema.json");
        assert_eq!(without_credentials("me:hunter2@example.com"), NOT_A_URL);
    }
}
