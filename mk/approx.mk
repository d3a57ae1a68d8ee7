# Intervals, rounding and real functions.
