//! From a frame to a message, or to what is wrong with it.

use serde::Deserialize;
use serde_json::Value as Json;
use tower_lsp::jsonrpc::{Error, ErrorCode, Id, Request, Response};
use tower_lsp::lsp_types::notification::{self, Notification};

use super::frames::{Frame, FrameFault};
use crate::lsp::documents::{Documents, path_of};

pub enum Message {
    /// Or a notification.
    Request(Request),
    Response(Response),
}

pub struct Rejection {
    pub fault: Fault,
    /// `None` for a notification, which must get no response.
    pub answer_to: Option<Id>,
    /// The documents whose text the message may have changed.
    pub lost_text: Option<Documents>,
}

/// None quotes the message, which may hold a secret.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Frame(#[from] FrameFault),
    #[error("a message is not valid UTF-8")]
    NotUtf8,
    #[error("a message is not valid JSON: {0}")]
    NotJson(serde_json::Error),
    #[error("a message is a batch, which LSP does not allow")]
    Batch,
    #[error("a message is not a request, response or notification of JSON-RPC 2.0")]
    NotJsonRpc { id: Id },
    #[error("a `{method}` notification has an id, or the wrong parameters")]
    WrongNotification { method: &'static str, id: Option<Id> },
}

pub fn decode(frame: Frame) -> Result<Message, Rejection> {
    parse(&frame).map_err(|fault| Rejection {
        answer_to: fault.answer_to(),
        lost_text: lost_text(&String::from_utf8_lossy(&frame.body)),
        fault,
    })
}

fn parse(frame: &Frame) -> Result<Message, Fault> {
    if let Some(fault) = frame.fault {
        return Err(fault.into());
    }

    let text = str::from_utf8(&frame.body).map_err(|_| Fault::NotUtf8)?;
    let json: Json = serde_json::from_str(text).map_err(Fault::NotJson)?;
    if json.is_array() {
        return Err(Fault::Batch);
    }

    // A response's id is the server's, and means another request to the client.
    if json.get("result").is_some() || json.get("error").is_some() {
        return serde_json::from_value(json).map(Message::Response).map_err(|_| Fault::NotJsonRpc { id: Id::Null });
    }

    let id = Id::deserialize(&json["id"]).unwrap_or_default();
    let has_method = json["method"].is_string();
    match serde_json::from_value(json) {
        Ok(request) if has_method => check_notification(&request).map(|()| Message::Request(request)),
        _ => Err(Fault::NotJsonRpc { id }),
    }
}

/// tower-lsp would drop a faulty one in silence.
fn check_notification(request: &Request) -> Result<(), Fault> {
    check::<notification::Initialized>(request)?;
    check::<notification::DidOpenTextDocument>(request)?;
    check::<notification::DidChangeTextDocument>(request)?;
    check::<notification::DidSaveTextDocument>(request)?;
    check::<notification::DidCloseTextDocument>(request)?;
    check::<notification::DidChangeWatchedFiles>(request)?;
    check::<notification::DidChangeConfiguration>(request)?;
    check::<notification::DidChangeWorkspaceFolders>(request)
}

fn check<N: Notification>(request: &Request) -> Result<(), Fault> {
    if request.method() != N::METHOD {
        return Ok(());
    }
    if request.id().is_none() && request.params().is_some_and(|params| N::Params::deserialize(params).is_ok()) {
        return Ok(());
    }
    Err(Fault::WrongNotification { method: N::METHOD, id: request.id().cloned() })
}

/// Goes by words, since the message may be broken or in part missing.
fn lost_text(message: &str) -> Option<Documents> {
    let signs = [r#"/didOpen""#, r#"/didChange""#, r#"/didClose""#, r#""contentChanges""#];
    if !signs.iter().any(|sign| message.contains(sign)) {
        return None;
    }

    let uris: Vec<_> = message.split(r#""uri""#).skip(1).filter_map(value_after_key).collect();
    if uris.is_empty() {
        return Some(Documents::All);
    }
    Some(Documents::These(uris.into_iter().filter_map(|uri| Some((path_of(&uri)?, uri))).collect()))
}

fn value_after_key<'a, T: Deserialize<'a>>(rest: &'a str) -> Option<T> {
    let value = rest.trim_start().strip_prefix(':')?;
    T::deserialize(&mut serde_json::Deserializer::from_str(value)).ok()
}

impl Fault {
    pub fn to_error(&self) -> Error {
        let code = match self {
            Self::Frame(_) | Self::NotUtf8 | Self::NotJson(_) => ErrorCode::ParseError,
            Self::Batch | Self::NotJsonRpc { .. } | Self::WrongNotification { .. } => ErrorCode::InvalidRequest,
        };
        Error { code, message: self.to_string().into(), data: None }
    }

    fn answer_to(&self) -> Option<Id> {
        match self {
            Self::NotJsonRpc { id } => Some(id.clone()),
            Self::WrongNotification { id, .. } => id.clone(),
            _ => Some(Id::Null),
        }
    }
}
