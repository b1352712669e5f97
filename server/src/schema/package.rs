//! One version of one package, and the members of it that have been asked for.

use std::sync::{Arc, LazyLock, OnceLock, PoisonError, RwLock};

use foldhash::HashMap;
use semver::Version;

use super::decode::Spec;
use super::types::Named;
use super::{Index, Member, MemberKind, ObjectType, Section, Type, token};
use crate::base::Text;

pub struct Package {
    pub name: Text,
    pub version: Option<Version>,
    pub index: Index,
    /// By the token as it was asked for, one map for each of resources and functions.
    members: [Memo<Lookup>; 2],
    types: Memo<Option<Type>>,
    short_tokens: [OnceLock<Vec<String>>; 2],
}

#[derive(Clone)]
pub enum Lookup {
    Found(Arc<Member>),
    Missing,
    /// The schema has it, in a form that cannot be read.
    Damaged(Text),
}

struct Memo<T>(RwLock<HashMap<Box<str>, T>>);

impl<T: Clone> Memo<T> {
    fn new() -> Self {
        Self(RwLock::default())
    }

    fn get(&self, key: &str, compute: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(key) {
            return known.clone();
        }
        let computed = compute();
        self.0.write().unwrap_or_else(PoisonError::into_inner).entry(key.into()).or_insert(computed).clone()
    }
}

impl Lookup {
    pub fn found(self) -> Option<Arc<Member>> {
        if let Self::Found(member) = self { Some(member) } else { None }
    }
}

impl Package {
    pub fn new(index: Index, version: Option<Version>) -> Arc<Self> {
        Arc::new(Self {
            name: index.header.name.as_str().into(),
            version,
            index,
            members: [Memo::new(), Memo::new()],
            types: Memo::new(),
            short_tokens: Default::default(),
        })
    }

    /// The `pulumi` package, which has no plugin.
    pub fn builtin() -> Arc<Self> {
        static BUILTIN: LazyLock<Arc<Package>> = LazyLock::new(|| {
            let index = Index::build(include_bytes!("../../../schemas/pulumi.json").to_vec(), None);
            Package::new(index.expect("the built-in schema is valid"), None)
        });
        BUILTIN.clone()
    }

    /// The name and version, as in `aws 7.48.0`.
    pub fn title(&self) -> String {
        self.version.as_ref().map_or_else(|| self.name.to_string(), |version| format!("{} {version}", self.name))
    }

    /// The resource or function that any spelling of a token stands for.
    pub fn member(self: &Arc<Self>, written: &str, kind: MemberKind) -> Lookup {
        self.members[kind as usize].get(written, || {
            let section = if kind == MemberKind::Function { Section::Functions } else { Section::Resources };
            let found = match written.strip_prefix("pulumi:providers:") {
                Some(name) if kind == MemberKind::Resource && *name == *self.name => {
                    Some((written, self.index.find(Section::Provider, "").map(|(_, place)| place)))
                }
                _ => token::spellings(written)
                    .iter()
                    .find_map(|spelling| self.index.find(section, spelling))
                    .map(|(token, place)| (token, Some(place))),
            };
            match found {
                None => Lookup::Missing,
                Some((token, _)) if token != written => self.member(token, kind),
                // A package has a provider even if its schema does not say so.
                Some((token, place)) => match place
                    .map_or_else(|| Ok(Spec::default()), |place| serde_json::from_slice(&self.index.read(place)))
                {
                    Ok(spec) if kind == MemberKind::Function => {
                        Lookup::Found(Arc::new(spec.into_function(token.into(), self)))
                    }
                    Ok(spec) => Lookup::Found(Arc::new(spec.into_resource(token.into(), self))),
                    Err(error) => Lookup::Damaged(error.to_string().into()),
                },
            }
        })
    }

    /// Whether the schema says anywhere which changes replace a resource.
    pub fn marks_replacements(&self) -> bool {
        memchr::memmem::find(self.index.source(), b"willReplaceOnChanges").is_some()
    }

    pub fn tokens(&self, kind: MemberKind) -> impl Iterator<Item = &str> + Clone {
        self.index.tokens(if kind == MemberKind::Function { Section::Functions } else { Section::Resources })
    }

    /// Every token in its shortest spelling, but for the methods of resources.
    pub fn short_tokens(&self, kind: MemberKind) -> &[String] {
        let shorten = || self.tokens(kind).filter(|full| !token::name(full).contains('/')).map(token::short).collect();
        self.short_tokens[kind as usize].get_or_init(shorten)
    }

    /// What a `$ref` into this package leads to.
    pub fn follow(self: &Arc<Self>, reference: &Named) -> Option<Type> {
        if reference.is_resource {
            return self.member(&reference.token, MemberKind::Resource).found().map(Type::Resource);
        }
        self.named_type(&reference.token)
    }

    pub fn named_type(self: &Arc<Self>, token: &str) -> Option<Type> {
        self.types.get(token, || self.decode_type(Section::Types, token))
    }

    /// The keys that a stack may set for the package's default provider.
    pub fn config(self: &Arc<Self>) -> Option<Arc<ObjectType>> {
        match self.types.get("", || self.decode_type(Section::Config, ""))? {
            Type::Object(keys) => Some(keys),
            _ => None,
        }
    }

    fn decode_type(self: &Arc<Self>, section: Section, token: &str) -> Option<Type> {
        let (token, place) = self.index.find(section, token)?;
        Some(serde_json::from_slice::<Spec>(&self.index.read(place)).ok()?.into_named_type(token.into(), self))
    }
}
