//! The vocabulary of Pulumi YAML: sections, fields, options and built-ins, each with a line of help.

/// A mapping whose keys the language fixes.
#[derive(Debug)]
pub struct Record {
    /// As it reads in a sentence.
    pub title: &'static str,
    pub words: &'static [Word],
}

#[derive(Debug)]
pub struct Word {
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
    pub fn find(&self, key: &str) -> Option<&'static Word> {
        self.words.iter().find(|word| word.name.eq_ignore_ascii_case(key))
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.words.iter().map(|word| word.name)
    }

    pub fn is(&self, other: &Self) -> bool {
        self.title == other.title
    }
}

const fn word(name: &'static str, takes: Takes, help: &'static str) -> Word {
    Word { name, takes, help }
}

use Takes::*;

const DESCRIPTION: Word = word("description", LiteralString, "What it is for.");
const VARIABLES: Word = word("variables", Mapping, "Named values, read as `${name}`.");
const RESOURCES: Word = word("resources", Mapping, "What Pulumi creates and manages.");
const OUTPUTS: Word = word("outputs", Mapping, "The values that are exported.");
const PULUMI: Word = word("pulumi", Mapping, "Demands on the Pulumi CLI.");
const DEPENDS_ON: Word = word("dependsOn", Resources, "Resources that must exist first.");
const PARENT: Word = word("parent", Resource, "The parent resource, whose options are inherited.");
const PROVIDER: Word = word("provider", Provider, "The provider to use in place of the default one.");
const VERSION: Word = word("version", LiteralString, "The exact version of the provider's plugin.");
const DOWNLOAD_URL: Word = word("pluginDownloadURL", LiteralString, "Where to download the provider's plugin.");

pub static TOP_LEVEL: Record = Record {
    title: "the top level",
    words: &[
        word("name", LiteralString, "The project's name, and the namespace of its config keys."),
        word("runtime", Anything, "The program's language: `yaml`."),
        DESCRIPTION,
        word("config", Mapping, "The keys that a stack sets, with their types and defaults."),
        word("configuration", Mapping, "The older form of `config`."),
        VARIABLES,
        RESOURCES,
        OUTPUTS,
        PULUMI,
        word("packages", Mapping, "The packages that `pulumi install` adds."),
        word("plugins", Mapping, "Plugins to run from local folders."),
        word("main", LiteralString, "The folder that holds the program."),
        word("stackConfigDir", LiteralString, "The folder that holds the stack files."),
        word("backend", Mapping, "Where the stacks' state is kept."),
        word("options", Mapping, "Defaults for the CLI."),
        word("template", Mapping, "What `pulumi new` asks when it copies this project."),
        word("requiredPulumiVersion", LiteralString, "The CLI versions that may run this project."),
        word("author", LiteralString, "Who wrote it."),
        word("website", LiteralString, "Its home page."),
        word("license", LiteralString, "Its licence."),
        word("components", Mapping, "In a plugin: the components that it offers."),
        word("namespace", LiteralString, "In a plugin: the package's namespace."),
        word("version", LiteralString, "In a plugin: the package's version."),
    ],
};

pub static COMPONENT: Record = Record {
    title: "a component",
    words: &[
        word("name", LiteralString, "Ignored: the component's key is its name."),
        DESCRIPTION,
        word("inputs", Mapping, "What the component's user passes as `properties`."),
        VARIABLES,
        RESOURCES,
        OUTPUTS,
        PULUMI,
    ],
};

pub static SETTINGS: Record = Record {
    title: "`pulumi`",
    words: &[word("requiredVersion", Anything, "The CLI versions that may run this program, such as `>=3.200.0`.")],
};

pub static CONFIG_KEY: Record = Record {
    title: "a config key",
    words: &[
        word("type", LiteralString, "`string`, `integer`, `boolean`, `array` or `object`."),
        word("default", Anything, "The value when a stack sets none."),
        word("secret", LiteralBool, "Whether the value must be stored encrypted."),
        word("items", Mapping, "The type of an array's items."),
        word("value", Anything, "The value for every stack, for a key of another namespace."),
        word("name", LiteralString, "The stack's key, if it differs from this one."),
        DESCRIPTION,
    ],
};

