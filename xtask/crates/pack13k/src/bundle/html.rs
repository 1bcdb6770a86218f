//! Finds the parts of a page that packing changes.

use crate::script::Goal;
use crate::source::Source;
use anyhow::{Result, bail};
use html5gum::{DefaultEmitter, Span, Token, Tokenizer};
use std::collections::BTreeMap;
use std::ops::Range;

/// The tags in these are inert or follow XML's rules, so they are left as they are.
const OPAQUE_ELEMENTS: [&str; 3] = ["template", "svg", "math"];

#[derive(Default)]
pub struct Page {
    /// What has its effect only before the unpacker's script: the doctype, and the attributes of
    /// `head`.
    pub prefix: String,
    /// The ranges that the rest of the page need not repeat, in order.
    pub omitted_ranges: Vec<Range<usize>>,
    pub elements: Vec<Element>,
    pub declares_utf8: bool,
}

/// A script or a link to a style sheet.
pub struct Element {
    /// `None` for a style sheet.
    pub goal: Option<Goal>,
    pub attributes: BTreeMap<String, String>,
    pub range: Range<usize>,
    pub content_range: Range<usize>,
}

impl Page {
    /// # Errors
    /// A script is not closed, or the page has an element under which its scripts cannot be inlined.
    pub fn parse(source: &Source) -> Result<Self> {
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        let get_range = |span: Span<usize>| span.start..span.end;
        let mut page = Self::default();
        let (mut is_before_head, mut allows_doctype, mut opaque_depth) = (true, true, 0_usize);
        let mut open_script: Option<Element> = None;
        for Ok(token) in Tokenizer::new_with_emitter(&source.text, emitter) {
            match token {
                Token::Doctype(doctype) if allows_doctype => {
                    let range = get_range(doctype.span);
                    page.prefix += &source.text[range.clone()];
                    page.omitted_ranges.push(range);
                    allows_doctype = false;
                }
                Token::Comment(comment) if is_before_head => {
                    page.omitted_ranges.push(get_range(comment.span));
                }
                Token::String(text) if is_before_head => {
                    let rest = source.text[get_range(text.span)].trim_ascii_start();
                    page.omitted_ranges.push(text.span.start..text.span.end - rest.len());
                    is_before_head = rest.is_empty();
                    allows_doctype &= is_before_head;
                }
                Token::StartTag(tag) => {
                    let (name, range) = (decode_bytes(&tag.name), get_range(tag.span));
                    let attributes: BTreeMap<_, _> = (tag.attributes.iter())
                        .map(|(name, value)| (decode_bytes(name), decode_bytes(value)))
                        .collect();
                    if is_before_head && (name == "head" || name == "html" && attributes.is_empty())
                    {
                        page.omitted_ranges.push(range.clone());
                        if !attributes.is_empty() {
                            page.prefix += &source.text[range.clone()];
                        }
                    }
                    is_before_head &= name == "html";
                    allows_doctype = false;
                    let content_range = range.end..range.end;
                    let element = Element { goal: None, attributes, range, content_range };
                    if OPAQUE_ELEMENTS.contains(&&name[..]) {
                        opaque_depth += usize::from(!tag.self_closing || name == "template");
                    } else if opaque_depth == 0 {
                        open_script = page.add_element(source, &name, element)?;
                    }
                }
                Token::EndTag(tag) => {
                    if let Some(mut script) = open_script.take() {
                        (script.content_range.end, script.range.end) =
                            (tag.span.start, tag.span.end);
                        page.elements.push(script);
                    } else if OPAQUE_ELEMENTS.contains(&&decode_bytes(&tag.name)[..]) {
                        opaque_depth = opaque_depth.saturating_sub(1);
                    }
                    allows_doctype = false;
                }
                _ => {}
            }
        }
        if let Some(script) = open_script {
            let location = source.format_location(script.range.start);
            bail!("{location}: the script has no </script>, so it would not run");
        }
        Ok(page)
    }

    /// Takes note of a start tag. Returns `element` if it is a script, which still needs its end.
    fn add_element(
        &mut self,
        source: &Source,
        name: &str,
        element: Element,
    ) -> Result<Option<Element>> {
        let get_keyword =
            |name: &str| element.attributes.get(name).map(|value| value.trim().to_lowercase());
        let has_keyword = |name, keyword| get_keyword(name).is_some_and(|value| value == keyword);
        let refuse = |cause| bail!("{}: {cause}", source.format_location(element.range.start));
        match name {
            "base" if element.attributes.contains_key("href") => {
                return refuse("<base href> is not supported; use relative URLs");
            }
            "meta" if has_keyword("http-equiv", "content-security-policy") => {
                return refuse(
                    "a Content-Security-Policy could block the packed scripts; remove it",
                );
            }
            "meta" => {
                let values = get_keyword("charset").or(get_keyword("content")).unwrap_or_default();
                self.declares_utf8 |= values.ends_with("utf-8") || values.ends_with("utf8");
            }
            "link" if has_keyword("rel", "stylesheet") => self.elements.push(element),
            "script" => {
                let goal = match get_keyword("type").unwrap_or_default().as_str() {
                    "module" => Goal::Module,
                    "" | "text/javascript" | "application/javascript" => Goal::Classic,
                    _ => return Ok(None),
                };
                return Ok(Some(Element { goal: Some(goal), ..element }));
            }
            _ => {}
        }
        Ok(None)
    }
}

fn decode_bytes(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

impl Element {
    /// Returns the attributes that still apply once the file is inlined, each after a space.
    pub fn format_attributes(&self) -> String {
        const FETCH_ATTRIBUTES: [&str; 6] =
            ["src", "href", "rel", "integrity", "crossorigin", "charset"];
        let kept =
            self.attributes.iter().filter(|(name, _)| !FETCH_ATTRIBUTES.contains(&name.as_str()));
        let format_attribute = |(name, value): (&String, &String)| {
            if value.is_empty() || ["defer", "async"].contains(&name.as_str()) {
                format!(" {name}")
            } else if value.chars().all(char::is_alphanumeric) {
                format!(" {name}={value}")
            } else {
                format!(" {name}=\"{}\"", html_escape::encode_double_quoted_attribute(value))
            }
        };
        kept.map(format_attribute).collect()
    }
}
