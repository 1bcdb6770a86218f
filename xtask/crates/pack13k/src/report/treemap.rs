//! The report as a treemap: one page of nested boxes, with no script and no external resource.

use super::{Item, Report};
use crate::attribution::CODE_PART;
use html_escape::encode_quoted_attribute as escape;
use std::collections::BTreeMap;

const STYLE: &str = "\
body{margin:0;background:#14141c;color:#eee;font:12px/1.25 system-ui,sans-serif}\
main{height:100vh;display:flex;flex-direction:column}main:not(:last-child){height:60vh}h1{margin:8px;font-size:16px}\
div{display:flex;flex:1 1 0;min-width:0;min-height:0;overflow:hidden}\
.column,.box{flex-direction:column}\
.box{box-shadow:inset 0 0 0 1px #0008;background:hsl(var(--hue) 50% 60%/.22)}\
.box:hover{background:hsl(var(--hue) 70% 60%/.35)}\
span{padding:2px 4px}span:not(:last-child){font-weight:600;white-space:nowrap}";

/// The splits assume the shape of a typical window.
const ASPECT_RATIO: f32 = 1.8;

struct Node {
    name: String,
    packed: f32,
    raw: usize,
    hue: usize,
    children: Vec<Node>,
}

impl Node {
    fn from_children(name: &str, hue: usize, mut children: Vec<Node>) -> Self {
        children.sort_by(|a, b| b.packed.total_cmp(&a.packed));
        let packed = children.iter().map(|child| child.packed).sum();
        let raw = children.iter().map(|child| child.raw).sum();
        Self { name: name.into(), packed, raw, hue, children }
    }

    fn from_item(item: &Item, hue: usize) -> Self {
        let name = item.name.strip_prefix(&format!("{}:", item.module));
        let name = name.map_or(&item.name[..], |name| name.trim_start_matches([':', ' ']));
        Self { name: name.into(), packed: item.packed, raw: item.raw, hue, children: Vec::new() }
    }
}

/// Returns a complete HTML document, which ends with the HTML of `appendix`.
pub fn render_page(report: &Report, appendix: &str) -> String {
    let mut parts = Vec::new();
    for (index, part) in report.summary.parts.iter().enumerate().filter(|(_, part)| part.packed > 0)
    {
        let hue = index * 95;
        let items = report.items.iter().filter(|item| item.part == part.name && item.raw > 0);
        let children = if part.name == CODE_PART {
            let mut modules = BTreeMap::<&str, Vec<Node>>::new();
            items.for_each(|item| {
                modules.entry(&item.module).or_default().push(Node::from_item(item, hue))
            });
            modules.into_iter().map(|(name, items)| Node::from_children(name, hue, items)).collect()
        } else {
            items.map(|item| Node::from_item(item, hue)).collect()
        };
        parts.push(Node {
            packed: part.packed as f32,
            raw: part.raw,
            ..Node::from_children(&part.name, hue, children)
        });
    }
    let title = format!("{} packed bytes of {}", report.summary.bytes, report.summary.limit);
    format!(
        "<!doctype html>\n<html lang=en><meta charset=utf-8><title>{title}</title>\n\
         <style>{STYLE}</style>\n<main><h1>{title}</h1>\n{}</main>\n{appendix}",
        render_nodes(&Node::from_children("", 0, parts).children, ASPECT_RATIO)
    )
}

/// Fills a rectangle by recursively halving the nodes' weight across its longer side.
fn render_nodes(nodes: &[Node], aspect: f32) -> String {
    let sum_weights = |nodes: &[Node]| nodes.iter().map(|node| node.packed).sum::<f32>();
    let total = sum_weights(nodes);
    // Flex items whose weights sum to less than 1 would not fill their box.
    let grow = (total * 1000.0).ceil();
    match nodes {
        [] => String::new(),
        [Node { name, packed, raw, hue, children }] => {
            let name = escape(name);
            format!(
                "<div class=box style=\"flex-grow:{grow};--hue:{hue}\" \
                 title=\"{name}: {packed:.0} packed, {raw} raw\"><span>{name} {packed:.0}</span>{}</div>",
                render_nodes(children, aspect)
            )
        }
        _ => {
            let mut sum = 0.0;
            let half = nodes.iter().take_while(|node| {
                sum += node.packed;
                sum <= total / 2.0
            });
            let halves: [&[Node]; 2] =
                nodes.split_at(half.count().clamp(1, nodes.len() - 1)).into();
            let is_row = aspect > 1.5;
            let halves = halves.map(|half| {
                let share = sum_weights(half) / total;
                render_nodes(half, if is_row { aspect * share } else { aspect / share })
            });
            let class = if is_row { "row" } else { "column" };
            format!("<div class={class} style=\"flex-grow:{grow}\">{}</div>", halves.concat())
        }
    }
}
