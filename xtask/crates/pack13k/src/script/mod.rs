//! Parses a script, and prints it again in a form that packs better.

mod naming;
mod regions;
mod variables;

pub use regions::Region;

use crate::source::{Location, MappedText, Source};
use anyhow::{Result, anyhow, bail};
use oxc_allocator::Allocator;
use oxc_ast::ast::Expression;
use oxc_ast::{AstKind, AstType};
use oxc_parser::Kind;
use oxc_parser::config::TokensParserConfig;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::{Semantic, SemanticBuilder};
use oxc_span::{GetSpan, SourceType, Span};
use std::collections::BTreeSet;
use std::ops::Range;
use variables::Variables;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Classic,
    Module,
}

struct Token {
    /// Relative to the start of the script.
    range: Range<usize>,
    kind: Kind,
    text: String,
    /// Whether a statement ends here without its semicolon.
    omits_semicolon: bool,
}

/// What parsing finds. Offsets are relative to the start of the script.
pub struct Script {
    goal: Goal,
    tokens: Vec<Token>,
    node_types: Vec<AstType>,
    variables: Variables,
    pub regions: Vec<Region>,
    /// The offset of the string in each import, or `None` for one that is computed.
    pub import_specifiers: Vec<Option<usize>>,
    pub uses_import_meta: bool,
    pub is_strict: bool,
    /// Whether the top level has a `let`, a `const` or a class.
    pub has_lexical_globals: bool,
}

struct SyntaxError {
    offset: usize,
    message: String,
}

impl Script {
    /// Parses `range` of `source`.
    ///
    /// # Errors
    /// The script has a syntax error.
    pub fn parse(source: &Source, range: Range<usize>, goal: Goal) -> Result<Self> {
        let text = &source.text[range.clone()];
        Self::parse_text(text, goal).map_err(|SyntaxError { offset, message }| {
            let is_module = goal == Goal::Classic && Self::parse_text(text, Goal::Module).is_ok();
            let hint = "; this is a module, so load it from a page with <script type=module>";
            let location = source.format_location(range.start + offset);
            let message = message.trim_end_matches('.').replace(char::is_control, "\u{fffd}");
            anyhow!("{location}: {message}{}", if is_module { hint } else { "" })
        })
    }

    fn parse_text(text: &str, goal: Goal) -> Result<Self, SyntaxError> {
        let allocator = Allocator::default();
        let source_type = match goal {
            Goal::Classic => SourceType::script(),
            Goal::Module => SourceType::mjs(),
        };
        let options = ParseOptions {
            parse_regular_expression: true,
            preserve_parens: false,
            ..ParseOptions::default()
        };
        let parser = Parser::new(&allocator, text, source_type).with_options(options);
        let parsed = parser.with_config(TokensParserConfig).parse();
        let builder = SemanticBuilder::new().with_check_syntax_error(true).with_build_nodes(true);
        let built = builder.build(&parsed.program);
        let semantic = &built.semantic;
        let semantic_errors = built.diagnostics.errors().filter(|error| {
            let spans: Vec<_> = error.labels.iter().map(|label| label.span()).collect();
            !is_allowed_redeclaration(semantic, &spans)
        });
        if let Some(error) = parsed.diagnostics.errors().chain(semantic_errors).next() {
            let offset = error.labels.iter().map(|label| label.offset() as usize).max();
            return Err(SyntaxError { offset: offset.unwrap_or(0), message: error.to_string() });
        }

        let node_types = semantic.nodes().iter().map(|node| node.kind().ty());
        let node_types: Vec<_> = node_types.filter(|&ty| ty != AstType::Hashbang).collect();
        let statement_ends = find_statement_ends(semantic);
        let tokens = (parsed.tokens.iter())
            .filter(|token| !matches!(token.kind(), Kind::HashbangComment | Kind::Eof))
            .map(|token| Token {
                range: token.start() as usize..token.end() as usize,
                kind: token.kind(),
                text: token.span().source_text(text).into(),
                omits_semicolon: token.kind() != Kind::Semicolon
                    && statement_ends.contains(&token.end()),
            });
        let tokens: Vec<_> = tokens.collect();
        let token_starts: Vec<_> = tokens.iter().map(|token| token.range.start).collect();
        let scoping = semantic.scoping();
        let mut globals = scoping.iter_bindings_in(scoping.root_scope_id());
        let mut script = Self {
            goal,
            variables: Variables::new(semantic, &token_starts),
            tokens,
            regions: regions::find_regions(semantic),
            import_specifiers: Vec::new(),
            uses_import_meta: node_types.contains(&AstType::ImportMeta),
            node_types,
            is_strict: scoping.root_scope_flags().is_strict_mode(),
            has_lexical_globals: globals.any(|id| scoping.symbol_flags(id).is_block_scoped()),
        };
        for node in semantic.nodes().iter() {
            let specifier = match node.kind() {
                AstKind::ImportDeclaration(import) => Some(import.source.span),
                AstKind::ExportFromDeclaration(export) => Some(export.source.span),
                AstKind::ExportAllDeclaration(export) => Some(export.source.span),
                AstKind::ImportExpression(import) => match &import.source {
                    Expression::StringLiteral(literal) => Some(literal.span),
                    _ => None,
                },
                // In a classic script, `await (x)` parses as a call, and fails when it runs.
                AstKind::IdentifierReference(name)
                    if name.name == "await" && semantic.is_reference_to_global_variable(name) =>
                {
                    let message = "`await` is outside an async function".into();
                    return Err(SyntaxError { offset: name.span.start as usize, message });
                }
                _ => continue,
            };
            script.import_specifiers.push(specifier.map(|span| span.start as usize));
        }
        Ok(script)
    }

