//! Turns a built game, or a lone script, into the text that is packed.

mod directory;
mod html;
mod inlining;

use crate::files::has_extension;
use crate::script::{Goal, Script};
use crate::source::{Location, MappedText, Source};
use crate::zip::PAGE_NAME;
use crate::{Document, Input, MAX_INPUT_LENGTH};
use anyhow::{Result, ensure};
use directory::Directory;
use html::Page;
use regex::Regex;
use std::ops::Range;
use std::path::Path;

/// The start of every packed page. It removes itself and the unpacker from the DOM. As an external
/// script it also makes the parser wait until the unpacker has returned, so that microtasks and
/// style sheets delay the page's scripts as they did before.
const PROLOGUE: &str = "<script src=data:,document.head.innerHTML=\"\"></script>";

#[derive(Default)]
pub struct Bundle {
    pub sources: Vec<Source>,
    pub scripts: Vec<BundledScript>,
    /// HTML if there is a `document`, and otherwise JavaScript.
    pub output: MappedText,
    pub document: Option<Document>,
    is_verbatim: bool,
    /// Whether any code may read the `name` of a function or a class.
    reads_names: bool,
}

pub struct BundledScript {
    pub source_index: usize,
    pub range: Range<usize>,
    pub script: Script,
}

impl Bundle {
    /// Reads the script at `path`. With `is_verbatim` it is not rewritten.
    ///
    /// # Errors
    /// The file is missing, too long, or not a classic script.
    pub fn read_script(path: &Path, is_verbatim: bool) -> Result<Self> {
        let source = read_entry_point(path)?;
        let text = source.text.trim_start();
        ensure!(
            !text.starts_with('<'),
            "{}: this is HTML, not a script; give its path without --script",
            source.format_location(source.text.len() - text.len())
        );
        let (range, reads_names) = (0..source.text.len(), reads_names(&source.text));
        let mut bundle =
            Self { sources: vec![source], is_verbatim, reads_names, ..Self::default() };
        let script = Script::parse(&bundle.sources[0], range.clone(), Goal::Classic)?;
        // `eval` keeps these declarations to itself, so handlers in strings need a script element.
        let needs_element = (script.is_strict || script.has_lexical_globals)
            && Regex::new(r"(?i)<\w[^<>]*\son[a-z]+\s*=|javascript:")?
                .is_match(&bundle.sources[0].text);
        let code = bundle.add_script(BundledScript { source_index: 0, range, script })?;
        if needs_element {
            bundle.document = Some(Document::default());
            inlining::write_script(&mut bundle.output, "", code, false);
        } else {
            bundle.output = code;
        }
        Ok(bundle)
    }

    /// Reads the page at `path` and the files around it, other than the one at `settings_path`.
    ///
    /// # Errors
    /// A file is missing, too long or invalid.
    pub fn read_page(path: &Path, settings_path: &Path, is_verbatim: bool) -> Result<Self> {
        let source = read_entry_point(path)?;
        ensure!(
            has_extension(path, "html"),
            "{}: expected a directory or an .html file; use --script or --wasm for others",
            path.display()
        );
        let page = Page::parse(&source)?;
        let mut directory = Directory::read(path.parent().unwrap_or(path), settings_path)?;
        let mut texts =
            directory.files.values().filter_map(|contents| str::from_utf8(contents).ok());
        let reads_names = texts.any(reads_names);
        let mut bundle =
            Self { sources: vec![source], is_verbatim, reads_names, ..Self::default() };

        bundle.output.insert_text(PROLOGUE, Location::default());
        let mut offset = 0;
        for range in &page.omitted_ranges {
            bundle.output.copy_range(&bundle.sources, 0, offset..range.start);
            offset = range.end;
        }
        let mut inlined_names = vec![bundle.sources[0].name.clone()];
        for element in &page.elements {
            bundle.output.copy_range(&bundle.sources, 0, offset..element.range.start);
            inlined_names.extend(bundle.write_element(element, &directory)?);
            offset = element.range.end;
        }
        bundle.output.copy_range(&bundle.sources, 0, offset..bundle.sources[0].text.len());

        let has_bom = directory
            .files
            .get(&inlined_names[0])
            .is_some_and(|page| page.starts_with("\u{feff}".as_bytes()));
        directory.files.retain(|name, _| !inlined_names.contains(name));
        ensure!(
            !directory.files.contains_key(PAGE_NAME),
            "{}: the packed page is named index.html, and its directory has another",
            path.display()
        );
        // A written <meta> does not set the encoding that scripts and style sheets inherit.
        let needs_encoding = directory.files.iter().any(|(name, contents)| {
            (name.ends_with(".js") || name.ends_with(".css")) && !contents.is_ascii()
        });
        let bom = if needs_encoding && (page.declares_utf8 || has_bom) { "\u{feff}" } else { "" };
        let (prefix, files) =
            (format!("{bom}{}", page.prefix), directory.files.into_iter().collect());
        bundle.document = Some(Document { prefix, files });
        Ok(bundle)
    }

    pub fn create_input(&self, module: Vec<u8>) -> Input {
        let (script, document) = (self.output.text.clone(), self.document.clone());
        Input { module, script, document, ..Input::default() }
    }

    /// Records `bundled` for the report, and returns the code to pack for it.
    fn add_script(&mut self, bundled: BundledScript) -> Result<MappedText> {
        let BundledScript { source_index, range, script } = self.scripts.push_mut(bundled);
        let location = self.sources[*source_index].format_location(range.start);
        ensure!(
            script.get_min_length() <= MAX_INPUT_LENGTH,
            "{location}: the script is over the limit of {} KiB",
            MAX_INPUT_LENGTH >> 10
        );
        if !self.is_verbatim {
            let start = Location { source_index: *source_index, offset: range.start };
            match script.shrink(start, self.reads_names) {
                Ok(code) => return Ok(code),
                Err(cause) => {
                    eprintln!("warning: {location}: the script is packed verbatim: {cause}")
                }
            }
        }
        let mut code = MappedText::default();
        code.copy_range(&self.sources, *source_index, range.clone());
        Ok(code)
    }
}

fn read_entry_point(path: &Path) -> Result<Source> {
    Source::read(path, &path.file_name().unwrap_or_default().to_string_lossy())
}

/// Returns whether `text` may read a property `name`: after a dot, in brackets or in a pattern.
fn reads_names(text: &str) -> bool {
    let pattern = r#"\.\s*name\b|\[\s*["'`]name["'`]\s*\]|[{,]\s*name\b[^{}]*\}\s*([=)]|of\b)"#;
    Regex::new(pattern).expect("a valid pattern").is_match(text)
}
