//! The `fn::` built-ins, other than `fn::invoke`.

mod assets;
mod unawaited;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use sha2::Digest;
use unicode_segmentation::UnicodeSegmentation;

use super::access::Access;
use super::evaluator::Evaluator;
use super::value::{Summary, VALUE_WEIGHT, derive, derive_unknown};
use super::{Derivation, Fact, Failure, Secrecy, Supplier, Value, ValueKind, go};
use crate::base::Span;
use crate::program::language::Builtin;
use crate::program::{Call, Segment};
use crate::schema::Type;
use crate::syntax::interpolation::Accessor;

/// What a built-in takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Wants {
    String,
    /// An item of the list of `fn::join`.
    JoinedString,
    Number,
    List,
    Countable,
    Resource,
    /// Anything but a whole resource.
    Data,
}

impl Evaluator<'_> {
    pub fn call(&mut self, call: &Call) -> Value {
        let arguments: Vec<Value> = call.arguments.iter().map(|argument| self.expr(argument)).collect();
        let result = self.apply(call, &arguments);

        let passes_value_on = match call.builtin {
            Builtin::Secret | Builtin::Unsecret | Builtin::SingleOrNone => true,
            Builtin::Select => !arguments[0].is_unknown(),
            _ => false,
        };
        let is_faulty =
            result.waits_for().is_some_and(|awaits| matches!(awaits.of, Supplier::Fault | Supplier::UnreadableFile));
        if passes_value_on || is_faulty || !self.is_compared() {
            return result;
        }
        result.computed(call.builtin.name(), &arguments)
    }

    fn apply(&mut self, call: &Call, arguments: &[Value]) -> Value {
        let (builtin, span) = (call.builtin, call.key);

        let mut all_fit = true;
        for (argument, &wants) in arguments.iter().zip(parameters(builtin)) {
            all_fit &= self.accepts(builtin, argument, wants);
        }
        if !all_fit {
            return Value::faulty(span);
        }

        let first = &arguments[0];
        self.note_unawaited(call, first);
        match builtin {
            Builtin::Secret => first.clone().with_secrecy(Secrecy::Secret),
            Builtin::Unsecret => unsecret(first),
            Builtin::ToJson => self.encode_json(first, span),
            Builtin::Join => self.join(arguments, span),
            Builtin::Split => self.split(arguments, span),
            Builtin::Select => self.select(arguments, span),
            Builtin::SingleOrNone => self.single_or_none(arguments, span),
            Builtin::Length => length(arguments, span),
            Builtin::ResourceName | Builtin::ResourceType => about_resource(builtin, arguments, span),
            Builtin::StackReference => self.stack_output(first, &arguments[1], span),
            _ if builtin.makes_asset() || builtin.makes_archive() => self.blob(builtin, first, span),
            _ if builtin.takes_path() => self.file(builtin, first, span),
            _ => self.transform(builtin, first, span),
        }
    }

    /// Notes a value that the built-in does not take.
    fn accepts(&mut self, builtin: Builtin, value: &Value, wants: Wants) -> bool {
        if value.dropped_secrets().is_some_and(|dropped| dropped.secrets.is_empty()) {
            self.facts.push(Fact::Serialized(value.clone()));
            return false;
        }

        let fits = if value.is_null() && value.ty().is_none() {
            builtin == Builtin::Join && wants == Wants::String
        } else {
            self.is_of_type(&value.static_type(), wants)
        };
        if !fits {
            self.facts.push(Fact::BadArgument { builtin, value: value.clone(), wants });
            return false;
        }

        // A function's answer may be of any type by its schema, and yet be known.
        let is_answer = value.ty().is_some() && !value.is_guessed() && !value.is_unknown() && !value.is_null();
        !is_answer || self.accepts(builtin, &content_of(value), wants)
    }

    fn is_of_type(&self, ty: &Type, wants: Wants) -> bool {
        ty.alternatives(self.inputs.schemas).iter().any(|ty| wants.is_met_by(ty))
    }

    /// Notes a list whose items `fn::join` does not take.
    fn accepts_items(&mut self, list: &Value) -> bool {
        if list.is_unknown() || (list.is_guessed() && !list.items().is_empty()) {
            let may_hold_strings = |ty: &Type| match ty {
                Type::List(item) => self.is_of_type(item, Wants::JoinedString),
                other => matches!(other, Type::Any),
            };
            if list.static_type().alternatives(self.inputs.schemas).iter().any(may_hold_strings) {
                return true;
            }
            let wants = Wants::JoinedString;
            self.facts.push(Fact::BadArgument { builtin: Builtin::Join, value: list.clone(), wants });
            return false;
        }

        for item in list.items() {
            let item =
                if list.has_travelled() { &item.clone().via(list.span).inheriting(list.handover()) } else { item };
            if !self.accepts(Builtin::Join, item, Wants::JoinedString) {
                return false;
            }
        }
        true
    }

    fn join(&mut self, arguments: &[Value], span: Span) -> Value {
        let (separator, list) = (&arguments[0], &arguments[1]);
        if !self.accepts_items(list) {
            return Value::faulty(span);
        }

        if separator.is_unknown() || list.is_unknown() {
            return derive_unknown(Type::String, arguments, span);
        }
        self.concatenate(list.items(), separator.string().map_or("", |text| text), arguments, span)
    }

    fn split(&mut self, arguments: &[Value], span: Span) -> Value {
        let (Some(separator), Some(text)) = (arguments[0].string(), arguments[1].string()) else {
            return derive_unknown(Type::list_of(Type::String), arguments, span);
        };
        if !self.spend(text.len() + text.matches(&**separator).count() * VALUE_WEIGHT, span) {
            return Value::faulty(span);
        }

        let item = |item: &str| derive(ValueKind::String(item.into()), arguments, span);
        derive(ValueKind::list(go::split(text, separator).into_iter().map(item).collect()), arguments, span)
    }

    fn select(&mut self, arguments: &[Value], span: Span) -> Value {
        let (index, list) = (&arguments[0], &arguments[1]);
        if index.is_go_integer() {
            self.facts.push(Fact::IntegerIndex(index.clone()));
        }
        let ValueKind::Number(number) = index.kind else { return derive_unknown(Type::Any, arguments, span) };
        if number.fract() != 0.0 || number < 0.0 {
            return self.fail_on(index, index.span, Failure::FractionalIndex);
        }

        // Whoever chose the index chose the item, if there was one to choose.
        let list = if list.items().is_empty() { list.clone() } else { list.clone().inheriting(index.handover()) };
        let item = self.item(&list, number as i64, index.span);
        item.with_secrecy(Summary::of(arguments).secrecy.as_marked()).via(span)
    }

    fn single_or_none(&mut self, arguments: &[Value], span: Span) -> Value {
        let list = &arguments[0];
        let is_certain = matches!(list.kind, ValueKind::List(_)) && !list.is_guessed();
        match list.items().len() {
            0 if is_certain => Value::new(ValueKind::Null, span, Derivation::Literal),
            length @ 2.. if is_certain => self.fail_on(list, span, Failure::NotSingle(length)),
            _ => self.item(list, 0, span).with_secrecy(list.summary().secrecy.as_marked()).via(span),
        }
    }

    fn item(&mut self, list: &Value, index: i64, span: Span) -> Value {
        let segment = Segment { accessor: Accessor::Index(index), span };
        self.step(list, Access { segment: &segment, next: None, before: &|| "the list".into(), is_whole: false }).value
    }

    /// The built-ins that turn one string into another.
    fn transform(&mut self, builtin: Builtin, argument: &Value, span: Span) -> Value {
        let Some(text) = argument.string() else {
            return derive_unknown(Type::String, std::slice::from_ref(argument), span);
        };
        if !self.spend(text.len() / 3 * 4, span) {
            return Value::faulty(span);
        }

        let result = match builtin {
            Builtin::ToBase64 => Ok(BASE64.encode(&**text)),
            Builtin::FromBase64 => match go::decode_base64(text) {
                Some(bytes) => String::from_utf8(bytes).map_err(|_| Failure::NotText),
                None => Err(Failure::NotBase64),
            },
            _ => Ok(hex::encode(sha1::Sha1::digest(&**text))),
        };
        match result {
            // The trail is kept: a password in base64 is still that password.
            Ok(text) => argument.clone().recoded(text.into(), span),
            Err(_) if argument.is_guessed() => {
                Value::unknown(Type::String, Supplier::ProviderAnswer, span).with_secrecy(argument.secrecy)
            }
            Err(failure) => self.fail_on(argument, argument.span, failure),
        }
    }

    fn file(&mut self, builtin: Builtin, path: &Value, span: Span) -> Value {
        let text = self.read_file(builtin.name(), path, span).and_then(|bytes| match builtin {
            Builtin::FileBase64 => Some(BASE64.encode(bytes)),
            Builtin::FileBase64Sha256 => Some(BASE64.encode(sha2::Sha256::digest(bytes))),
            _ => String::from_utf8(bytes.to_vec()).ok(),
        });

        let value = match (text, path.waits_for()) {
            (Some(text), _) => Value::new(ValueKind::String(text.into()), span, Derivation::External),
            (None, Some(awaits)) => Value::unknown(Type::String, awaits.clone(), span),
            (None, None) => Value::unknown(Type::String, Supplier::UnreadableFile, span),
        };
        value.with_secrecy(path.secrecy).inheriting(path.handover())
    }
}

