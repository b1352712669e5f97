//! Components written in YAML.
