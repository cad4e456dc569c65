//! From a probabilistic control-flow graph to a stochastic game.
