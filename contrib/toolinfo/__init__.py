"""Tool-info modules for BenchExec."""
