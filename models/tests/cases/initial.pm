dtmc

module countdown
  x : [0..9];
  y : [0..9];
  [] x > 0 -> 0.5 : (x' = x - 1) + 0.5 : true;
endmodule

init x + y = 4 & mod(x, 2) = 0 endinit

rewards
  x > 0 : 1;
endrewards
