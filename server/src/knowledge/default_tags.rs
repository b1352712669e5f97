//! The settings by which a provider tags every resource that it makes.

pub struct DefaultTagging {
    pub package: &'static str,
    /// The provider's setting, and the field of it that holds the tags, unless it is they.
    pub setting: &'static str,
    pub field: Option<&'static str>,
    /// The input of a resource that they are merged into.
    pub input: &'static str,
}

pub const DEFAULT_TAGGINGS: [DefaultTagging; 2] = [
    DefaultTagging { package: "aws", setting: "defaultTags", field: Some("tags"), input: "tags" },
    DefaultTagging { package: "gcp", setting: "defaultLabels", field: None, input: "labels" },
];
