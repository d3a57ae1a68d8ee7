"""binom(1000, 500) mod 1e9+7 by Pascal's rule, memoised."""

import sys
from functools import lru_cache


@lru_cache(maxsize=None)
def pascal(n: int, k: int) -> int:
    return 1 if k == 0 or k == n else (pascal(n - 1, k - 1) + pascal(n - 1, k)) % 1000000007


sys.setrecursionlimit(10000)
print(pascal(1000, 500))
