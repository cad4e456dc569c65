// A gambler with one coin wins a third of the bets, and stops with none or with three.
dtmc

module gambler
  x : [0..3] init 1;
  [bet] x > 0 & x < 3 -> 1/3 : (x' = x + 1) + 2/3 : (x' = x - 1);
  [] x = 0 | x = 3 -> true;
endmodule

label "rich" = x = 3;
label "broke" = x = 0;
label "never" = x > 3;

rewards "bets"
  [bet] true : 1;
endrewards

rewards "coins"
  true : x;
endrewards
