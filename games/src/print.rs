//! A game as text, or as a graph for Graphviz.

use crate::{Game, Kind, NodeId, NumberId, Player};

impl Game {
    /// The nodes that the start reaches, one on each line. `label` may say what a node stands for.
    pub fn to_text(&self, label: &dyn Fn(NodeId) -> Option<String>) -> String {
        let mut text = String::new();
        for node in self.breadth_first(|_, _| {}) {
            text += &format!("n{}: {}", node.index(), name(self.kind(node)));
            for effect in [self.reward_text(node), self.marks_text(node)].into_iter().flatten() {
                text += &format!(", {effect}");
            }
            for (index, (probability, next)) in self.edges(node).enumerate() {
                text += if index == 0 { " -> " } else { ", " };
                if self.kind(node) == Kind::Chance {
                    text += &format!("{}: ", self.numbers.exact(probability));
                }
                text += &format!("n{}", next.index());
            }
            if let Some(label) = label(node) {
                text += "  // ";
                label
                    .chars()
                    .for_each(|c| if c.is_control() { text.extend(c.escape_debug()) } else { text.push(c) });
            }
            text.push('\n');
        }
        text
    }

    /// The nodes that the start reaches, in the DOT language. `label` may say what a node stands for.
    pub fn to_dot(&self, label: &dyn Fn(NodeId) -> Option<String>) -> String {
        let mut dot = String::from("digraph game {\n");
        for node in self.breadth_first(|_, _| {}) {
            let kind = self.kind(node);
            let title = format!("n{}: {}", node.index(), name(kind));
            let lines: Vec<String> =
                [Some(title), label(node), self.reward_text(node), self.marks_text(node)]
                    .into_iter()
                    .flatten()
                    .collect();
            dot +=
                &format!("  n{} [{}, label=\"{}\"];\n", node.index(), style(kind), escape(&lines.join("\n")));
            for (probability, next) in self.edges(node) {
                dot += &format!("  n{} -> n{}", node.index(), next.index());
                if kind == Kind::Chance {
                    dot += &format!(" [label=\"{}\"]", self.numbers.exact(probability));
                }
                dot += ";\n";
            }
        }
        dot + "}\n"
    }

    fn reward_text(&self, node: NodeId) -> Option<String> {
        let reward = self.reward(node);
        (reward != NumberId::ZERO).then(|| format!("earns {}", self.numbers.exact(reward)))
    }

    fn marks_text(&self, node: NodeId) -> Option<String> {
        let marks = self.marks(node);
        (marks != 0 && self.acceptance.is_some()).then(|| format!("marks {marks:#b}"))
    }
}

fn name(kind: Kind) -> &'static str {
    match kind {
        Kind::Choice(Player::Abstraction) => "abstraction",
        Kind::Choice(Player::Adversary) => "adversary",
        Kind::Chance => "chance",
        Kind::Goal => "goal",
        Kind::Miss => "miss",
        Kind::Frontier => "frontier",
    }
}

fn style(kind: Kind) -> &'static str {
    match kind {
        Kind::Choice(Player::Abstraction) => "shape=diamond",
        Kind::Choice(Player::Adversary) => "shape=box",
        Kind::Chance => "shape=ellipse",
        Kind::Goal => "shape=box, peripheries=2",
        Kind::Miss => "shape=box, style=filled",
        Kind::Frontier => "shape=box, style=dashed",
    }
}

/// The inside of a quoted string that Graphviz shows as `text`.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '"' | '\\' => escaped.extend(['\\', c]),
            '&' => escaped += "&amp;",
            '\n' => escaped += "\\n",
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}
