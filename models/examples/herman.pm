// Herman's self-stabilising ring, of nine processes that move in step. A process that has a token
// tosses a coin, and keeps it or passes it on. Two tokens that meet vanish, so an odd number of them
// comes down to one.
dtmc

const int NONE = 0;
const int KEEPS = 1;
const int PASSES = 2;
// A token of the start, for which no coin has been tossed yet.
const int FRESH = 3;

formula will_have = (p1 = KEEPS | p1 = FRESH) != (p9 = PASSES);

module process1
  p1 : [NONE..FRESH];
  [round] will_have -> 0.5 : (p1' = KEEPS) + 0.5 : (p1' = PASSES);
  [round] !will_have -> (p1' = NONE);
endmodule

module process2 = process1 [p1 = p2, p9 = p1] endmodule
module process3 = process1 [p1 = p3, p9 = p2] endmodule
module process4 = process1 [p1 = p4, p9 = p3] endmodule
module process5 = process1 [p1 = p5, p9 = p4] endmodule
module process6 = process1 [p1 = p6, p9 = p5] endmodule
module process7 = process1 [p1 = p7, p9 = p6] endmodule
module process8 = process1 [p1 = p8, p9 = p7] endmodule
module process9 = process1 [p1 = p9, p9 = p8] endmodule

formula tokens = min(p1, 1) + min(p2, 1) + min(p3, 1) + min(p4, 1) + min(p5, 1)
               + min(p6, 1) + min(p7, 1) + min(p8, 1) + min(p9, 1);
formula all_fresh = p1 + p2 + p3 + p4 + p5 + p6 + p7 + p8 + p9 = FRESH * tokens;

init all_fresh & mod(tokens, 2) = 1 endinit

// The step from the start just tosses the coins.
rewards "rounds"
  [round] !all_fresh : 1;
endrewards
