use super::{Matches, Names, Place, Reference, Siblings, at, root};

pub static MATCHES: Matches = Matches { references: REFERENCES, links: &[], siblings: SIBLINGS };

const URL_MAPS: &[Place] = &[root("gcp:compute:URLMap"), root("gcp:compute:RegionUrlMap")];
const CLOUD_RUN: &[Place] = &[
    at("gcp:cloudrun:Service", "template.spec"),
    at("gcp:cloudrunv2:Service", "template"),
    at("gcp:cloudrunv2:Job", "template.template"),
];

const REFERENCES: &[Reference] = &[
    Reference::at(URL_MAPS, Names::refused("path matcher", &["hostRules.pathMatcher"], &["pathMatchers.name"])),
    Reference::at(CLOUD_RUN, Names::doubted("volume", &["containers.volumeMounts.name"], &["volumes.name"])),
];

const SIBLINGS: &[Siblings] = &[
    Siblings::named("path matcher", URL_MAPS, &["pathMatchers"]),
    Siblings::named("container", CLOUD_RUN, &["containers"]),
    Siblings::named("volume", CLOUD_RUN, &["volumes"]),
];
