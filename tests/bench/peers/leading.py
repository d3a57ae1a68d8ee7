"""How many of the first 10^7 powers of two start with 123, by floats and with no proof."""

from math import log10


def count(n: int) -> int:
    low, high, step = log10(1.23), log10(1.24), log10(2)
    return sum(low <= j * step % 1 < high for j in range(1, n + 1))


print(count(10**7))
