//! Standard output and error: colour where it is wanted, progress on a terminal, and no panic on a closed pipe.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;

use annotate_snippets::renderer::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::wording::printable;
use crate::diagnostics::Severity;
use crate::store::Progress;

pub fn print(text: &str) -> Result<()> {
    if has_colour() { write_out(anstream::stdout().lock(), text.as_bytes()) } else { print_bytes(text.as_bytes()) }
}

/// They are printed as they are, and need not be text.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    write_out(io::stdout().lock(), bytes)
}

fn write_out(mut out: impl Write, bytes: &[u8]) -> Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        // The reader has seen enough; the exit status still tells the result.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the output"),
        _ => Ok(()),
    }
}

pub fn print_aside(text: &str) {
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn complain(level: Severity, message: impl Display) {
    let style = if level == Severity::Error { AnsiColor::Red } else { AnsiColor::Yellow }.on_default().bold();
    print_aside(&format!("{style}{level}{style:#}: {}\n", printable(&message.to_string())));
}

/// Honours `NO_COLOR` and `CLICOLOR_FORCE`.
pub fn has_colour() -> bool {
    static CHOICE: OnceLock<bool> = OnceLock::new();
    *CHOICE.get_or_init(|| anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never)
}

/// `text` broken at `COLUMNS`, else at the terminal's edge. A line keeps its indent, and fenced code stays whole.
pub fn wrapped(text: &str) -> String {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).filter(|&columns| columns > 0);
    let own = || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
    let Some(width) = asked.or_else(own) else { return text.to_owned() };

    let mut result = String::new();
    let mut is_code = false;
    for line in text.lines() {
        let words = line.trim_start_matches(' ');
        let indent = &line[..line.len() - words.len()];
        let hanging = if words.starts_with("- ") { format!("{indent}  ") } else { indent.to_owned() };
        let options = textwrap::Options::new(width).initial_indent(indent).subsequent_indent(&hanging);
        let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);

        is_code ^= words.starts_with("```");
        result += &if is_code { line.to_owned() } else { textwrap::fill(words, options) };
        result.push('\n');
    }
    result
}

pub fn bold(text: &str) -> String {
    styled(Style::new().bold(), text)
}

/// Colours a line of a plan or diff by its sign.
pub fn paint(sign: char, line: &str) -> String {
    match sign {
        '+' => styled(AnsiColor::Green.on_default(), line),
        '-' => styled(AnsiColor::Red.on_default(), line),
        '~' => styled(AnsiColor::Yellow.on_default(), line),
        '!' => styled(AnsiColor::Magenta.on_default(), line),
        _ => line.to_owned(),
    }
}

fn styled(style: Style, text: &str) -> String {
    if has_colour() { format!("{style}{text}{style:#}") } else { text.to_owned() }
}

/// One bar for each download. They are hidden unless standard error is a terminal.
#[derive(Default)]
pub struct Bars(OnceLock<MultiProgress>);

impl Progress for Bars {
    fn begin(&self, title: &str, total: Option<u64>) -> Box<dyn FnMut(u64)> {
        let template = if total.is_some() {
            "downloading {msg:20} {bar:30} {bytes} of {total_bytes}"
        } else {
            "downloading {msg:20} {bytes}"
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());

        let bar = ProgressBar::new(total.unwrap_or(0))
            .with_style(style)
            .with_message(title.to_owned())
            .with_finish(ProgressFinish::AndClear);
        let bar = self.0.get_or_init(MultiProgress::new).add(bar);
        bar.tick();

        Box::new(move |bytes| bar.set_position(bytes))
    }
}
