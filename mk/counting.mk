# Counting sequences.
