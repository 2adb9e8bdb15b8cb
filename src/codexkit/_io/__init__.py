"""The two shells, `threaded` and `aio`, which export the same names; and what they share."""
