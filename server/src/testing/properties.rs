//! Runs the fuzzers' targets on damaged copies of sound files, and on the inputs that once broke them.

use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::inputs::at;
use super::{fuzz, secrets};

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_yaml_is_read_with_sound_spans(text in damaged(projects())) {
        fuzz::yaml(&text.0);
    }

    #[test]
    fn any_interpolation_is_located(text in r#"(\$\{|[$}\[\]."\\a0é ]){0,24}"#) {
        fuzz::interpolation(text.as_bytes());
    }

    #[test]
    fn a_damaged_schema_is_indexed_or_refused(text in damaged(schemas())) {
        fuzz::schema(&text.0);
    }

    #[test]
    fn a_damaged_project_is_checked_planned_and_fixed(text in damaged(projects())) {
        fuzz::project(&text.0);
    }

    #[test]
    fn a_damaged_project_shows_no_secret(text in damaged(vec![with_secrets()]).prop_filter("planted", |text| secrets::is_planted(&text.0))) {
        fuzz::project(&text.0);
    }
}

/// Each file is an input that once broke the target that its folder is named for.
#[test]
fn what_the_fuzzers_found_stays_mended() {
    for folder in fs::read_dir(at("tests/crashes")).unwrap() {
        let folder = folder.unwrap();
        let target = match folder.file_name().to_str().unwrap() {
            "yaml" => fuzz::yaml,
            "interpolation" => fuzz::interpolation,
            "schema" => fuzz::schema,
            "project" => fuzz::project,
            other => panic!("there is no target `{other}`"),
        };
        for input in fs::read_dir(folder.path()).unwrap() {
            target(&fs::read(input.unwrap().path()).unwrap());
        }
    }
}

fn projects() -> Vec<String> {
    let with_stack_and_plugin = [
        &include_str!("../../../tests/release-1/app/Pulumi.yaml").replace("./parts", "./plugin"),
        include_str!("../../../tests/release-1/app/Pulumi.dev.yaml"),
        include_str!("../../../tests/release-1/app/parts/PulumiPlugin.yaml"),
    ];
    vec![
        include_str!("../../../corpus/website-typos/Pulumi.yaml").to_owned(),
        include_str!("../../../corpus/talos-secret-object/Pulumi.yaml").to_owned(),
        with_stack_and_plugin.join("\0"),
    ]
}

fn with_secrets() -> String {
    let files = [
        include_str!("../../../tests/secrets/Pulumi.yaml"),
        include_str!("../../../tests/secrets/Pulumi.dev.yaml"),
        include_str!("../../../tests/secrets/plugin/PulumiPlugin.yaml"),
    ];
    files.join("\0")
}

fn schemas() -> Vec<String> {
    vec![
        include_str!("../../../corpus/website/schemas/cloud-1.0.0.json").to_owned(),
        include_str!("../../../tests/schemas/talos-0.8.1.yaml").to_owned(),
    ]
}

/// What means something to YAML or to an interpolation.
const PIECES: &[&str] = &[
    "\n", "\r\n", "  ", "\t", ": ", "- ", "? ", "[", "]", "{", "}", ",", "\"", "'", "|", "#", "&a ", "*a", "${", "$$",
    ".", "é😀", "---", "\\",
];

/// One of `originals`, with a few bytes replaced by a piece in up to five places.
fn damaged(originals: Vec<String>) -> impl Strategy<Value = Bytes> {
    let damages = vec((any::<Index>(), 0..4_usize, select(PIECES)), 0..6);
    (select(originals), damages).prop_map(|(original, damages)| {
        let mut bytes = original.into_bytes();
        for (place, length, piece) in damages {
            let start = place.index(bytes.len() + 1);
            let end = bytes.len().min(start + length);
            bytes.splice(start..end, piece.bytes());
        }
        Bytes(bytes)
    })
}

/// Bytes that a failure prints as text.
struct Bytes(Vec<u8>);

impl std::fmt::Debug for Bytes {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "b\"{}\"", self.0.escape_ascii())
    }
}
