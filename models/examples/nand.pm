// Von Neumann's NAND multiplexing. A signal is a bundle of WIRES wires, and a stage is as many gates,
// which pair the wires of two bundles at random. Each gate gives the wrong output with the
// probability FAULT. One stage computes, and each of the UNITS that restore its result is two more
// stages, with both inputs copied from the stage before.
//
// Both inputs of the whole are meant to be high, so its output should be low. The gates of a stage
// are taken one by one, and wires are just counted.
dtmc

const int WIRES;
const int UNITS;
const double FAULT;
// The probability that an input wire is in fact high.
const double INPUT = 0.9;

formula left_is_high = stage = 0 ? INPUT : left / gates;
formula right_is_high = stage = 0 ? INPUT : right / gates;

module multiplexer
  stage : [0..2 * UNITS];
  // The gates of this stage that are yet to fire, and the high wires among their inputs.
  gates : [0..WIRES] init WIRES;
  left : [0..WIRES];
  right : [0..WIRES];
  // The high outputs of those that have fired.
  high : [0..WIRES];
  // What a sound gate would give for the two wires in hand, or -1 if none are.
  due : [-1..1] init -1;

  [] gates > 0 & due = -1 ->
      left_is_high * right_is_high : (due' = 0) & (left' = max(left - 1, 0)) & (right' = max(right - 1, 0))
    + left_is_high * (1 - right_is_high) : (due' = 1) & (left' = max(left - 1, 0))
    + (1 - left_is_high) * right_is_high : (due' = 1) & (right' = max(right - 1, 0))
    + (1 - left_is_high) * (1 - right_is_high) : (due' = 1);
  [] due >= 0 ->
      1 - FAULT : (high' = high + due) & (gates' = gates - 1) & (due' = -1)
    + FAULT : (high' = high + 1 - due) & (gates' = gates - 1) & (due' = -1);
  [] gates = 0 & stage < 2 * UNITS
    -> (stage' = stage + 1) & (gates' = WIRES) & (left' = high) & (right' = high) & (high' = 0);
  [] gates = 0 & stage = 2 * UNITS -> true;
endmodule

label "done" = gates = 0 & stage = 2 * UNITS;
