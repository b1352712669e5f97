//! The built-in functions, `fn::NAME`.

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

/// Each built-in with its name and its help, in the order of the enum.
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
    /// The runtime ignores case in these names.
    pub fn find(key: &str) -> Option<Self> {
        BUILTINS.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(key)).map(|(builtin, ..)| *builtin)
    }

    pub fn name(self) -> &'static str {
        let (_, name, _) = BUILTINS[self as usize];
        name
    }

    pub fn help(self) -> &'static str {
        let (_, _, help) = BUILTINS[self as usize];
        help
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

pub const BUILTIN_PREFIX: &str = "fn::";

pub fn has_builtin_prefix(key: &str) -> bool {
    key.get(..BUILTIN_PREFIX.len()).is_some_and(|prefix| prefix.eq_ignore_ascii_case(BUILTIN_PREFIX))
}

/// The function token in the short form of an invoke, `fn::PACKAGE:MODULE:NAME`.
pub fn short_invoke(key: &str) -> Option<&str> {
    if !has_builtin_prefix(key) {
        return None;
    }

    let token = &key[BUILTIN_PREFIX.len()..];
    if !matches!(token.split(':').count(), 2 | 3) || token.split(':').any(str::is_empty) {
        return None;
    }
    Some(token)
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
    const PREFIXES: [&str; 3] = ["fn::open::", "fn::rotate::", "Fn::ForEach::"];

    key.strip_prefix("Fn::").is_some_and(|name| CLOUDFORMATION.contains(&name))
        || PREFIXES.iter().any(|prefix| key.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::BUILTINS;

    #[test]
    fn the_table_of_builtins_is_in_the_order_of_the_enum() {
        for (index, &(builtin, name, _)) in BUILTINS.iter().enumerate() {
            assert_eq!(builtin as usize, index, "{name}");
        }
    }
}
