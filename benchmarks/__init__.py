"""Speed, memory and accuracy measurements behind the figures in docs/."""
