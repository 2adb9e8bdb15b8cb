"""Ways to carry messages to a server and back."""
