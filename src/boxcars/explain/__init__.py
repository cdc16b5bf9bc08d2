"""A roll put into words: its reading, the steps of its trace and its verdict, as one typed view."""
