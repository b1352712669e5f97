//! The vocabulary of Pulumi YAML: sections, fields, options and built-ins, each with a line of help.

/// A mapping whose keys the language fixes.
#[derive(Debug)]
pub struct Record {
    /// As it reads in a sentence.
    pub title: &'static str,
    pub keywords: &'static [Keyword],
}

#[derive(Debug)]
pub struct Keyword {
    pub name: &'static str,
    pub takes: Takes,
    pub help: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    Anything,
    Mapping,
    /// The runtime reads these three as written, so `${...}` cannot stand in them.
    LiteralBool,
    LiteralString,
    LiteralStrings,
    Bool,
    StringMap,
    Resource,
    Resources,
    Provider,
    Providers,
    Aliases,
    Timeouts,
}

impl Record {
    /// The runtime ignores case in these keys.
    pub fn find(&self, key: &str) -> Option<&'static Keyword> {
        self.keywords.iter().find(|keyword| keyword.name.eq_ignore_ascii_case(key))
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.keywords.iter().map(|keyword| keyword.name)
    }

    pub fn is(&self, other: &Self) -> bool {
        self.title == other.title
    }
}

const fn keyword(name: &'static str, takes: Takes, help: &'static str) -> Keyword {
    Keyword { name, takes, help }
}

use Takes::*;

const DESCRIPTION: Keyword = keyword("description", LiteralString, "What it is for.");
const VARIABLES: Keyword = keyword("variables", Mapping, "Named values, read as `${name}`.");
const RESOURCES: Keyword = keyword("resources", Mapping, "What Pulumi creates and manages.");
const OUTPUTS: Keyword = keyword("outputs", Mapping, "The values that are exported.");
const PULUMI: Keyword = keyword("pulumi", Mapping, "Demands on the Pulumi CLI.");
const DEPENDS_ON: Keyword = keyword("dependsOn", Resources, "Resources that must exist first.");
const PARENT: Keyword = keyword("parent", Resource, "The parent resource, whose options are inherited.");
const PROVIDER: Keyword = keyword("provider", Provider, "The provider to use in place of the default one.");
const VERSION: Keyword = keyword("version", LiteralString, "The exact version of the provider's plugin.");
const DOWNLOAD_URL: Keyword = keyword("pluginDownloadURL", LiteralString, "Where to download the provider's plugin.");

pub static TOP_LEVEL: Record = Record {
    title: "the top level",
    keywords: &[
        keyword("name", LiteralString, "The project's name, and the namespace of its config keys."),
        keyword("runtime", Anything, "The program's language: `yaml`."),
        DESCRIPTION,
        keyword("config", Mapping, "The keys that a stack sets, with their types and defaults."),
        keyword("configuration", Mapping, "The older form of `config`."),
        VARIABLES,
        RESOURCES,
        OUTPUTS,
        PULUMI,
        keyword("packages", Mapping, "The packages that `pulumi install` adds."),
        keyword("plugins", Mapping, "Plugins to run from local folders."),
        keyword("main", LiteralString, "The folder that holds the program."),
        keyword("stackConfigDir", LiteralString, "The folder that holds the stack files."),
        keyword("backend", Mapping, "Where the stacks' state is kept."),
        keyword("options", Mapping, "Defaults for the CLI."),
        keyword("template", Mapping, "What `pulumi new` asks when it copies this project."),
        keyword("requiredPulumiVersion", LiteralString, "The CLI versions that may run this project."),
        keyword("author", LiteralString, "Who wrote it."),
        keyword("website", LiteralString, "Its home page."),
        keyword("license", LiteralString, "Its licence."),
        keyword("components", Mapping, "In a plugin: the components that it offers."),
        keyword("namespace", LiteralString, "In a plugin: the package's namespace."),
        keyword("version", LiteralString, "In a plugin: the package's version."),
    ],
};

pub static COMPONENT: Record = Record {
    title: "a component",
    keywords: &[
        keyword("name", LiteralString, "Ignored: the component's key is its name."),
        DESCRIPTION,
        keyword("inputs", Mapping, "What the component's user passes as `properties`."),
        VARIABLES,
        RESOURCES,
        OUTPUTS,
        PULUMI,
    ],
};

pub static SETTINGS: Record = Record {
    title: "`pulumi`",
    keywords: &[keyword(
        "requiredVersion",
        Anything,
        "The CLI versions that may run this program, such as `>=3.200.0`.",
    )],
};

pub static CONFIG_KEY: Record = Record {
    title: "a config key",
    keywords: &[
        keyword("type", LiteralString, "`string`, `integer`, `boolean`, `array` or `object`."),
        keyword("default", Anything, "The value when a stack sets none."),
        keyword("secret", LiteralBool, "Whether the value must be stored encrypted."),
        keyword("items", Mapping, "The type of an array's items."),
        keyword("value", Anything, "The value for every stack, for a key of another namespace."),
        keyword("name", LiteralString, "The stack's key, if it differs from this one."),
        DESCRIPTION,
    ],
};

