//! Calls of providers' functions.

use std::sync::Arc;

use super::access::{Access, described_value};
use super::evaluator::{Evaluator, Recipient};
use super::library::{self, Stop};
use super::value::{Certainty, SchemaType, Summary};
use super::{Attribute, Derivation, Failure, FieldValue, Fit, SinkKind, Strictness, Supplier, Value, ValueKind};
use crate::base::Span;
use crate::program::{Invoke, Segment, TokenUse};
use crate::schema::{Type, token};
use crate::syntax::interpolation::Accessor;

impl Evaluator<'_> {
    pub fn invoke(&mut self, invoke: &Arc<Invoke>) -> Value {
        let subject = self.catalog.subject(self.template, TokenUse::of_invoke(invoke), self.inputs.schemas);
        let member = subject.member().cloned();
        let function = token::short(member.as_ref().map_or(&invoke.token.text, |member| &member.token));
        let result_type = SchemaType {
            ty: member.as_ref().map_or(Type::Any, |member| member.outputs.clone()),
            binding: subject.binding.clone(),
            certainty: Certainty::Answer,
            may_be_absent: false,
        };

        let options = self.options(&invoke.options);
        let arguments = self.expr(&invoke.arguments);
        let recipient = Recipient {
            kind: SinkKind::Invoke(invoke.clone()),
            subject: Some(subject),
            expected: member.map_or(Type::Any, |member| Type::Object(member.inputs.clone())),
            strictness: if library::has_package_of(&function) { Strictness::Unchecked } else { Strictness::Parsed },
            site: invoke.key,
        };
        let arguments = self.send(arguments, recipient);

        let content = match self.inputs.scenario.mocks.result_of(&function, &arguments) {
            Some(mocked) => Some(mocked.clone()),
            None => self.compute(&function, &arguments, invoke.key),
        };

        // A mock's answer is not made from a withheld argument. A computed one is, and says so itself.
        let secrecy = Summary::of(content.iter().chain([&arguments])).secrecy.as_marked();
        let mut attribute = Attribute::from(Supplier::Function(function.as_str().into()));
        if self.is_compared() {
            let provider = options.iter().find(|(option, _)| option.name == "provider").map(|(_, provider)| provider);
            attribute = attribute.computed(&function, provider.into_iter().chain([&arguments]));
        }
        let result = described_value(content, result_type, attribute.clone(), invoke.key)
            .with_read_from(Some(attribute))
            .with_secrecy(secrecy)
            .inheriting(arguments.handover_within());

        let Some(returns) = &invoke.returns else { return result };
        let segment = Segment { accessor: Accessor::Name(returns.text.clone()), span: returns.span };
        let access = Access { segment: &segment, next: None, before: &|| function.clone(), is_whole: true };
        let mut value = self.step(&result, access).value;
        value.span = invoke.key;
        value
    }

    /// The answer of a pure function of `std` or `str`, if its arguments are known.
    fn compute(&mut self, function: &str, arguments: &Value, span: Span) -> Option<Value> {
        let function = function.to_ascii_lowercase();
        if !library::has_package_of(&function) || arguments.summary().has_dropped_secrets {
            return None;
        }
        let json = arguments.reveal()?;
        let mut file = None;
        if library::reads_file(&function) {
            file = self.read_file(&function, arguments.get("input")?, span);
        }

        let result = match library::call(&function, json, file.as_deref()) {
            Ok(outputs) => Value::from_json(&outputs, span, &Derivation::External),
            Err(Stop::NotComputed) => return None,
            Err(Stop::TooLarge) => self.fail(span, Failure::ValueTooLarge),
            Err(_) if has_guess(arguments) => return None,
            Err(Stop::Fails(why)) => self.fail_on(arguments, span, Failure::Function(function.into(), why)),
            Err(Stop::Misfit { .. }) if self.has_sent_mismatch() => return None,
            Err(Stop::Misfit { argument, why }) => {
                let FieldValue { key, value, .. } = arguments.field(argument)?;
                let cause = value.clone().inheriting(arguments.handover());
                self.fail_on(&cause, value.site(Some(*key)), Failure::Function(function.into(), why))
            }
        };
        if !self.spend(result.summary().size, span) {
            return None;
        }
        Some(self.admit(result).with_secrecy(arguments.summary().secrecy))
    }

    /// Whether the schema has already refused a part of what was sent last.
    fn has_sent_mismatch(&self) -> bool {
        self.sinks.last().is_some_and(|sink| sink.parts.iter().any(|part| !matches!(part.fit, Fit::Fits)))
    }

    /// Notes a part that a function's known answer cannot have, though its schema allows it.
    pub(super) fn note_read_into_answer(&mut self, answer: &Value, segment: &Segment) {
        let Some(Attribute { of: Supplier::Function(function), .. }) = answer.read_from() else { return };
        let why = match (&answer.kind, &segment.accessor) {
            (ValueKind::String(_), _) if function.eq_ignore_ascii_case("std:jsondecode") => {
                "it decodes only a JSON object and gives anything else back as text, which has no parts; \
                 put a list inside an object"
            }
            (ValueKind::String(_) | ValueKind::Number(_) | ValueKind::Bool(_), _) => {
                "what is read from its answer is a scalar, which has no parts"
            }
            (ValueKind::List(_), Accessor::Name(_) | Accessor::Quoted(_)) => {
                "what is read from its answer is a list, which has no keys"
            }
            _ => return,
        };
        self.fail_on(answer, segment.span, Failure::Function(function.clone(), why));
    }
}

fn has_guess(value: &Value) -> bool {
    value.is_guessed() || value.children().any(has_guess)
}
