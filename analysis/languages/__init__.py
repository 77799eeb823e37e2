"""What is known about each language. A language's data is read when text first needs it."""
