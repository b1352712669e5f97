//! What is known of a rule apart from its check.

use super::Severity;
use crate::schema::docs;

pub struct Rule {
    pub name: &'static str,
    /// The usual level; a finding may have another.
    pub severity: Severity,
    /// Markdown for `explain`, `docs/rules.md` and SARIF. The first paragraph is the summary; the example is a test.
    pub docs: &'static str,
    /// The rules whose findings are needless where they rest on a mistake that one of this rule's explains.
    pub replaces: &'static [&'static str],
    pub topic: Topic,
    pub tag: Option<Tag>,
    pub waits: Waits,
    /// Whether a dry run judges it on mocked values. Made-up answers must not decide what else is wrong.
    pub sees_mocks: bool,
    /// Whether its verdict on a declaration may rest on others that this one does not depend on. An editor then
    /// leaves its findings as they are until the typing pauses.
    pub needs_whole_program: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Correctness,
    Security,
    /// What pulint could not check. That says nothing of the program, so no baseline records it.
    Coverage,
    /// As `Coverage`, for want of a schema that should exist: what `--require-schemas` refuses.
    MissingSchema,
    /// A repository's own rule. Its docs are its owner's plain text, and a breach keeps nothing from deploying.
    House,
    /// As `Coverage`, for a fault in such a rule. Whoever asks for house rules is told of it.
    FaultyHouseRule,
}

/// How an editor marks the text of a finding.
#[derive(Clone, Copy)]
pub enum Tag {
    Deprecated,
    Unnecessary,
}

/// Where a finding may only say that the line being written is unfinished. There an editor holds it back.
#[derive(Clone, Copy)]
pub enum Waits {
    /// More typing would not mend it.
    Never,
    /// On that line, and on the keys that it stands under.
    ForLine,
    /// Anywhere in that line's declaration.
    ForDeclaration,
}

impl Rule {
    /// What a rule has unless it says otherwise.
    pub const USUAL: Self = Self {
        name: "",
        severity: Severity::Error,
        docs: "",
        replaces: &[],
        topic: Topic::Correctness,
        tag: None,
        waits: Waits::ForLine,
        sees_mocks: false,
        needs_whole_program: false,
    };

    pub fn summary(&self) -> String {
        if self.topic == Topic::House { self.docs.to_owned() } else { docs::summary(self.docs) }
    }

    pub fn is_about_coverage(&self) -> bool {
        matches!(self.topic, Topic::Coverage | Topic::MissingSchema | Topic::FaultyHouseRule)
    }
}
