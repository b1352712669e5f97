//! The `fn::` built-ins, other than `fn::invoke`.

use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use sha2::Digest;
use unicode_segmentation::UnicodeSegmentation;

use super::access::Access;
use super::evaluator::{Evaluator, derive};
use super::value::{Typed, VALUE_WEIGHT};
use super::{Derivation, Fact, Failure, Secrecy, Value, ValueKind, go};
use crate::base::{Span, Text};
use crate::files;
use crate::program::language::Builtin;
use crate::program::{Call, Segment};
use crate::schema::Type;
use crate::syntax::interpolation::Accessor;

/// What a built-in takes.
#[derive(Clone, Copy)]
enum Wants {
    String,
    Number,
    List,
    Countable,
    Resource,
}

impl Evaluator<'_> {
    pub fn call(&mut self, call: &Call) -> Value {
        let arguments: Vec<Value> = call.arguments.iter().map(|argument| self.expr(argument)).collect();
        let (builtin, first, span) = (call.builtin, &arguments[0], call.key);
        let wanted: &[Wants] = match builtin {
            Builtin::Secret => return first.clone().with_secrecy(Secrecy::Secret),
            Builtin::Unsecret => return unsecret(first),
            Builtin::ToJson => return self.encode_json(first, span),
            Builtin::AssetArchive => &[],
            Builtin::Join => &[Wants::String, Wants::List],
            Builtin::Split | Builtin::StackReference => &[Wants::String, Wants::String],
            Builtin::Select => &[Wants::Number, Wants::List],
            Builtin::Length => &[Wants::Countable],
            Builtin::SingleOrNone => &[Wants::List],
            Builtin::ResourceName | Builtin::ResourceType => &[Wants::Resource],
            _ => &[Wants::String],
        };
        let misfits =
            arguments.iter().zip(wanted).filter(|(argument, wants)| !self.accepts(builtin, argument, **wants)).count();
        if misfits > 0 {
            return Value::faulty(span);
        }
        let made = |kind, ty| derive(kind, ty, &arguments, span);
        match builtin {
            Builtin::Join => self.join(&arguments, span),
            Builtin::Split => self.split(&arguments, span),
            Builtin::Select | Builtin::SingleOrNone => self.select(&arguments, span),
            Builtin::StackReference => {
                Value::unknown(Type::Any, format!("stack {}", first.string().map_or("", |name| name)), span)
            }
            Builtin::Length => {
                let length = match &first.kind {
                    ValueKind::String(text) => Some(text.graphemes(true).count()),
                    ValueKind::Object(object)
                        if object.is_open || first.typed.as_ref().is_some_and(|typed| !typed.is_answer) =>
                    {
                        None
                    }
                    _ => first.is_collection().then(|| first.children().count()),
                };
                made(length.map_or(ValueKind::Unknown(None), |length| ValueKind::Number(length as f64)), Type::Integer)
            }
            Builtin::ResourceName | Builtin::ResourceType => match &first.kind {
                ValueKind::Resource(handle) if builtin == Builtin::ResourceName => {
                    made(ValueKind::String(handle.name.clone()), Type::String)
                }
                ValueKind::Resource(handle) if handle.member.is_some() => {
                    made(ValueKind::String(handle.token.clone()), Type::String)
                }
                _ => made(ValueKind::Unknown(None), Type::String),
            },
            _ if builtin.makes_asset() || builtin.makes_archive() => {
                if builtin.takes_path() {
                    self.find_file(first, false);
                }
                self.admit(
                    Value::new(ValueKind::Blob(builtin, Arc::new(first.clone())), span, Derivation::External)
                        .with_secrecy(first.secrecy),
                )
            }
            _ if builtin.takes_path() => self.file(builtin, first, span),
            _ => self.transform(builtin, first, span),
        }
    }

    fn accepts(&mut self, builtin: Builtin, value: &Value, wants: Wants) -> bool {
        let fits = |ty: &Type| match (wants, ty) {
            (_, Type::Any) => true,
            (Wants::String, Type::Enum(values)) => matches!(values.base, Type::String),
            (Wants::Number, Type::Enum(values)) => !matches!(values.base, Type::String),
            (Wants::String | Wants::Countable, Type::String) | (Wants::Number, Type::Integer | Type::Number) => true,
            (Wants::List | Wants::Countable, Type::List(_)) | (Wants::Resource, Type::Resource(_)) => true,
            (Wants::Countable, Type::Map(_) | Type::Object(_) | Type::Enum(_)) => true,
            _ => false,
        };
        let is_fine = match value.kind {
            ValueKind::Null if value.typed.is_none() => builtin == Builtin::Join && matches!(wants, Wants::String),
            _ => value.static_type().alternatives(self.inputs.schemas).iter().any(fits),
        };
        if value.loss().is_some_and(|loss| loss.secrets.is_empty()) {
            self.facts.push(Fact::Serialized(value.clone()));
            return false;
        }
        if !is_fine {
            let expected = match wants {
                Wants::String => "a string",
                Wants::Number => "a number",
                Wants::List => "a list",
                Wants::Countable => "a list, a mapping or a string",
                Wants::Resource => "a resource",
            };
            self.facts.push(Fact::BadArgument { builtin, value: value.clone(), expected });
        }
        is_fine
    }

    fn join(&mut self, arguments: &[Value], span: Span) -> Value {
        let (separator, list) = (&arguments[0], &arguments[1]);
        let misfit = list
            .items()
            .iter()
            .filter(|_| list.typed.is_none())
            .find(|item| !self.accepts(Builtin::Split, item, Wants::String));
        if let Some(misfit) = misfit {
            if let Some(Fact::BadArgument { builtin, value, expected }) = self.facts.last_mut() {
                (*builtin, *expected) = (Builtin::Join, "strings to join");
                *value = if list.has_travelled() { misfit.clone().via(list.span) } else { misfit.clone() };
            }
            return Value::faulty(span);
        }
        if separator.is_unknown() || list.is_unknown() {
            return derive(ValueKind::Unknown(None), Type::String, arguments, span);
        }
        let joined = self.concatenate(list.items(), separator.string().map_or("", |text| text), span);
        derive(joined.kind, Type::String, arguments, span)
    }

    fn split(&mut self, arguments: &[Value], span: Span) -> Value {
        let (Some(separator), Some(text)) = (arguments[0].string(), arguments[1].string()) else {
            return derive(ValueKind::Unknown(None), Type::list_of(Type::String), arguments, span);
        };
        if !self.spend(text.len() + text.matches(&**separator).count() * VALUE_WEIGHT, span) {
            return Value::faulty(span);
        }
        let part = |part: &str| derive(ValueKind::String(part.into()), Type::String, arguments, span);
        derive(
            ValueKind::list(go::split(text, separator).into_iter().map(part).collect()),
            Type::list_of(Type::String),
            arguments,
            span,
        )
    }

    /// `fn::select`, or with one argument `fn::singleOrNone`.
    fn select(&mut self, arguments: &[Value], span: Span) -> Value {
        let list = &arguments[arguments.len() - 1];
        let is_certain =
            matches!(list.kind, ValueKind::List(_)) && list.typed.as_ref().is_none_or(|typed| typed.is_answer);
        let (index, at) = match (arguments, list.items().len()) {
            ([_], 0) if is_certain => return Value::new(ValueKind::Null, span, Derivation::Literal),
            ([_], length @ 2..) if is_certain => return self.fail(span, Failure::NotSingle(length)),
            ([_], _) => (0.0, span),
            ([Value { kind: ValueKind::Number(index), span, .. }, _], _) => (*index, *span),
            _ => return derive(ValueKind::Unknown(None), Type::Any, arguments, span),
        };
        if index.fract() != 0.0 || index < 0.0 {
            return self.fail(at, Failure::FractionalIndex);
        }
        let segment = Segment { accessor: Accessor::Index(index as i64), span: at };
        let item = self.step(list, Access { segment: &segment, before: &|| "the list".into(), is_whole: false }).value;
        let is_secret = arguments.iter().any(|argument| argument.summary().secrecy == Secrecy::Secret);
        item.with_secrecy(if is_secret { Secrecy::Secret } else { Secrecy::Public }).via(span)
    }

    fn encode_json(&mut self, value: &Value, span: Span) -> Value {
        let arguments = std::slice::from_ref(value);
        if value.summary().has_loss {
            self.note_losses(value, None);
            return Value::unknown(Type::String, "JSON with secrets in clear", span)
                .with_secrecy(value.summary().secrecy);
        }
        if !self.spend(value.summary().size + escapes(value), span) {
            return Value::faulty(span);
        }
        let mut text = String::new();
        let kind = match value.reveal() {
            Some(json) => {
                go::marshal(&json, &mut text);
                ValueKind::String(text.into())
            }
            None => match sketch(value) {
                Some(json) => self.partly_known(json.to_string()),
                None => return self.fail(span, Failure::NotJson),
            },
        };
        derive(kind, Type::String, arguments, span)
    }

    fn note_losses(&mut self, value: &Value, reached_by: Option<Span>) {
        if value.loss().is_some() {
            self.facts.push(Fact::Serialized(reached_by.map_or_else(|| value.clone(), |span| value.clone().via(span))));
            return;
        }
        let reached_by = reached_by.or(value.has_travelled().then_some(value.span));
        value.children().filter(|child| child.summary().has_loss).for_each(|child| self.note_losses(child, reached_by));
    }

    /// The built-ins that turn one string into another.
    fn transform(&mut self, builtin: Builtin, argument: &Value, span: Span) -> Value {
        let Some(text) = argument.string() else {
            return derive(ValueKind::Unknown(None), Type::String, std::slice::from_ref(argument), span);
        };
        if !self.spend(text.len() / 3 * 4, span) {
            return Value::faulty(span);
        }
        let result = match builtin {
            Builtin::ToBase64 => BASE64.encode(&**text),
            Builtin::FromBase64 => match decode_base64(text).map(String::from_utf8) {
                Some(Ok(decoded)) => decoded,
                // An echoed input is only a guess at what the provider will answer.
                _ if argument.typed.as_ref().is_some_and(|typed| !typed.is_answer) => {
                    return Value::unknown(Type::String, "the provider's answer", span).with_secrecy(argument.secrecy);
                }
                Some(Err(_)) => return self.fail(argument.span, Failure::NotText),
                None => return self.fail(argument.span, Failure::NotBase64),
            },
            _ => crate::base::hex(&sha1::Sha1::digest(&**text)),
        };
        // The trail is kept: a password in base64 is still that password.
        let mut value = argument.clone().via(span);
        value.kind = ValueKind::String(result.into());
        value
    }

    fn file(&mut self, builtin: Builtin, path: &Value, span: Span) -> Value {
        let text = self.read_file(path, span).and_then(|bytes| match builtin {
            Builtin::FileBase64 => Some(BASE64.encode(bytes)),
            Builtin::FileBase64Sha256 => Some(BASE64.encode(sha2::Sha256::digest(bytes))),
            _ => String::from_utf8(bytes.to_vec()).ok(),
        });
        let waits_for = || path.waits_for().cloned().unwrap_or_else(|| "a file that cannot be read here".into());
        text.map_or_else(
            || Value::unknown(Type::String, waits_for(), span),
            |text| Value::new(ValueKind::String(text.into()), span, Derivation::External),
        )
        .with_secrecy(path.secrecy)
    }

    /// A file's bytes, if it lies below the repository's root, links followed, and outside `.git`.
    pub fn read_file(&mut self, path: &Value, span: Span) -> Option<Arc<[u8]>> {
        let files = self.inputs.files;
        let real = files.real_path(&self.find_file(path, false)?)?;
        let inside = real.strip_prefix(files.real_path(&self.inputs.project.root)?).ok()?;
        let bytes = inside.components().all(|part| part.as_os_str() != ".git").then(|| files.read(&real).ok())??;
        self.spend(bytes.len(), span).then_some(bytes)
    }

    /// Where a path leads, if something is there. Otherwise it is noted, unless each machine may have its own.
    pub fn find_file(&mut self, written: &Value, is_chart: bool) -> Option<std::path::PathBuf> {
        let text: &Text = written.string()?;
        let (files, root) = (self.inputs.files, &self.inputs.project.root);
        let path = files::normalize(&self.working_folder()?.join(&**text));
        if files.kind(&path).is_some() {
            return Some(path);
        }
        let is_written_out =
            matches!(written.derivation, Derivation::Literal | Derivation::Composed { has_config: false })
                && written.secrecy == Secrecy::Public;
        let is_elsewhere = Path::new(&**text).is_absolute() && !path.starts_with(root);
        if is_written_out && !is_elsewhere && !files.is_git_ignored(root, &path) {
            let has_folder = files.kind(files::parent(&path)).is_some();
            self.facts.push(Fact::MissingFile { span: written.span, path, is_chart, has_folder });
        }
        None
    }
}

