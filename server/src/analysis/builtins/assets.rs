//! Assets and archives, which the engine opens to hash them before any provider sees them.

use std::sync::Arc;

use percent_encoding::percent_decode_str;

use crate::analysis::evaluator::Evaluator;
use crate::analysis::{Derivation, PathUse, StringPiece, Value, ValueKind};
use crate::base::Span;
use crate::files::FileKind;
use crate::program::language::Builtin;

/// The engine tells an archive's format by these alone.
const ARCHIVE_ENDINGS: [&str; 5] = [".zip", ".jar", ".tar", ".tgz", ".tar.gz"];

impl Evaluator<'_> {
    pub(super) fn blob(&mut self, builtin: Builtin, argument: &Value, span: Span) -> Value {
        let fault = match builtin {
            // The engine takes an empty path or URL for an empty asset.
            _ if argument.string().is_some_and(|text| text.is_empty()) => None,
            Builtin::FileAsset | Builtin::FileArchive => self.fault_of_path(builtin, argument),
            Builtin::RemoteAsset | Builtin::RemoteArchive => {
                fault_of_url(builtin, argument).or_else(|| self.fault_of_path(builtin, &local_path(argument)?))
            }
            _ => None,
        };
        if let Some(why) = fault {
            self.refuse(builtin.name(), argument, why);
        }

        let kind = ValueKind::Blob(builtin, Arc::new(argument.clone()));
        self.admit(Value::new(kind, span, Derivation::External).with_secrecy(argument.secrecy))
    }

    fn fault_of_path(&mut self, builtin: Builtin, written: &Value) -> Option<&'static str> {
        let path = self.find_file(written, PathUse::File)?;
        let is_named_as_archive = has_archive_ending(&path.to_string_lossy());
        match (builtin, self.inputs.files.kind(&path)?) {
            (Builtin::FileAsset | Builtin::RemoteAsset, FileKind::Folder) => {
                Some("this is a folder, which takes `fn::fileArchive`")
            }
            (Builtin::FileArchive, FileKind::Folder) if is_named_as_archive => {
                Some("the engine takes a folder with such a name for an archive file; rename it")
            }
            (Builtin::FileArchive, FileKind::File) if !is_named_as_archive => Some(
                "this is neither a folder nor a .zip, .jar, .tar, .tgz or .tar.gz file; \
                 to pack one file, put an `fn::fileAsset` inside `fn::assetArchive`",
            ),
            _ => None,
        }
    }
}

fn fault_of_url(builtin: Builtin, url: &Value) -> Option<&'static str> {
    let start = known_start(url)?;
    let is_whole = url.string().is_some();

    // A gap before any of these may still hold the scheme, or its end.
    if !is_whole && !start.contains([':', '/']) {
        return None;
    }
    let Some((scheme, rest)) = start.split_once(':') else {
        return Some("it takes an http, https or file URL; a local path takes `fn::fileAsset` or `fn::fileArchive`");
    };
    if !["http", "https", "file"].iter().any(|known| scheme.eq_ignore_ascii_case(known)) {
        return Some("it takes only http, https and file URLs");
    }

    let (host, path) = rest.strip_prefix("//")?.split_once('/')?;
    let is_local = host.is_empty() || (host == "localhost" && builtin == Builtin::RemoteAsset);
    if scheme.eq_ignore_ascii_case("file") && !is_local {
        return Some("a file URL takes an absolute path and no host, as in `file:///srv/site`");
    }

    let path = percent_decode_str(path.split(['?', '#']).next()?).decode_utf8_lossy();
    if builtin == Builtin::RemoteArchive && is_whole && !has_archive_ending(&path) {
        return Some("the URL's path must end in .zip, .jar, .tar, .tgz or .tar.gz");
    }
    None
}

/// The path of a `file` URL, if it is written plainly.
fn local_path(url: &Value) -> Option<Value> {
    let path = url.string()?.strip_prefix("file://")?;
    if !path.starts_with('/') || path.contains(['%', '?', '#']) {
        return None;
    }

    let mut local = url.clone();
    local.kind = ValueKind::String(path.into());
    Some(local)
}

/// A string's text, up to its first gap.
fn known_start(value: &Value) -> Option<&str> {
    if let Some(text) = value.string() {
        return Some(text);
    }
    match value.pieces()?.iter().next()? {
        StringPiece::Text(text) => Some(text),
        StringPiece::Gap { .. } => None,
    }
}

fn has_archive_ending(path: &str) -> bool {
    ARCHIVE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}