/// What a built-in demands of each argument. It takes anything for the rest.
fn parameters(builtin: Builtin) -> &'static [Wants] {
    match builtin {
        Builtin::Secret | Builtin::Unsecret | Builtin::ToJson | Builtin::AssetArchive => &[],
        Builtin::Join => &[Wants::String, Wants::List],
        Builtin::Split | Builtin::StackReference => &[Wants::String, Wants::String],
        Builtin::Select => &[Wants::Number, Wants::List],
        Builtin::Length => &[Wants::Countable],
        Builtin::SingleOrNone => &[Wants::List],
        Builtin::ResourceName | Builtin::ResourceType => &[Wants::Resource],
        _ => &[Wants::String],
    }
}

impl Wants {
    fn is_met_by(self, ty: &Type) -> bool {
        match (self, ty) {
            (_, Type::Any) => true,
            (Self::String | Self::JoinedString, Type::Enum(values)) => matches!(values.base, Type::String),
            (Self::String | Self::JoinedString, _) => matches!(ty, Type::String),
            (Self::Number, Type::Enum(values)) => !matches!(values.base, Type::String),
            (Self::Number, _) => matches!(ty, Type::Integer | Type::Number),
            (Self::List, _) => matches!(ty, Type::List(_)),
            (Self::Resource, _) => matches!(ty, Type::Resource(_)),
            (Self::Data, _) => !matches!(ty, Type::Resource(_)),
            (Self::Countable, _) => {
                matches!(ty, Type::String | Type::List(_) | Type::Map(_) | Type::Object(_) | Type::Enum(_))
            }
        }
    }
}

