"""A GRPO loop with planted judge biases, and the analysis of its runs."""
