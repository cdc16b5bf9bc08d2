"""Tables of weights and the operations on them. These charge the budget for the work that they do."""
