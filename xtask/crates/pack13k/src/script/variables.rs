//! Which variables of a script may be renamed, and which may not share a name.

use oxc_ast::ast::{BindingIdentifier, Expression};
use oxc_ast::{AstKind, AstType};
use oxc_semantic::{AstNode, AstNodes, ScopeFlags, ScopeId, Semantic, SymbolId};
use oxc_span::{GetSpan, Span};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};

pub struct Variable {
    pub name: String,
    /// Sorted.
    pub token_indices: Vec<usize>,
    /// The number of scopes around its own.
    pub depth: usize,
    /// Whether anything but its own tokens depends on its name.
    pub is_fixed: bool,
    /// Whether a function or a class takes its `name` from it.
    pub names_function: bool,
    scope: ScopeId,
    /// The scopes inside its own that use it.
    inner_scopes: BTreeSet<ScopeId>,
}

#[derive(Default)]
struct Scope {
    /// The indices of the variables that it declares.
    own_variables: Vec<usize>,
    /// The indices of the variables around it that it uses.
    outer_variables: Vec<usize>,
}

#[derive(Default)]
pub struct Variables {
    /// In the order of their first tokens. Each undeclared name counts as a global variable.
    pub list: Vec<Variable>,
    /// The index of the variable of each identifier, in the order of the syntax tree.
    pub bindings: Vec<usize>,
    /// Names that scopes do not fully describe. No variable gains or loses one.
    pub reserved_names: BTreeSet<String>,
    scopes: BTreeMap<ScopeId, Scope>,
}

impl Variables {
    /// `token_starts` holds the offset of each token.
    pub fn new(semantic: &Semantic, token_starts: &[usize]) -> Self {
        let (scoping, nodes) = (semantic.scoping(), semantic.nodes());
        let (root, is_classic) = (scoping.root_scope_id(), semantic.source_type().is_script());
        let mut result = Self { reserved_names: find_reserved_names(semantic), ..Self::default() };
        let Self { list, bindings, reserved_names, scopes } = &mut result;
        let quoted_names = find_quoted_names(semantic);
        let (mut indices, mut eval_scopes) = (BTreeMap::new(), BTreeSet::new());
        for node in nodes.iter() {
            let Some((name, symbol)) = resolve_identifier(semantic, node) else { continue };
            let scope = symbol.map_or(root, |symbol| scoping.symbol_scope_id(symbol));
            let index = *indices.entry(symbol.ok_or(name)).or_insert(list.len());
            if index == list.len() {
                let is_global = symbol.is_none() || scope == root && is_classic;
                list.push(Variable {
                    name: name.into(),
                    token_indices: Vec::new(),
                    depth: scoping.scope_ancestors(scope).count() - 1,
                    is_fixed: is_global
                        || reserved_names.contains(name)
                        || quoted_names.contains(name),
                    names_function: false,
                    scope,
                    inner_scopes: BTreeSet::new(),
                });
                scopes.entry(scope).or_default().own_variables.push(index);
            }
            bindings.push(index);

            let (variable, start) = (&mut list[index], node.span().start as usize);
            variable.token_indices.push(token_starts.partition_point(|&other| other < start));
            variable.is_fixed |= is_also_key(nodes, node);
            variable.names_function |= is_function_name(nodes, node);
            for inner in scoping.scope_ancestors(node.scope_id()).take_while(|&id| id != scope) {
                if !variable.inner_scopes.insert(inner) {
                    break;
                }
                scopes.entry(inner).or_default().outer_variables.push(index);
                variable.is_fixed |= scoping.scope_flags(inner).contains(ScopeFlags::With);
            }
            if name == "eval" {
                eval_scopes.extend(scoping.scope_ancestors(node.scope_id()));
            }
        }
        for variable in list {
            variable.is_fixed |= eval_scopes.contains(&variable.scope);
            variable.token_indices.sort_unstable();
        }
        result
    }

    /// Returns the variables that cannot share a name with the one at `index`, because one would
    /// capture a reference to the other.
    pub fn get_conflicts(&self, index: usize) -> impl Iterator<Item = usize> {
        let Variable { scope, inner_scopes, .. } = &self.list[index];
        let scopes = inner_scopes.iter().chain([scope]);
        let declared = scopes.flat_map(|scope| &self.scopes[scope].own_variables);
        let conflicts = declared.chain(&self.scopes[scope].outer_variables);
        conflicts.copied().filter(move |&other| other != index)
    }
}

