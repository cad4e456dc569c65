// Either client can use the server, on its own. The clock's action is hidden, so it waits for nobody.
dtmc

module left
  l : bool;
  [ask] !l -> (l' = true);
endmodule

module right = left [l = r] endmodule

module server
  served : [0..2];
  [serve] served < 2 -> (served' = served + 1);
endmodule

module clock
  ticked : bool;
  [serve] !ticked -> (ticked' = true);
endmodule

system ((left ||| right) {ask <- serve} |[serve]| server) || (clock / {serve}) endsystem

rewards "served"
  [serve] true : 1;
endrewards

rewards "hidden"
  [] true : 1;
endrewards