pub static RESOURCE: Record = Record {
    title: "a resource",
    keywords: &[
        keyword("type", LiteralString, "The resource's type, such as `aws:s3:Bucket`."),
        keyword("properties", Mapping, "The resource's inputs."),
        keyword("options", Mapping, "How Pulumi manages the resource."),
        keyword("name", LiteralString, "The name in the resource's URN, if it is not the key."),
        keyword("get", Mapping, "Reads an existing resource in place of creating one."),
        keyword("defaultProvider", LiteralBool, "Makes this provider the default for its package."),
    ],
};

pub static GET: Record = Record {
    title: "`get`",
    keywords: &[
        keyword("id", Anything, "The id of the existing resource."),
        keyword("state", Mapping, "Outputs that help to find it."),
    ],
};

pub static RESOURCE_OPTIONS: Record = Record {
    title: "a resource's options",
    keywords: &[
        DEPENDS_ON,
        PARENT,
        PROVIDER,
        keyword("providers", Providers, "Providers for a component's children."),
        keyword("protect", Bool, "Refuses to delete the resource."),
        keyword("aliases", Aliases, "Earlier names, so that a rename does not replace the resource."),
        keyword("ignoreChanges", LiteralStrings, "Inputs whose changes are ignored."),
        keyword("replaceOnChanges", LiteralStrings, "Inputs whose changes replace the resource."),
        keyword("additionalSecretOutputs", LiteralStrings, "Outputs to encrypt in the state."),
        keyword("hideDiffs", LiteralStrings, "Inputs whose changes are not shown."),
        keyword("deleteBeforeReplace", LiteralBool, "Deletes the old resource before creating its replacement."),
        keyword("retainOnDelete", LiteralBool, "Leaves the resource in the cloud when it leaves the stack."),
        keyword("deletedWith", Resource, "A resource whose deletion takes this one with it."),
        keyword("replaceWith", Resources, "Resources whose replacement replaces this one too."),
        keyword("replacementTrigger", Anything, "A value whose change replaces the resource."),
        keyword("import", LiteralString, "The id of an existing resource to adopt."),
        keyword("customTimeouts", Timeouts, "How long each operation may take."),
        keyword("envVarMappings", StringMap, "For a provider: environment variables to read under other names."),
        VERSION,
        DOWNLOAD_URL,
    ],
};

pub static TIMEOUTS: Record = Record {
    title: "`customTimeouts`",
    keywords: &[
        keyword("create", Anything, "A duration such as `10m`."),
        keyword("update", Anything, "A duration such as `10m`."),
        keyword("delete", Anything, "A duration such as `10m`."),
        keyword("read", Anything, "A duration such as `10m`."),
    ],
};

pub static ALIAS: Record = Record {
    title: "an alias",
    keywords: &[
        keyword("name", Anything, "The earlier name."),
        keyword("type", Anything, "The earlier type."),
        keyword("parent", Anything, "The earlier parent, or its URN."),
        keyword("noParent", Bool, "Whether it had no parent."),
        keyword("stack", Anything, "The earlier stack."),
        keyword("project", Anything, "The earlier project."),
        keyword("urn", Anything, "The earlier URN."),
    ],
};

pub static INVOKE: Record = Record {
    title: "`fn::invoke`",
    keywords: &[
        keyword("function", LiteralString, "The function's token, such as `aws:ec2:getAmi`."),
        keyword("arguments", Mapping, "The function's arguments."),
        keyword("return", LiteralString, "The one output to keep."),
        keyword("options", Mapping, "The provider, version and dependencies of the call."),
    ],
};

pub static INVOKE_OPTIONS: Record =
    Record { title: "an invoke's options", keywords: &[PROVIDER, DEPENDS_ON, PARENT, VERSION, DOWNLOAD_URL] };

pub static PULUMI_OBJECT: Record = Record {
    title: "`pulumi`",
    keywords: &[
        keyword("stack", Anything, "The stack's name."),
        keyword("project", Anything, "The project's name."),
        keyword("organization", Anything, "The organization that owns the stack."),
        keyword("cwd", Anything, "The folder that holds the program."),
        keyword("rootDirectory", Anything, "The folder that holds `Pulumi.yaml`."),
    ],
};

pub static STACK_FILE: Record = Record {
    title: "a stack file",
    keywords: &[
        keyword("config", Mapping, "The stack's values, by key."),
        keyword("environment", Anything, "ESC environments that supply more keys."),
        keyword("secretsprovider", LiteralString, "What encrypts the stack's secrets."),
        keyword("encryptedkey", LiteralString, "Written by the CLI."),
        keyword("encryptionsalt", LiteralString, "Written by the CLI."),
    ],
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Invoke,
    Join,
    Split,
    Select,
    ToJson,
    ToBase64,
    FromBase64,
    Secret,
    Unsecret,
    ReadFile,
    FileBase64,
    FileBase64Sha256,
    Sha1,
    Length,
    SingleOrNone,
    ResourceName,
    ResourceType,
    StackReference,
    StringAsset,
    FileAsset,
    RemoteAsset,
    FileArchive,
    RemoteArchive,
    AssetArchive,
}

