//! Facts about particular providers, kept apart from the rules that use them.

/// A package, and its first version in which the bridged names are camelCase.
pub const SNAKE_CASE_FIXED_IN: [(&str, &str); 1] = [("talos", "0.2.1")];

/// Resources that exist only in the SDKs, each with what YAML can use in its place.
pub const SDK_ONLY: [(&str, &str); 7] = [
    ("kubernetes:helm.sh/v2:Chart", "`kubernetes:helm.sh/v4:Chart` or `kubernetes:helm.sh/v3:Release`"),
    ("kubernetes:helm.sh/v3:Chart", "`kubernetes:helm.sh/v4:Chart` or `kubernetes:helm.sh/v3:Release`"),
    ("kubernetes:kustomize:Directory", "`kubernetes:kustomize/v2:Directory`"),
    ("kubernetes:yaml:ConfigFile", "`kubernetes:yaml/v2:ConfigFile`"),
    ("kubernetes:yaml:ConfigGroup", "`kubernetes:yaml/v2:ConfigGroup`"),
    (
        "kubernetes:apiextensions.k8s.io:CustomResource",
        "`kubernetes:yaml/v2:ConfigGroup`, with the object under `objs`",
    ),
    ("kubernetes:apiextensions:CustomResource", "`kubernetes:yaml/v2:ConfigGroup`, with the object under `objs`"),
];

/// Tokens that YAML can use only from this major version on.
pub const NEEDS_MAJOR: [(&str, u64); 2] = [("docker:Image", 4), ("docker:image:Image", 4)];

/// From this major version on, each of azure-native's API versions is a package of its own.
pub const AZURE_NATIVE_SPLIT_IN: u64 = 3;

/// The module and the API version of a token such as `azure-native:storage/v20230101:StorageAccount`.
pub fn azure_api_version(token: &str) -> Option<(&str, &str)> {
    let (module, _) = token.strip_prefix("azure-native:")?.split_once(':')?;
    let (service, version) = module.split_once('/')?;
    let date = version.strip_prefix('v')?.get(..8)?;
    if date.bytes().all(|byte| byte.is_ascii_digit()) { Some((service, version)) } else { None }
}

/// The input of a resource type that may name a Helm chart's folder.
pub fn local_chart_input(token: &str) -> Option<&'static str> {
    if token.starts_with("kubernetes:helm.sh/") { Some("chart") } else { None }
}

pub const EKS_CLUSTER: &str = "eks:index:Cluster";
pub const EKS_CREDENTIALS_INPUT: &str = "providerCredentialOpts";
/// The settings of the `aws` provider that choose other credentials than the default ones.
pub const AWS_IDENTITY_SETTINGS: [&str; 3] = ["profile", "assumeRole", "assumeRoles"];

/// A setting that a package needs, and does not take from the package beside it.
pub struct UnsharedSetting {
    pub package: &'static str,
    pub key: &'static str,
    /// The other package's key, which authors expect to serve both.
    pub lookalike: &'static str,
    /// A key, and an environment variable, that may supply it.
    pub other_key: &'static str,
    pub variable: &'static str,
}

pub const UNSHARED_SETTINGS: [UnsharedSetting; 2] = [
    UnsharedSetting {
        package: "aws-native",
        key: "aws-native:region",
        lookalike: "aws:region",
        other_key: "aws-native:profile",
        variable: "AWS_REGION",
    },
    UnsharedSetting {
        package: "aws",
        key: "aws:region",
        lookalike: "aws-native:region",
        other_key: "aws:profile",
        variable: "AWS_REGION",
    },
];

/// Whether a map of strings, by the schema, takes numbers too.
pub fn holds_quantities(package: &str, property: &str) -> bool {
    const MAPS: [&str; 9] =
        ["limits", "requests", "hard", "capacity", "overhead", "max", "min", "default", "defaultRequest"];
    package.starts_with("kubernetes") && MAPS.contains(&property)
}

pub struct RemovedApi {
    pub version: &'static str,
    /// Empty for every kind that no earlier row names.
    pub kinds: &'static [&'static str],
    pub release: &'static str,
    pub successor: &'static str,
}

const fn removed(
    version: &'static str,
    kinds: &'static [&'static str],
    release: &'static str,
    successor: &'static str,
) -> RemovedApi {
    RemovedApi { version, kinds, release, successor }
}

