//! Games as text and as DOT.

use games::{Game, NodeId, Player};

use crate::support::{coin, earn, ratio};

fn example() -> Game {
    let mut game = Game::default();
    let toss = coin(&mut game, &ratio(1, 3), Game::GOAL, Game::START);
    earn(&mut game, toss, &ratio(2, 1));
    game.define_choice(Game::START, Player::Abstraction, [toss, Game::GOAL]);
    game
}

fn label(node: NodeId) -> Option<String> {
    (node == Game::START).then(|| "s == \"a\\l\"\n&lt;".to_owned())
}

#[test]
fn text_has_a_line_for_each_reachable_node() {
    let expected = r#"n0: abstraction -> n3, n1  // s == "a\l"\n&lt;
n3: chance, earns 2 -> 1/3: n1, 2/3: n0
n1: goal
"#;
    assert_eq!(example().to_text(&label), expected);
}

#[test]
fn labels_stay_text_in_dot() {
    let expected = r#"digraph game {
  n0 [shape=diamond, label="n0: abstraction\ns == \"a\\l\"\n&amp;lt;"];
  n0 -> n3;
  n0 -> n1;
  n3 [shape=ellipse, label="n3: chance\nearns 2"];
  n3 -> n1 [label="1/3"];
  n3 -> n0 [label="2/3"];
  n1 [shape=box, peripheries=2, label="n1: goal"];
}
"#;
    assert_eq!(example().to_dot(&label), expected);
}