/// If `node` is an identifier of a variable, returns its name and any symbol that it is bound to.
fn resolve_identifier<'a>(
    semantic: &Semantic,
    node: &AstNode<'a>,
) -> Option<(&'a str, Option<SymbolId>)> {
    match node.kind() {
        AstKind::BindingIdentifier(binding) => {
            Some((binding.name.as_str(), binding.symbol_id.get()))
        }
        AstKind::IdentifierReference(reference) => {
            let symbol = semantic.scoping().get_reference(reference.reference_id()).symbol_id();
            Some((reference.name.as_str(), symbol))
        }
        _ => None,
    }
}

/// Returns the names that declare two variables at once: that of a function in a block of sloppy
/// code, and that of a `var` that repeats a catch parameter.
fn find_reserved_names(semantic: &Semantic) -> BTreeSet<String> {
    let scoping = semantic.scoping();
    let functions = find_block_functions(semantic).map(|(name, _)| name.name.as_str());
    let parameters = scoping.catch_var_bindings().map(|(symbol, _)| scoping.symbol_name(symbol));
    functions.chain(parameters).chain(["arguments", "eval"]).map(String::from).collect()
}

/// Returns the name of each function that sloppy code declares in a block, and that block.
pub fn find_block_functions<'a>(
    semantic: &Semantic<'a>,
) -> impl Iterator<Item = (&'a BindingIdentifier<'a>, Span)> {
    semantic.nodes().iter().filter_map(|node| {
        let function = node.kind().as_function().filter(|function| function.is_declaration())?;
        let parent = semantic.nodes().parent_kind(node.id());
        let is_in_block = !matches!(parent, AstKind::Program(_) | AstKind::FunctionBody(_));
        let is_sloppy = !semantic.scoping().scope_flags(node.scope_id()).is_strict_mode();
        Some((function.id.as_ref().filter(|_| is_in_block && is_sloppy)?, parent.span()))
    })
}

/// Returns every word in a string, if the script has a means to run strings as code. Such code may
/// be joined with the text of a function, and then refer to it by name.
fn find_quoted_names<'a>(semantic: &Semantic<'a>) -> BTreeSet<&'a str> {
    const EVALUATORS: [&str; 5] = ["eval", "Function", "Worker", "SharedWorker", "addModule"];
    let kinds = || semantic.nodes().iter().map(AstNode::kind);
    let mut names = kinds().filter_map(AstKind::identifier_name);
    if !names.any(|name| EVALUATORS.contains(&name.as_str())) {
        return BTreeSet::new();
    }
    let separator = Regex::new(r"\\.|[^\w$]").expect("a valid pattern");
    let strings = kinds()
        .filter(|kind| matches!(kind, AstKind::StringLiteral(_) | AstKind::TemplateElement(_)));
    let texts = strings.map(|kind| kind.span().source_text(semantic.source_text()));
    texts.flat_map(|text| separator.split(text)).collect()
}

/// Returns whether the identifier `node` also names a property, an import or an export.
fn is_also_key(nodes: &AstNodes, node: &AstNode) -> bool {
    use AstType::*;
    const DECLARATION_PARTS: [AstType; 9] = [
        AssignmentPattern,
        ObjectPattern,
        ArrayPattern,
        BindingProperty,
        BindingRestElement,
        VariableDeclarator,
        VariableDeclaration,
        Function,
        Class,
    ];
    let starts_with_node = |span: Span| span.start == node.span().start;
    for kind in nodes.ancestor_kinds(node.id()) {
        match kind {
            AstKind::ObjectProperty(property) => return property.shorthand,
            AstKind::BindingProperty(property) if property.shorthand => {
                return starts_with_node(property.span);
            }
            AstKind::AssignmentTargetPropertyIdentifier(target) => {
                return starts_with_node(target.span);
            }
            AstKind::ImportSpecifier(specifier) => return starts_with_node(specifier.span),
            AstKind::ExportSpecifier(specifier) => return specifier.span == node.span(),
            AstKind::ExportDeclaration(_) => return true,
            _ if DECLARATION_PARTS.contains(&kind.ty()) => {}
            _ => break,
        }
    }
    false
}

fn is_function_name(nodes: &AstNodes, node: &AstNode) -> bool {
    let value = match nodes.parent_kind(node.id()) {
        AstKind::Function(_) | AstKind::Class(_) => return true,
        AstKind::VariableDeclarator(declarator) => declarator.init.as_ref(),
        AstKind::AssignmentExpression(assignment) => Some(&assignment.right),
        AstKind::AssignmentPattern(pattern) => Some(&pattern.right),
        AstKind::AssignmentTargetWithDefault(target) => Some(&target.init),
        AstKind::FormalParameter(parameter) => parameter.initializer.as_deref(),
        _ => None,
    };
    value.is_some_and(Expression::is_anonymous_function_definition)
}