pub static RESOURCE: Record = Record {
    title: "a resource",
    words: &[
        word("type", LiteralString, "The resource's type, such as `aws:s3:Bucket`."),
        word("properties", Mapping, "The resource's inputs."),
        word("options", Mapping, "How Pulumi manages the resource."),
        word("name", LiteralString, "The name in the resource's URN, if it is not the key."),
        word("get", Mapping, "Reads an existing resource in place of creating one."),
        word("defaultProvider", LiteralBool, "Makes this provider the default for its package."),
    ],
};

pub static GET: Record = Record {
    title: "`get`",
    words: &[
        word("id", Anything, "The id of the existing resource."),
        word("state", Mapping, "Outputs that help to find it."),
    ],
};

pub static RESOURCE_OPTIONS: Record = Record {
    title: "a resource's options",
    words: &[
        DEPENDS_ON,
        PARENT,
        PROVIDER,
        word("providers", Providers, "Providers for a component's children."),
        word("protect", Bool, "Refuses to delete the resource."),
        word("aliases", Aliases, "Earlier names, so that a rename does not replace the resource."),
        word("ignoreChanges", LiteralStrings, "Inputs whose changes are ignored."),
        word("replaceOnChanges", LiteralStrings, "Inputs whose changes replace the resource."),
        word("additionalSecretOutputs", LiteralStrings, "Outputs to encrypt in the state."),
        word("hideDiffs", LiteralStrings, "Inputs whose changes are not shown."),
        word("deleteBeforeReplace", LiteralBool, "Deletes the old resource before creating its replacement."),
        word("retainOnDelete", LiteralBool, "Leaves the resource in the cloud when it leaves the stack."),
        word("deletedWith", Resource, "A resource whose deletion takes this one with it."),
        word("replaceWith", Resources, "Resources whose replacement replaces this one too."),
        word("replacementTrigger", Anything, "A value whose change replaces the resource."),
        word("import", LiteralString, "The id of an existing resource to adopt."),
        word("customTimeouts", Timeouts, "How long each operation may take."),
        word("envVarMappings", StringMap, "For a provider: environment variables to read under other names."),
        VERSION,
        DOWNLOAD_URL,
    ],
};

pub static TIMEOUTS: Record = Record {
    title: "`customTimeouts`",
    words: &[
        word("create", Anything, "A duration such as `10m`."),
        word("update", Anything, "A duration such as `10m`."),
        word("delete", Anything, "A duration such as `10m`."),
        word("read", Anything, "A duration such as `10m`."),
    ],
};

pub static ALIAS: Record = Record {
    title: "an alias",
    words: &[
        word("name", Anything, "The earlier name."),
        word("type", Anything, "The earlier type."),
        word("parent", Anything, "The earlier parent, or its URN."),
        word("noParent", Bool, "Whether it had no parent."),
        word("stack", Anything, "The earlier stack."),
        word("project", Anything, "The earlier project."),
        word("urn", Anything, "The earlier URN."),
    ],
};

pub static INVOKE: Record = Record {
    title: "`fn::invoke`",
    words: &[
        word("function", LiteralString, "The function's token, such as `aws:ec2:getAmi`."),
        word("arguments", Mapping, "The function's arguments."),
        word("return", LiteralString, "The one output to keep."),
        word("options", Mapping, "The provider, version and dependencies of the call."),
    ],
};

pub static INVOKE_OPTIONS: Record =
    Record { title: "an invoke's options", words: &[PROVIDER, DEPENDS_ON, PARENT, VERSION, DOWNLOAD_URL] };

pub static PULUMI_OBJECT: Record = Record {
    title: "`pulumi`",
    words: &[
        word("stack", Anything, "The stack's name."),
        word("project", Anything, "The project's name."),
        word("organization", Anything, "The organization that owns the stack."),
        word("cwd", Anything, "The folder that holds the program."),
        word("rootDirectory", Anything, "The folder that holds `Pulumi.yaml`."),
    ],
};

pub static STACK_FILE: Record = Record {
    title: "a stack file",
    words: &[
        word("config", Mapping, "The stack's values, by key."),
        word("environment", Anything, "ESC environments that supply more keys."),
        word("secretsprovider", LiteralString, "What encrypts the stack's secrets."),
        word("encryptedkey", LiteralString, "Written by the CLI."),
        word("encryptionsalt", LiteralString, "Written by the CLI."),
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