/// The value without the type that a schema gives it.
fn content_of(value: &Value) -> Value {
    Value::new(value.kind.clone(), value.span, value.derivation.clone())
        .with_secrecy(value.secrecy)
        .inheriting(value.handover())
}

fn length(arguments: &[Value], span: Span) -> Value {
    let value = &arguments[0];
    let length = match &value.kind {
        ValueKind::String(text) => text.graphemes(true).count(),
        ValueKind::List(list) => list.items.len(),
        ValueKind::Object(object) if !value.is_open_object() && !value.is_guessed() => object.fields.len(),
        _ => return derive_unknown(Type::Integer, arguments, span),
    };
    derive(ValueKind::Number(length as f64), arguments, span)
}

fn about_resource(builtin: Builtin, arguments: &[Value], span: Span) -> Value {
    let text = match arguments[0].resource() {
        Some(handle) if builtin == Builtin::ResourceName => &handle.name,
        Some(handle) if handle.member.is_some() => &handle.token,
        _ => return derive_unknown(Type::String, arguments, span),
    };
    derive(ValueKind::String(text.clone()), arguments, span)
}

fn unsecret(value: &Value) -> Value {
    let mut plain = value.clone();
    if value.summary().secrecy == Secrecy::Secret {
        plain = plain.map_children(unsecret);
    }
    if plain.secrecy == Secrecy::Secret {
        plain.secrecy = Secrecy::Public;
    }

    // The author has said that it may be seen.
    if plain.read_from().is_some() {
        plain = plain.with_read_from(None);
    }
    plain.with_exposure(None)
}
