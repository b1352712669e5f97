//! Calls of providers' functions.

use std::sync::Arc;

use super::access::{Access, with_type};
use super::evaluator::Evaluator;
use super::value::Typed;
use super::{Derivation, Failure, Provenance, Secrecy, SinkKind, Strictness, Value, library};
use crate::program::{Invoke, Segment, TokenUse};
use crate::schema::{Type, token};
use crate::syntax::interpolation::Accessor;

impl Evaluator<'_> {
    pub fn invoke(&mut self, invoke: &Arc<Invoke>) -> Value {
        let subject = self.catalog.subject(self.template, TokenUse::of_invoke(invoke), self.inputs.schemas);
        let (member, binding) = (subject.member().cloned(), subject.binding.clone());
        self.options(&invoke.options);
        let arguments = self.expr(&invoke.arguments);
        let expected = member.as_ref().map_or(Type::Any, |member| Type::Object(member.inputs.clone()));
        let arguments = self.send(
            SinkKind::Invoke(invoke.clone()),
            Some(subject),
            arguments,
            &expected,
            invoke.key,
            Strictness::Unchecked,
        );
        let short = token::short(member.as_ref().map_or(&invoke.token.text, |member| &member.token));
        let mocked = self.inputs.scenario.mocks.result_of(&short, &arguments).cloned();
        let content = mocked.or_else(|| self.compute(&short, &arguments, invoke));
        let typed = Typed {
            ty: member.map_or(Type::Any, |member| member.outputs.clone()),
            path: format!("{short}()").into(),
            provenance: Provenance::Invoke,
            binding,
            is_answer: true,
            ..Typed::default()
        };
        // A mock's answer is not made from a withheld argument, but a computed one is.
        let secrecy = Some(arguments.summary().secrecy).filter(|secrecy| *secrecy == Secrecy::Secret);
        let nested =
            content.as_ref().map(|content| content.summary().secrecy).filter(|secrecy| *secrecy == Secrecy::Secret);
        let result = with_type(content, typed, invoke.key).with_secrecy(secrecy.or(nested).unwrap_or_default());
        let Some(returns) = &invoke.returns else { return result };
        let segment = Segment { accessor: Accessor::Name(returns.text.clone()), span: returns.span };
        let mut value =
            self.step(&result, Access { segment: &segment, before: &|| short.clone(), is_whole: true }).value;
        value.span = invoke.key;
        value
    }

    /// The answer of a pure function of `std` or `str`, if its arguments are known.
    fn compute(&mut self, function: &str, arguments: &Value, invoke: &Invoke) -> Option<Value> {
        let function =
            Some(function.to_ascii_lowercase()).filter(|name| name.starts_with("std:") || name.starts_with("str:"))?;
        let json = arguments.reveal().filter(|_| !arguments.summary().has_loss)?;
        let file =
            library::reads_file(&function).then(|| self.read_file(arguments.get("input")?, invoke.key)).flatten();
        let result = match library::call(&function, &json, file.as_deref()) {
            Ok(result) => Value::from_json(&serde_json::json!({ "result": result }), invoke.key, &Derivation::External),
            Err(library::Stop::NotComputed) => return None,
            Err(library::Stop::TooLarge) => self.fail(invoke.key, Failure::ValueTooLarge),
            Err(library::Stop::Fails(why)) => self.fail(invoke.key, Failure::Function(function.into(), why)),
        };
        self.spend(result.summary().size, invoke.key)
            .then(|| self.admit(result).with_secrecy(arguments.summary().secrecy))
    }
}
