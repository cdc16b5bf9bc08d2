"""Quick methods for special cases. Each gives what the general method would, or `None` if it does not fit."""
