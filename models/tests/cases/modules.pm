// A chain takes each of its moves alike. A copy renames what formulas read, too.
probabilistic

global total : [0..3];
const int ONE = 1;
const int TWO = 2;
formula is_idle = !a;

module first
  a : bool;
  [] is_idle -> (a' = true) & (total' = total + ONE);
  [reset] a -> 0.5 : (a' = true) + 0.5 : true;
endmodule

module second = first [a = b, ONE = TWO] endmodule

// The assignments of an update all read the state before it.
module swap
  x : [-1..1] init -1;
  y : [-1..1] init 1;
  [reset] true -> (x' = y) & (y' = x);
endmodule
