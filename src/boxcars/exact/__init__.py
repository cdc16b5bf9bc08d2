"""The second reading of the tree: exact odds, as whole-number weights.

    listing.py    where a request comes in, and the account of what is left off an endless list
    solver.py     goes through the tree node by node
    planner.py    picks the method for a pool, a loop or a task
    shortcuts/    quick methods for special cases. Each returns `None` where it does not fit
    general/      the general method, which solves any roll if it is given the time
    algebra/      tables of weights, and the operations on them that all methods share
    work.py       the budget

An endless roll is worked out to a depth, and what lies beyond keeps its weight under a `Span` that bounds
its value. So nothing is ever cut off in silence, and a value outside every span has its true chance.
"""
