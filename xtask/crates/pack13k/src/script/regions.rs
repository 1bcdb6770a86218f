//! Finds the functions, classes and tables of a script, for the size report.

use crate::attribution::ItemKind;
use oxc_ast::ast::Expression;
use oxc_ast::{AstKind, AstType};
use oxc_semantic::{AstNode, AstNodes, Semantic};
use oxc_span::{GetSpan, Span};
use std::ops::Range;

/// A shorter literal is not worth a row of the report.
const MIN_TABLE_LENGTH: u32 = 32;

/// Regions nest, and each comes before those inside it.
pub struct Region {
    pub kind: ItemKind,
    pub range: Range<usize>,
    /// The text that names it, such as `update` or `player.update`.
    pub name_range: Range<usize>,
    /// Whether it has no name of its own, and `name_range` is the function that it is passed to.
    pub is_callback: bool,
    /// The index of the innermost region around it.
    pub parent: Option<usize>,
}

/// A function without a name counts as part of the function around it, as does a table.
pub fn find_regions(semantic: &Semantic) -> Vec<Region> {
    use AstType::*;
    let nodes = semantic.nodes();
    let convert_span = |span: Span| span.start as usize..span.end as usize;
    let (mut regions, mut stack) = (Vec::<Region>::new(), Vec::<usize>::new());
    for node in nodes.iter() {
        let kind = match node.kind().ty() {
            Function | ArrowFunctionExpression | Class => ItemKind::Function,
            ArrayExpression | ObjectExpression | StringLiteral | TemplateLiteral
                if node.span().size() >= MIN_TABLE_LENGTH =>
            {
                ItemKind::Table
            }
            _ => continue,
        };
        stack.retain(|&index| regions[index].range.end > node.span().start as usize);
        let is_in_function = stack.iter().any(|&index| regions[index].kind == ItemKind::Function);
        let (name, is_callback) = match (&kind, find_name(nodes, node)) {
            (ItemKind::Function, None) if !is_in_function => (find_callee(nodes, node), true),
            (ItemKind::Table, _) if !stack.is_empty() => continue,
            (_, name) => (name, false),
        };
        let Some(name) = name else { continue };
        let span = if is_callback { node.span() } else { node.span().merge(name) };
        let (range, name_range) = (convert_span(span), convert_span(name));
        regions.push(Region {
            kind,
            range,
            name_range,
            is_callback,
            parent: stack.last().copied(),
        });
        stack.push(regions.len() - 1);
    }
    regions
}

fn find_name(nodes: &AstNodes, node: &AstNode) -> Option<Span> {
    let own_name = match node.kind() {
        AstKind::Function(function) => function.id.as_ref(),
        AstKind::Class(class) => class.id.as_ref(),
        _ => None,
    };
    own_name.map(GetSpan::span).or(match nodes.parent_kind(node.id()) {
        AstKind::VariableDeclarator(declarator) => Some(declarator.id.span()),
        AstKind::AssignmentExpression(assignment) => Some(assignment.left.span()),
        AstKind::ObjectProperty(property) => Some(property.key.span()),
        AstKind::ObjectMethodProperty(method) => Some(method.key.span()),
        AstKind::MethodDefinition(method) => Some(method.key.span()),
        AstKind::PropertyDefinition(property) => Some(property.key.span()),
        _ => None,
    })
}

/// Returns the name of the function that `node` is an argument of.
fn find_callee(nodes: &AstNodes, node: &AstNode) -> Option<Span> {
    match &nodes.parent_kind(node.id()).as_call_expression()?.callee {
        Expression::Identifier(name) => Some(name.span),
        Expression::StaticMemberExpression(member) => Some(member.property.span),
        _ => None,
    }
}
