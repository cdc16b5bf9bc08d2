"""The general method. It solves any roll, uses no shortcut, and is what each shortcut is tested against."""
