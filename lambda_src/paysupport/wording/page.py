"""The chat page's own labels and notices."""
