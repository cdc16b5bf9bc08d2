"""The choices of `best`. They are made here, from the exact odds, and every reading asks for them."""
