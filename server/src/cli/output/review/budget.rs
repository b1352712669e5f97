//! Fits a page into a comment on GitHub, by leaving out whole lines, the least important first.

use std::collections::BTreeMap;

use crate::base::wording::count;

/// GitHub counts characters, and a text has no fewer bytes than those.
const MOST_BYTES: usize = 65_536;
/// For the note on what was cut.
const NOTE_BYTES: usize = 512;
/// For a block's own such note.
const BLOCK_NOTE_BYTES: usize = 48;
/// This many lines of each block come before any block's rest.
const FIRST_LINES: usize = 20;

/// The most important first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Row,
    Error,
    Destruction,
    Warning,
    Detail,
}

/// Lines between an opening and a closing, which are written only if a line is.
pub struct Block {
    pub kind: Kind,
    pub opening: String,
    pub lines: Vec<String>,
    pub closing: String,
}

/// Blocks under a heading, which is written only if one of them is.
pub struct Section {
    pub heading: String,
    pub blocks: Vec<Block>,
}

pub fn fit(top: &str, sections: &[Section]) -> String {
    let whole: Vec<Vec<usize>> =
        sections.iter().map(|section| section.blocks.iter().map(|block| block.lines.len()).collect()).collect();
    let page = write(top, sections, &whole);
    if page.len() <= MOST_BYTES {
        return page;
    }
    write(top, sections, &choose(sections, MOST_BYTES.saturating_sub(top.len() + NOTE_BYTES)))
}

/// How many lines of each block of each section there is room for.
fn choose(sections: &[Section], mut room: usize) -> Vec<Vec<usize>> {
    let mut candidates = Vec::new();
    for (section, Section { blocks, .. }) in sections.iter().enumerate() {
        for (block, Block { kind, lines, .. }) in blocks.iter().enumerate() {
            candidates.extend((0..lines.len()).map(|line| (rank(*kind, line), section, block, line)));
        }
    }
    candidates.sort_unstable();

    let mut kept: Vec<Vec<usize>> = sections.iter().map(|section| vec![0; section.blocks.len()]).collect();
    for (_, section, block, line) in candidates {
        let Section { heading, blocks } = &sections[section];
        let Block { opening, lines, closing, .. } = &blocks[block];

        let mut cost = lines[line].len() + 1;
        if line == 0 {
            cost += opening.len() + closing.len() + BLOCK_NOTE_BYTES;
        }
        if kept[section].iter().all(|&lines| lines == 0) {
            cost += heading.len();
        }
        if kept[section][block] == line && cost <= room {
            room -= cost;
            kept[section][block] += 1;
        }
    }
    kept
}

/// Lower is kept longer. Blocks of a kind take turns, so that a long one starves no other.
fn rank(kind: Kind, line: usize) -> (u8, usize) {
    let turn = line / FIRST_LINES;
    let tier = match (kind, turn) {
        (Kind::Row | Kind::Error, 0) => 0,
        (Kind::Destruction, 0) => 1,
        (Kind::Warning, 0) => 2,
        (Kind::Destruction, _) => 3,
        (Kind::Row | Kind::Error | Kind::Warning, _) => 4,
        (Kind::Detail, _) => 5,
    };
    (tier, turn)
}

fn write(top: &str, sections: &[Section], kept: &[Vec<usize>]) -> String {
    let mut body = String::new();
    let mut cut = BTreeMap::<Kind, usize>::new();
    for (section, kept) in sections.iter().zip(kept) {
        if kept.iter().any(|&lines| lines > 0) {
            body += &section.heading;
        }
        for (block, &kept) in section.blocks.iter().zip(kept) {
            let left_out = block.lines.len() - kept;
            if left_out > 0 {
                *cut.entry(block.kind).or_default() += left_out;
            }
            if kept == 0 {
                continue;
            }

            body += &block.opening;
            body.extend(block.lines[..kept].iter().flat_map(|line| [line, "\n"]));
            body += &block.closing;
            if left_out > 0 {
                body += &format!("\n*{} cut.*\n", block.kind.counted(left_out));
            }
        }
    }

    let mut page = top.to_owned();
    if !cut.is_empty() {
        let parts: Vec<String> = cut.iter().map(|(kind, &number)| kind.counted(number)).collect();
        page += &format!("\n**Cut to fit a comment:** {}. `pulint diff` prints it all.\n", parts.join(", "));
    }
    page + &body
}

impl Kind {
    fn counted(self, number: usize) -> String {
        let noun = match self {
            Self::Row => "table row",
            Self::Error => "error",
            Self::Destruction => "destructive change",
            Self::Warning => "warning",
            Self::Detail => "detail line",
        };
        count(number, noun)
    }
}
