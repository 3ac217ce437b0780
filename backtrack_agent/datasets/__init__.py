"""Readers of public and private data, and the backtracking data set builder."""