pub const REMOVED_KUBERNETES_APIS: [RemovedApi; 27] = [
    removed("extensions/v1beta1", &["Ingress"], "1.22", "`networking.k8s.io/v1`"),
    removed("extensions/v1beta1", &["NetworkPolicy"], "1.16", "`networking.k8s.io/v1`"),
    removed("extensions/v1beta1", &["PodSecurityPolicy"], "1.16", "Pod Security Admission"),
    removed("extensions/v1beta1", &[], "1.16", "`apps/v1`"),
    removed("apps/v1beta1", &[], "1.16", "`apps/v1`"),
    removed("apps/v1beta2", &[], "1.16", "`apps/v1`"),
    removed(
        "admissionregistration.k8s.io/v1beta1",
        &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"],
        "1.22",
        "`admissionregistration.k8s.io/v1`",
    ),
    removed("apiextensions.k8s.io/v1beta1", &[], "1.22", "`apiextensions.k8s.io/v1`"),
    removed("apiregistration.k8s.io/v1beta1", &[], "1.22", "`apiregistration.k8s.io/v1`"),
    removed("certificates.k8s.io/v1beta1", &["CertificateSigningRequest"], "1.22", "`certificates.k8s.io/v1`"),
    removed("coordination.k8s.io/v1beta1", &["Lease"], "1.22", "`coordination.k8s.io/v1`"),
    removed("networking.k8s.io/v1beta1", &["Ingress", "IngressClass"], "1.22", "`networking.k8s.io/v1`"),
    removed("rbac.authorization.k8s.io/v1beta1", &[], "1.22", "`rbac.authorization.k8s.io/v1`"),
    removed("scheduling.k8s.io/v1beta1", &["PriorityClass"], "1.22", "`scheduling.k8s.io/v1`"),
    removed(
        "storage.k8s.io/v1beta1",
        &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"],
        "1.22",
        "`storage.k8s.io/v1`",
    ),
    removed("batch/v1beta1", &[], "1.25", "`batch/v1`"),
    removed("discovery.k8s.io/v1beta1", &[], "1.25", "`discovery.k8s.io/v1`"),
    removed("events.k8s.io/v1beta1", &[], "1.25", "`events.k8s.io/v1`"),
    removed("autoscaling/v2beta1", &[], "1.25", "`autoscaling/v2`"),
    removed("policy/v1beta1", &["PodSecurityPolicy"], "1.25", "Pod Security Admission"),
    removed("policy/v1beta1", &[], "1.25", "`policy/v1`"),
    removed("node.k8s.io/v1beta1", &[], "1.25", "`node.k8s.io/v1`"),
    removed("autoscaling/v2beta2", &[], "1.26", "`autoscaling/v2`"),
    removed("flowcontrol.apiserver.k8s.io/v1beta1", &[], "1.26", "`flowcontrol.apiserver.k8s.io/v1`"),
    removed("storage.k8s.io/v1beta1", &["CSIStorageCapacity"], "1.27", "`storage.k8s.io/v1`"),
    removed("flowcontrol.apiserver.k8s.io/v1beta2", &[], "1.29", "`flowcontrol.apiserver.k8s.io/v1`"),
    removed("flowcontrol.apiserver.k8s.io/v1beta3", &[], "1.32", "`flowcontrol.apiserver.k8s.io/v1`"),
];

/// Functions that are often tried as built-ins, each with what does the job.
pub const NOT_BUILT_IN: [(&str, &str); 9] = [
    ("file", "`fn::readFile`"),
    ("fromjson", "`fn::std:jsondecode`, with `input`"),
    ("parsejson", "`fn::std:jsondecode`, with `input`"),
    ("tostring", "`fn::std:tostring`, with `input`"),
    ("if", "`fn::select` with an index; the language has no conditions"),
    ("sub", "`${...}` inside a string"),
    ("getatt", "`${resource.attribute}`"),
    ("ref", "`${name}`"),
    ("base64", "`fn::toBase64`"),
];

/// Whether a package reaches no account, so that one of its providers is as good as another.
pub fn is_local(package: &str) -> bool {
    matches!(package, "pulumi" | "random" | "tls" | "std" | "str" | "time" | "command" | "cloudinit" | "local" | "null")
}

/// Which of a provider's resources are made anew when one of its config keys changes.
#[derive(Clone, Copy, PartialEq)]
pub enum Moves {
    All,
    /// Those that have an input of the key's name, and leave it to the provider.
    Defaulted,
}

/// What a config key moves elsewhere. `major` is the package's major version.
pub fn moved_by_config(package: &str, major: Option<u64>, key: &str) -> Option<Moves> {
    match (package, key) {
        // From version 7 on, each regional resource has a `region` of its own.
        ("aws", "region") if major.is_some_and(|major| major >= 7) => Some(Moves::Defaulted),
        ("aws" | "aws-native" | "alicloud", "region") => Some(Moves::All),
        ("gcp" | "google-native", "project" | "region" | "zone") | ("azure-native", "location") => {
            Some(Moves::Defaulted)
        }
        _ => None,
    }
}

/// Whether an output usually changes with each update of its resource.
pub fn follows_updates(token: &str, output: &str) -> bool {
    const MARKS: [&str; 9] =
        ["version", "revision", "generation", "etag", "hash", "digest", "sha256", "checksum", "qualified"];

    let output = output.to_ascii_lowercase();
    MARKS.iter().any(|mark| output.contains(mark)) || token.starts_with("command:") || token.starts_with("docker")
}