    /// Returns whether any token is `text`.
    pub fn contains_token(&self, text: &str) -> bool {
        self.tokens.iter().any(|token| token.text == text)
    }

    /// Returns the total length of the tokens, with each identifier as one byte.
    pub fn get_min_length(&self) -> usize {
        let get_length =
            |token: &Token| if token.kind == Kind::Ident { 1 } else { token.text.len() };
        self.tokens.iter().map(get_length).sum()
    }

    /// Prints the script without comments and spacing, and with new names for its local variables.
    /// `start` is its location. `keeps_function_names` is for a page that reads their `name`.
    ///
    /// # Errors
    /// The result does not parse to the same tree and the same bindings.
    pub fn shrink(&self, start: Location, keeps_function_names: bool) -> Result<MappedText> {
        let mut texts: Vec<_> = self.tokens.iter().map(|token| token.text.clone()).collect();
        naming::rename_tokens(&mut texts, &self.variables, keeps_function_names);
        let get_location = |offset| Location { offset: start.offset + offset, ..start };
        let mut output = MappedText::default();
        for (index, (token, text)) in self.tokens.iter().zip(&texts).enumerate() {
            let location = get_location(token.range.start);
            if let Some(previous) = self.tokens[..index].last() {
                output.insert_text(get_separator(previous, token), location);
            }
            if *text == token.text {
                output.text += text;
                output.locations.extend(token.range.clone().map(get_location));
            } else {
                output.insert_text(text, location);
            }
        }
        match Self::parse_text(&output.text, self.goal) {
            Ok(result)
                if result.node_types == self.node_types
                    && result.variables.bindings == self.variables.bindings =>
            {
                Ok(output)
            }
            _ => bail!("renaming its variables would change its meaning"),
        }
    }
}

/// Returns whether `spans` are the name of a function in a block, and a declaration outside that
/// block. oxc reports these as a redeclaration, but browsers accept them.
fn is_allowed_redeclaration(semantic: &Semantic, spans: &[Span]) -> bool {
    let &[first, second] = spans else { return false };
    let mut functions = variables::find_block_functions(semantic);
    functions.any(|(name, block)| name.span == first && !block.contains_inclusive(second))
}

/// Returns where each statement ends that the grammar ends with a semicolon.
fn find_statement_ends(semantic: &Semantic) -> BTreeSet<u32> {
    use AstType::*;
    let nodes = semantic.nodes();
    let statements = nodes.iter().filter(|node| match node.kind().ty() {
        VariableDeclaration => match nodes.parent_kind(node.id()) {
            AstKind::ForInStatement(parent) => parent.left.span() != node.span(),
            AstKind::ForOfStatement(parent) => parent.left.span() != node.span(),
            _ => true,
        },
        ExportDefaultDeclaration => (node.kind().as_export_default_declaration())
            .is_some_and(|export| export.declaration.is_expression()),
        ExpressionStatement
        | ReturnStatement
        | ThrowStatement
        | BreakStatement
        | ContinueStatement
        | DoWhileStatement
        | DebuggerStatement
        | Directive
        | PropertyDefinition
        | AccessorProperty
        | ImportDeclaration
        | ExportNamedDeclaration
        | ExportFromDeclaration
        | ExportAllDeclaration => true,
        _ => false,
    });
    statements.map(|node| node.span().end).collect()
}

/// Returns the least that keeps two tokens apart.
fn get_separator(left: &Token, right: &Token) -> &'static str {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_$\\".contains(&byte) || byte > 127;
    let (last, first) = (left.text.as_bytes()[left.text.len() - 1], right.text.as_bytes()[0]);
    let takes_suffix = left.kind.is_number() || left.kind == Kind::RegExp;
    if left.range.end == right.range.start {
        ""
    } else if left.omits_semicolon && !matches!(right.kind, Kind::RCurly | Kind::Semicolon) {
        ";"
    } else if (is_word(last) || takes_suffix || left.kind.is_identifier_name()) && is_word(first)
        || left.kind.is_number() && first == b'.'
        || matches!(&[last, first], b"++" | b"--" | b"//" | b"/*" | b"<!" | b"</" | b"->")
    {
        " "
    } else {
        ""
    }
}