pub static BUILTINS: [(Builtin, &str, &str); 24] = [
    (Builtin::Invoke, "fn::invoke", "Calls a provider's function."),
    (Builtin::Join, "fn::join", "Joins a list of strings: `[DELIMITER, LIST]`."),
    (Builtin::Split, "fn::split", "Splits a string into a list: `[DELIMITER, STRING]`."),
    (Builtin::Select, "fn::select", "Picks one item of a list: `[INDEX, LIST]`."),
    (Builtin::ToJson, "fn::toJSON", "Writes a value as JSON text."),
    (Builtin::ToBase64, "fn::toBase64", "Encodes a string in base64."),
    (Builtin::FromBase64, "fn::fromBase64", "Decodes base64 into a string."),
    (Builtin::Secret, "fn::secret", "Marks a value as secret, so that the state holds it encrypted."),
    (Builtin::Unsecret, "fn::unsecret", "Takes the secret mark off a value."),
    (Builtin::ReadFile, "fn::readFile", "Reads a file as a string."),
    (Builtin::FileBase64, "fn::filebase64", "Reads a file as base64."),
    (Builtin::FileBase64Sha256, "fn::filebase64sha256", "A file's SHA-256, in base64."),
    (Builtin::Sha1, "fn::sha1", "A string's SHA-1, in hex."),
    (Builtin::Length, "fn::length", "The length of a list, an object or a string."),
    (Builtin::SingleOrNone, "fn::singleOrNone", "The only item of a list, or null if it is empty."),
    (Builtin::ResourceName, "fn::pulumiResourceName", "A resource's name."),
    (Builtin::ResourceType, "fn::pulumiResourceType", "A resource's type token."),
    (Builtin::StackReference, "fn::stackReference", "Deprecated. Another stack's output: `[STACK, OUTPUT]`."),
    (Builtin::StringAsset, "fn::stringAsset", "An asset that holds a string."),
    (Builtin::FileAsset, "fn::fileAsset", "An asset that holds a file."),
    (Builtin::RemoteAsset, "fn::remoteAsset", "An asset that holds what is at a URL."),
    (Builtin::FileArchive, "fn::fileArchive", "An archive made from a folder or an archive file."),
    (Builtin::RemoteArchive, "fn::remoteArchive", "An archive at a URL."),
    (Builtin::AssetArchive, "fn::assetArchive", "An archive made from a mapping of assets and archives."),
];

impl Builtin {
    /// The runtime ignores case here too.
    pub fn find(key: &str) -> Option<Self> {
        BUILTINS.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(key)).map(|(builtin, ..)| *builtin)
    }

    pub fn name(self) -> &'static str {
        BUILTINS[self as usize].1
    }

    pub fn help(self) -> &'static str {
        BUILTINS[self as usize].2
    }

    /// For a built-in that takes a list of two, their description.
    pub fn pair(self) -> Option<&'static str> {
        match self {
            Self::Join => Some("a list of two: the delimiter, then the list of strings"),
            Self::Split => Some("a list of two: the delimiter, then the string"),
            Self::Select => Some("a list of two: the index, then the list"),
            Self::StackReference => Some("a list of two: the stack's name written out, then the output's name"),
            _ => None,
        }
    }

    pub fn makes_asset(self) -> bool {
        matches!(self, Self::StringAsset | Self::FileAsset | Self::RemoteAsset)
    }

    pub fn makes_archive(self) -> bool {
        matches!(self, Self::FileArchive | Self::RemoteArchive | Self::AssetArchive)
    }

    pub fn takes_path(self) -> bool {
        matches!(self, Self::ReadFile | Self::FileBase64 | Self::FileBase64Sha256 | Self::FileAsset | Self::FileArchive)
    }
}

/// The function token in the short form of an invoke, `fn::PACKAGE:MODULE:NAME`.
pub fn short_invoke(key: &str) -> Option<&str> {
    let token = key.get(4..).filter(|_| has_builtin_prefix(key))?;
    (matches!(token.split(':').count(), 2 | 3) && !token.split(':').any(str::is_empty)).then_some(token)
}

pub fn has_builtin_prefix(key: &str) -> bool {
    key.get(..4).is_some_and(|prefix| prefix.eq_ignore_ascii_case("fn::"))
}

/// Whether the key is a function of CloudFormation or ESC, which a program may pass on as data.
pub fn is_foreign_function(key: &str) -> bool {
    const CLOUDFORMATION: [&str; 14] = [
        "And",
        "Base64",
        "Cidr",
        "Equals",
        "FindInMap",
        "GetAtt",
        "GetAZs",
        "If",
        "ImportValue",
        "Not",
        "Or",
        "Sub",
        "ToJsonString",
        "Transform",
    ];
    key.strip_prefix("Fn::").is_some_and(|name| CLOUDFORMATION.contains(&name))
        || ["fn::open::", "fn::rotate::", "Fn::ForEach::"].iter().any(|prefix| key.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_of_builtins_is_in_the_order_of_the_enum() {
        assert!(super::BUILTINS.iter().enumerate().all(|(index, row)| row.0 as usize == index));
    }
}