/// Go skips line breaks, and does not mind stray bits at the end.
pub fn decode_base64(text: &str) -> Option<Vec<u8>> {
    use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
    let lenient = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
    );
    lenient.decode(text.replace(['\n', '\r'], "")).ok()
}

/// The bytes that JSON's escapes add to a value's strings.
fn escapes(value: &Value) -> usize {
    match &value.kind {
        ValueKind::String(text) | ValueKind::Unknown(Some(text)) => go::escape_bytes(text),
        _ => value.children().map(escapes).sum(),
    }
}

/// The JSON of a partly known value, with `${...}` for the rest. `None` if it has a number that JSON lacks.
fn sketch(value: &Value) -> Option<serde_json::Value> {
    Some(match &value.kind {
        ValueKind::List(list) => list.items.iter().map(sketch).collect::<Option<_>>()?,
        ValueKind::Object(object) => {
            object.fields.iter().map(|field| Some((&*field.name, sketch(&field.value)?))).collect::<Option<_>>()?
        }
        ValueKind::Unknown(Some(pattern)) => (**pattern).into(),
        ValueKind::Unknown(None) | ValueKind::Resource(_) | ValueKind::Blob(..) => {
            format!("${{{}}}", value.waits_for().map_or("an object", |path| path)).into()
        }
        _ => value.reveal()?,
    })
}

fn unsecret(value: &Value) -> Value {
    let mut plain = value.clone();
    if value.summary().secrecy == Secrecy::Secret {
        plain.kind = match &value.kind {
            ValueKind::List(list) => ValueKind::list(list.items.iter().map(unsecret).collect()),
            ValueKind::Object(object) => {
                let fields = object
                    .fields
                    .iter()
                    .map(|field| super::FieldValue { value: unsecret(&field.value), ..field.clone() });
                ValueKind::object(fields.collect(), object.is_open)
            }
            other => other.clone(),
        };
    }
    if plain.secrecy == Secrecy::Secret {
        plain.secrecy = Secrecy::Public;
    }
    // The author has said that it may be seen.
    match &value.typed {
        Some(typed) => {
            plain.with_type(Typed { exposes: None, provenance: super::Provenance::Other, ..(**typed).clone() })
        }
        None => plain,
    }
}
