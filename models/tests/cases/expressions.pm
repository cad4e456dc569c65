// The operands are variables, so that nothing is folded before it is compiled.
dtmc

module values
  a : [-9..9] init 7;
  b : [-9..9] init -2;
  wide : int init 2000000000;
  [] true -> true;
endmodule
