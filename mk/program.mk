# The parser, the program and the transcript tests.
