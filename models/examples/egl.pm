// Contract signing after Even, Goldreich and Lempel. Alice and Bob each have PAIRS pairs of secrets,
// and one is bound once the other knows both secrets of a pair. By oblivious transfer, each learns a
// random secret of each pair. Then they reveal all their secrets bit by bit, and Alice starts.
//
// No secret is complete before its last bit, so the model has just the last bits. Each party sends
// those of its left secrets, pair by pair, and then those of its right secrets.
dtmc

const int PAIRS;
// Who sends when:
//   1  Alice all, then Bob all, as in the original protocol
//   2  Alice the left ones, Bob the left ones, and likewise the right ones
//   3  one each in turn
//   4  Alice one, Bob the left ones, Alice the other left ones, and likewise the right ones
const int ORDER;

formula is_transferred = pair > PAIRS;
formula alice_is_next =
    ORDER = 1 ? alice_sent < 2 * PAIRS
  : ORDER = 2 ? floor(alice_sent / PAIRS) <= floor(bob_sent / PAIRS)
  : ORDER = 3 ? alice_sent <= bob_sent
  : alice_sent <= PAIRS * floor(bob_sent / PAIRS);

module schedule
  pair : [1..PAIRS + 1];
  alice_sent : [0..2 * PAIRS];
  bob_sent : [0..2 * PAIRS];

  [transfer] !is_transferred -> (pair' = pair + 1);
  [] is_transferred & alice_sent < 2 * PAIRS & alice_is_next -> (alice_sent' = alice_sent + 1);
  [] is_transferred & bob_sent < 2 * PAIRS & !(alice_sent < 2 * PAIRS & alice_is_next)
    -> (bob_sent' = bob_sent + 1);
  [] alice_sent = 2 * PAIRS & bob_sent = 2 * PAIRS -> true;
endmodule

// How many last bits Alice needs from Bob: up to the earliest left secret that she lacks, and if she
// lacks none, up to the right secret of pair 1.
module alice
  alice_needs : [1..PAIRS + 1] init PAIRS + 1;
  [transfer] true -> 0.5 : (alice_needs' = min(alice_needs, pair)) + 0.5 : true;
endmodule

module bob = alice [alice_needs = bob_needs] endmodule

label "alice_is_bound" = alice_sent >= bob_needs;
label "bob_is_bound" = bob_sent >= alice_needs;
