//! Moves scripts and style sheets into the page, wherever that leaves their behaviour the same.

use super::directory::{Directory, get_parent, resolve_url};
use super::html::Element;
use super::{Bundle, BundledScript};
use crate::script::{Goal, Script};
use crate::source::{Location, MappedText, Source};
use anyhow::{Result, ensure};
use regex::Regex;
use serde_json::json;

/// Whether a file was inlined, or else why it stays a file.
type Outcome = Result<(), &'static str>;

impl Bundle {
    /// Writes `element` of the page. Returns the name of the file that was inlined for it, if any.
    pub(super) fn write_element(
        &mut self,
        element: &Element,
        directory: &Directory,
    ) -> Result<Option<String>> {
        let Element { goal, attributes, range, content_range } = element;
        let url = attributes.get(if goal.is_some() { "src" } else { "href" });
        if let (Some(goal), None) = (goal, url) {
            let script = Script::parse(&self.sources[0], content_range.clone(), *goal)?;
            let bundled = BundledScript { source_index: 0, range: content_range.clone(), script };
            let code = self.add_script(bundled)?;
            self.output.copy_range(&self.sources, 0, range.start..content_range.start);
            // Without its comments, the script may lack the `-->` that a `<!--` in it needs.
            if is_safe_inline(&code.text) {
                self.output.append(code);
            } else {
                self.output.copy_range(&self.sources, 0, content_range.clone());
            }
            self.output.copy_range(&self.sources, 0, content_range.end..range.end);
            return Ok(None);
        }
        if let Some((url, name)) = url.and_then(|url| Some((url.trim(), resolve_url("", url)?))) {
            let location = self.sources[0].format_location(range.start);
            let outcome = if directory.files.contains_key(&name) {
                let source = Source::read(&directory.root.join(&name), &name)?;
                let script = goal.map(|goal| Script::parse(&source, 0..source.text.len(), goal));
                match (script.transpose()?, directory.count_references(&name)) {
                    (_, 2..) => Err("something else refers to it"),
                    (Some(script), _) => self.inline_script(element, url, source, script)?,
                    (None, _) => self.inline_style(element, url, source)?,
                }
            } else {
                // The competition's site serves some libraries from its root.
                ensure!(url.starts_with('/'), "{location}: {url:?} is not in the game's directory");
                Err("it is not in the game's directory, so the host must serve it")
            };
            match outcome {
                Ok(()) => return Ok(Some(name)),
                Err(cause) => eprintln!("warning: {location}: {url:?} is not packed: {cause}"),
            }
        }
        self.output.copy_range(&self.sources, 0, range.clone());
        Ok(None)
    }

    fn inline_script(
        &mut self,
        element: &Element,
        url: &str,
        source: Source,
        script: Script,
    ) -> Result<Outcome> {
        let has_attribute = |name| element.attributes.contains_key(name);
        let (is_module, parent) = (element.goal == Some(Goal::Module), get_base(url));
        // These attributes have no effect on an inline script.
        let needs_url = has_attribute("onload")
            || !is_module && (has_attribute("defer") || has_attribute("async"))
            || !is_safe_inline(&source.text);
        let resolves_urls = script.uses_import_meta && source.text.contains("meta.resolve")
            || script.import_specifiers.contains(&None);
        if needs_url && (resolves_urls || !script.import_specifiers.is_empty()) {
            return Ok(Err("it has imports, and cannot be an inline script"));
        } else if resolves_urls && !parent.is_empty() {
            return Ok(Err("it computes imports, and is not beside the page"));
        }

        let start = Location { source_index: self.sources.len(), offset: 0 };
        let mut prologue = String::new();
        if script.uses_import_meta {
            prologue = format!("import.meta.url=new URL({},location).href;", json!(url));
        } else if !is_module && script.contains_token("currentScript") {
            // A script that has started does not load its `src` again.
            let directive = if script.is_strict { "\"use strict\";" } else { "" };
            prologue = format!("{directive}document.currentScript.src={};", json!(url));
        }
        // Each relative specifier gets the script's directory after its opening quote.
        let specifiers = script.import_specifiers.iter().flatten().map(|quote| quote + 1);
        let mut offsets: Vec<_> =
            specifiers.filter(|&offset| source.text[offset..].starts_with('.')).collect();
        offsets.retain(|_| !parent.is_empty());
        let range = 0..source.text.len();
        self.sources.push(source);
        let body =
            self.add_script(BundledScript { source_index: start.source_index, range, script })?;
        let mut code = MappedText::default();
        code.insert_text(&prologue, start);
        code.append(body.insert_before(&offsets, &format!("./{parent}")));
        write_script(&mut self.output, &element.format_attributes(), code, needs_url);
        Ok(Ok(()))
    }

