"""What the core's coroutines run on."""
