//! GET with time-outs, retries, a size limit and progress.

use std::io::{self, Read};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ureq::config::RedirectAuthHeaders;
use ureq::tls::{RootCerts, TlsConfig};

use crate::base::limits;

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// A whole download may take this many times the time-out for silence.
const DOWNLOAD_TIMEOUTS: u32 = 30;

/// Shows downloads to the user.
pub trait Progress: Send + Sync {
    /// The result is told the bytes so far, and is dropped at the end.
    fn begin(&self, title: &str, total: Option<u64>) -> Box<dyn FnMut(u64)>;
}

pub struct Http {
    agent: OnceLock<ureq::Agent>,
    timeout: Duration,
    progress: Option<Arc<dyn Progress>>,
}

#[derive(Debug)]
pub enum HttpError {
    Status(u16),
    TooLarge,
    TimedOut,
    Transport(String),
}

impl std::fmt::Display for HttpError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Status(429) => f.write_str("too many requests (HTTP 429)"),
            Self::Status(status @ (401 | 403)) => write!(f, "access was refused (HTTP {status})"),
            Self::Status(status) => write!(f, "the server answered HTTP {status}"),
            Self::TooLarge => write!(f, "it is larger than the limit of {}", limits::describe(limits::SCHEMA_BYTES)),
            Self::TimedOut => f.write_str("the server stopped answering"),
            Self::Transport(cause) => f.write_str(cause),
        }
    }
}

impl Http {
    pub fn new(timeout: Duration, progress: Option<Arc<dyn Progress>>) -> Self {
        Self { agent: OnceLock::new(), timeout, progress }
    }

    /// Proxies come from the usual environment variables.
    fn agent(&self) -> &ureq::Agent {
        self.agent.get_or_init(|| {
            // ring lacks post-quantum key exchange, but builds in seconds wherever tree-sitter does.
            #[allow(deprecated)]
            let crypto = Arc::new(rustls::crypto::ring::default_provider());
            let tls =
                TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(crypto);
            let config = ureq::Agent::config_builder()
                .tls_config(tls.build())
                .http_status_as_error(false)
                .redirect_auth_headers(RedirectAuthHeaders::Never)
                .user_agent(concat!("pulint/", env!("CARGO_PKG_VERSION")))
                .timeout_resolve(Some(self.timeout))
                .timeout_connect(Some(self.timeout))
                .timeout_per_read(Some(self.timeout))
                .timeout_global(Some(self.timeout * DOWNLOAD_TIMEOUTS));
            config.build().into()
        })
    }

    /// The body as it was sent, which may be packed. With a `title`, progress is shown.
    pub fn get(&self, url: &str, headers: &[(&str, String)], title: Option<&str>) -> Result<Vec<u8>, HttpError> {
        let mut attempt = 1;
        loop {
            let mut pause = FIRST_PAUSE * 2u32.pow(attempt - 1);
            let result = self.attempt(url, headers, title, &mut pause);
            let attempts = match result {
                Err(HttpError::Status(429 | 500..)) => ATTEMPTS,
                Err(HttpError::TimedOut | HttpError::Transport(_)) => ATTEMPTS / 2,
                _ => 1,
            };
            if attempt >= attempts {
                return result;
            }
            std::thread::sleep(pause.min(LONGEST_PAUSE));
            attempt += 1;
        }
    }

    fn attempt(
        &self,
        url: &str,
        headers: &[(&str, String)],
        title: Option<&str>,
        pause: &mut Duration,
    ) -> Result<Vec<u8>, HttpError> {
        let request = self.agent().get(url).header("Accept-Encoding", "gzip");
        let response = headers.iter().fold(request, |request, (name, value)| request.header(*name, value)).call()?;
        if !response.status().is_success() {
            let asked = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
            *pause = asked.map_or(*pause, Duration::from_secs);
            return Err(HttpError::Status(response.status().as_u16()));
        }
        let total = response.body().content_length();
        if total.is_some_and(|total| total > limits::SCHEMA_BYTES as u64) {
            return Err(HttpError::TooLarge);
        }
        let mut report = self.progress.as_ref().zip(title).map(|(progress, title)| progress.begin(title, total));
        let (mut reader, mut body) = (response.into_body().into_reader(), Vec::new());
        while reader.by_ref().take(64 * 1024).read_to_end(&mut body).map_err(ureq::Error::from)? > 0 {
            if body.len() > limits::SCHEMA_BYTES {
                return Err(HttpError::TooLarge);
            }
            report.iter_mut().for_each(|report| report(body.len() as u64));
        }
        Ok(body)
    }
}

impl From<ureq::Error> for HttpError {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(_) => Self::TimedOut,
            ureq::Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Self::Transport("the download was cut short".into())
            }
            ureq::Error::Io(error) => Self::Transport(error.to_string()),
            // The address may hold credentials.
            ureq::Error::BadUri(_) => Self::Transport("the address is not a URL".into()),
            other => Self::Transport(other.to_string()),
        }
    }
}
