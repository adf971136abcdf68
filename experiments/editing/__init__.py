"""Writing, saving and finding experiments."""
