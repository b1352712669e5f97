//! One version of one package, and the members of it that have been asked for.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError, RwLock};

use foldhash::HashMap;
use semver::Version;

use super::decode::Spec;
use super::index::Place;
use super::types::Named;
use super::{Index, IndexError, Member, MemberKind, ObjectType, Section, Type, token};
use crate::base::{Text, locked};

pub struct Package {
    pub name: Text,
    pub version: Option<Version>,
    pub index: Index,
    resources: MemberCache,
    functions: MemberCache,
    types: TokenCache<Option<Type>>,
    config: OnceLock<Option<Arc<ObjectType>>>,
    /// The cause, by the token of each type that was asked for and could not be read.
    unreadable_types: Mutex<BTreeMap<String, Text>>,
}

#[derive(Clone)]
pub enum Lookup {
    Found(Arc<Member>),
    Missing,
    /// The schema has it, in a form that cannot be read.
    Damaged(Text),
    /// The plugin may have it, though the published schema leaves out its whole kind.
    Omitted,
}

impl Package {
    pub fn new(index: Index, version: Option<Version>) -> Arc<Self> {
        Arc::new(Self {
            name: index.header.name.as_str().into(),
            version,
            index,
            resources: MemberCache::default(),
            functions: MemberCache::default(),
            types: TokenCache::default(),
            config: OnceLock::new(),
            unreadable_types: Mutex::default(),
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
        match &self.version {
            Some(version) => format!("{} {version}", self.name),
            None => self.name.to_string(),
        }
    }

    /// The resource or function that any spelling of a token stands for.
    pub fn member(self: &Arc<Self>, written: &str, kind: MemberKind) -> Lookup {
        let look_up = || self.look_up(written, kind).unwrap_or_else(|cause| Lookup::Damaged(cause.to_string().into()));
        self.members(kind).lookups.get_or_compute(written, look_up)
    }

    /// Whether the schema says anywhere which changes replace a resource.
    pub fn marks_replacements(&self) -> bool {
        self.index.header.marks_replacements
    }

    /// The types that were needed so far and could not be read, each with the cause. Any value passes for them.
    pub fn unreadable_types(&self) -> BTreeMap<String, Text> {
        locked(&self.unreadable_types).clone()
    }

    pub fn tokens(&self, kind: MemberKind) -> impl Iterator<Item = &str> + Clone {
        self.index.tokens(section_of(kind))
    }

    /// Every token in its shortest spelling, but for the methods of resources.
    pub fn short_tokens(&self, kind: MemberKind) -> &[String] {
        self.members(kind).short_tokens.get_or_init(|| {
            let is_method = |full: &str| token::name(full).contains('/');
            self.tokens(kind).filter(|full| !is_method(full)).map(token::short).collect()
        })
    }

    /// What a `$ref` into this package leads to.
    pub fn follow(self: &Arc<Self>, reference: &Named) -> Option<Type> {
        if reference.is_resource {
            return self.member(&reference.token, MemberKind::Resource).found().map(Type::Resource);
        }
        self.named_type(&reference.token)
    }

    pub fn named_type(self: &Arc<Self>, token: &str) -> Option<Type> {
        self.types.get_or_compute(token, || self.decode_type(Section::Types, token))
    }

    /// The keys that a stack may set for the package's default provider.
    pub fn config(self: &Arc<Self>) -> Option<Arc<ObjectType>> {
        let decode = || match self.decode_type(Section::Config, "")? {
            Type::Object(keys) => Some(keys),
            _ => None,
        };
        self.config.get_or_init(decode).clone()
    }

    fn members(&self, kind: MemberKind) -> &MemberCache {
        match kind {
            MemberKind::Resource => &self.resources,
            MemberKind::Function => &self.functions,
        }
    }

    fn look_up(self: &Arc<Self>, written: &str, kind: MemberKind) -> Result<Lookup, IndexError> {
        if kind == MemberKind::Resource && written.strip_prefix(token::PROVIDER_PREFIX) == Some(&self.name) {
            return Ok(match self.index.find(Section::Provider, "")? {
                Some((_, place)) => self.decode_member(written, kind, place),
                // A package has a provider even if its schema does not say so.
                None => Lookup::Found(Arc::new(Spec::default().into_resource(written.into(), self))),
            });
        }

        for spelling in token::spellings(written) {
            match self.index.find(section_of(kind), &spelling)? {
                Some((token, place)) if token == written => return Ok(self.decode_member(token, kind, place)),
                // Every spelling shares one decoded member.
                Some((token, _)) => return Ok(self.member(token, kind)),
                None => {}
            }
        }
        Ok(Lookup::Missing)
    }

    fn decode_member(self: &Arc<Self>, token: &str, kind: MemberKind, place: Place) -> Lookup {
        let spec = match self.read_spec(token, place) {
            Ok(spec) => spec,
            Err(cause) => return Lookup::Damaged(cause),
        };
        let member = match kind {
            MemberKind::Resource => spec.into_resource(token.into(), self),
            MemberKind::Function => spec.into_function(token.into(), self),
        };
        Lookup::Found(Arc::new(member))
    }

    fn decode_type(self: &Arc<Self>, section: Section, token: &str) -> Option<Type> {
        let decoded = match self.index.find(section, token).transpose()? {
            Ok((token, place)) => self.read_spec(token, place).map(|spec| spec.into_named_type(token.into(), self)),
            Err(cause) => Err(cause.to_string().into()),
        };
        match decoded {
            Ok(ty) => Some(ty),
            Err(cause) => {
                let name = if section == Section::Config { "config" } else { token };
                locked(&self.unreadable_types).insert(name.to_owned(), cause);
                None
            }
        }
    }

    fn read_spec(&self, token: &str, place: Place) -> Result<Spec, Text> {
        let unreadable = |cause: &dyn Display| {
            tracing::info!(package = %self.title(), member = token, "a member of a schema cannot be read");
            Text::from(cause.to_string())
        };
        let json = self.index.read(&place).map_err(|cause| unreadable(&cause))?;
        serde_json::from_slice(&json).map_err(|cause| unreadable(&cause))
    }
}

impl Lookup {
    pub fn found(self) -> Option<Arc<Member>> {
        if let Self::Found(member) = self { Some(member) } else { None }
    }
}

fn section_of(kind: MemberKind) -> Section {
    match kind {
        MemberKind::Resource => Section::Resources,
        MemberKind::Function => Section::Functions,
    }
}

/// What has been worked out about the resources, or about the functions.
#[derive(Default)]
struct MemberCache {
    lookups: TokenCache<Lookup>,
    short_tokens: OnceLock<Vec<String>>,
}

/// Answers, by the token as it was asked for.
struct TokenCache<T>(RwLock<HashMap<Box<str>, T>>);

impl<T> Default for TokenCache<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T: Clone> TokenCache<T> {
    /// No lock is held while `compute` runs, since it may ask for another token.
    fn get_or_compute(&self, token: &str, compute: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(token) {
            return known.clone();
        }

        let computed = compute();
        let mut answers = self.0.write().unwrap_or_else(PoisonError::into_inner);
        answers.entry(token.into()).or_insert(computed).clone()
    }
}
