# Impartial games.
