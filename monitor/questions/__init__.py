"""Question types, answers, risks and batteries. Nothing here imports torch."""
