"""Between Python types and JSON Schema: what is sent for `output=`, and how an answer is read."""