    fn inline_style(&mut self, element: &Element, url: &str, source: Source) -> Result<Outcome> {
        const NEUTRAL_ATTRIBUTES: [&str; 6] =
            ["rel", "href", "type", "media", "crossorigin", "integrity"];
        let (text, parent) = (source.text.to_lowercase(), get_base(url));
        if element.attributes.keys().any(|name| !NEUTRAL_ATTRIBUTES.contains(&name.as_str())) {
            return Ok(Err("its link has an attribute that a script may use"));
        } else if text.contains("</style") {
            return Ok(Err("it contains </style"));
        } else if !parent.is_empty() && (text.contains("@import") || text.contains("image-set")) {
            return Ok(Err("it has @import or image-set, and is not beside the page"));
        }
        // Other strings are matched too, so that a URL inside a data URL is skipped.
        let pattern =
            Regex::new(r#"(?i)url\(\s*(?:"([^"]*)"|'([^']*)'|([^)]*))|"[^"\n]*"|'[^'\n]*'"#)?;
        let urls = pattern
            .captures_iter(&source.text)
            .filter_map(|urls| urls.iter().skip(1).flatten().next());
        let is_relative =
            |url: &str| !url.starts_with(['/', '#']) && resolve_url("", url).is_some();
        let offsets: Vec<_> =
            urls.filter(|url| is_relative(url.as_str())).map(|url| url.start()).collect();
        let end = source.text.rfind("/*# sourceMappingURL=").unwrap_or(source.text.len());
        let source_index = self.sources.len();
        let start = Location { source_index, offset: 0 };
        self.sources.push(source);
        let mut style = MappedText::default();
        style.copy_range(&self.sources, source_index, 0..end);
        self.output.insert_text(&format!("<style{}>", element.format_attributes()), start);
        self.output.append(style.insert_before(&offsets, &parent));
        self.output.insert_text("</style>", start);
        Ok(Ok(()))
    }
}

/// Returns the directory of `url` relative to the page, in a form that needs no quoting.
fn get_base(url: &str) -> String {
    const UNRESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let name = resolve_url("", url).unwrap_or_default();
    percent_encoding::utf8_percent_encode(get_parent(&name), UNRESERVED).to_string()
}

/// Returns whether the HTML parser would pass `code` on unchanged.
fn is_safe_inline(code: &str) -> bool {
    !Regex::new(r"(?is)</script|<!--.*<script|\x00").expect("a valid pattern").is_match(code)
}

/// Writes a script element for `code`: inline, or with a data URL if it `needs_url` or is unsafe.
pub(super) fn write_script(
    output: &mut MappedText,
    attributes: &str,
    code: MappedText,
    needs_url: bool,
) {
    let start = code.locations.first().copied().unwrap_or_default();
    if !needs_url && is_safe_inline(&code.text) {
        output.insert_text(&format!("<script{attributes}>"), start);
        output.append(code);
        return output.insert_text("</script>", start);
    }
    let media_type =
        if attributes.to_lowercase().contains("module") { "text/javascript" } else { "" };
    let charset = if code.text.is_ascii() { "" } else { ";charset=utf-8" };
    let quote =
        if code.text.matches('"').count() < code.text.matches('\'').count() { '"' } else { '\'' };
    output
        .insert_text(&format!("<script{attributes} src={quote}data:{media_type}{charset},"), start);
    for (offset, character) in code.text.char_indices() {
        let rest = &code.text.as_bytes()[offset + 1..];
        let is_special = match character {
            '%' => rest.get(..2).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)),
            '&' => starts_entity(&code.text[offset..]),
            _ => character == '#' || character == quote || character.is_ascii_control(),
        };
        let text = if is_special { format!("%{:02x}", character as u8) } else { character.into() };
        output.insert_text(&text, code.locations[offset]);
    }
    output.insert_text(&format!("{quote}></script>"), start);
}

/// Returns whether `text`, which starts with an ampersand, may start with a character reference.
fn starts_entity(text: &str) -> bool {
    let name_length = text[1..].bytes().take_while(u8::is_ascii_alphanumeric).count();
    let reference = format!("{};", &text[..=name_length]);
    html_escape::decode_html_entities(&reference) != reference
}
