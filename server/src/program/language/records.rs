//! Every mapping whose keys the language fixes.

use super::Takes::*;
use super::{Keyword, Record, Takes};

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

// These stand in more than one record.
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

const fn keyword(name: &'static str, takes: Takes, help: &'static str) -> Keyword {
    Keyword { name, takes, help }
}
