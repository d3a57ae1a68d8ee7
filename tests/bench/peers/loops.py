"""The jobs of ../loops.py as a Python programmer would write them. Usage: loops.py JOB N

The two recursions over a grid fill it in order, since they are too deep for Python's stack.
"""

import heapq
import math
import sys
from collections import defaultdict
from collections.abc import Callable

MODULUS = 10**9 + 7


def collatz(n: int) -> int:
    lengths = {1: 1}

    def length(k: int) -> int:
        known = lengths.get(k)
        if known is None:
            known = lengths[k] = 1 + length(k // 2 if k % 2 == 0 else 3 * k + 1)
        return known

    return max(map(length, range(1, n + 1)))


def grid(n: int) -> int:
    rows = [[1] * (n + 1)]
    for i in range(1, n + 1):
        above, row = rows[-1], [1] * (n + 1)
        for j in range(1, n + 1):
            row[j] = (above[j] + row[j - 1] + (above[j - 1] if i * j % 3 == 0 else 0)) % MODULUS
        rows.append(row)
    return rows[n][n]


def tail(n: int) -> int:
    state = 0
    for i in reversed(range(1, n + 1)):
        state = (state * 31 + i) % 1000003
    return state


def sieve(n: int) -> int:
    factors = [0] * (n + 1)
    for p in range(2, n + 1):
        if factors[p] == 0:
            for k in range(p, n + 1, p):
                if factors[k] == 0:
                    factors[k] = p
    return sum(factors)


def knapsack(n: int) -> int:
    counts = [0] * (n + 1)
    counts[0] = 1
    for coin in range(1, n + 1):
        for amount in range(n, coin - 1, -1):
            counts[amount] = (counts[amount] + counts[amount - coin]) % MODULUS
    return counts[n]


def queens(n: int) -> int:
    def placements(row: int, columns: int, rising: int, falling: int) -> int:
        if row == n:
            return 1
        count = 0
        for column in range(n):
            if (columns | rising | falling) >> column & 1 == 0:
                bit = 1 << column
                count += placements(
                    row + 1, columns | bit, (rising | bit) << 1, (falling | bit) >> 1
                )
        return count

    return placements(0, 0, 0, 0)


def digits(n: int) -> int:
    count = 0
    for rest in range(1, n + 1):
        squares = 0
        while rest:
            digit = rest % 10
            squares += digit * digit
            rest //= 10
        count += squares % 7 == 0
    return count


def wide(n: int) -> int:
    return sum(d * d * (10**15 // d) for d in range(1, n + 1)) % 10**9


def mex(n: int) -> int:
    values: list[int] = []
    for k in range(n + 1):
        taken = {values[k - root * root] for root in range(1, math.isqrt(k) + 1)}
        least = 0
        while least in taken:
            least += 1
        values.append(least)
    return sum(values)


def components(n: int) -> int:
    up, parts, x = list(range(n)), n, 1
    for _ in range(n):
        x = x * 48271 % 2147483647
        a = x % n
        x = x * 48271 % 2147483647
        b = x % n
        while up[a] != a:
            up[a] = up[up[a]]
            a = up[a]
        while up[b] != b:
            up[b] = up[up[b]]
            b = up[b]
        if a != b:
            up[a] = b
            parts -= 1
    return parts


def dijkstra(n: int) -> int:
    distances = [0] + [10**18] * (n - 1)
    heap = [(0, 0)]
    while heap:
        distance, u = heapq.heappop(heap)
        if distance > distances[u]:
            continue
        for j in range(1, 5):
            v = (u * j + j * j) % n
            far = distance + 1 + (u * u + j * v) % 1000
            if far < distances[v]:
                distances[v] = far
                heapq.heappush(heap, (far, v))
    return sum(distances)


def states(n: int) -> int:
    counts = {0: 1}
    for _ in range(n):
        following: dict[int, int] = defaultdict(int)
        for key, count in counts.items():
            for d in range(10):
                following[(key // 97 + d) * 97 + (key % 97 * 10 + d) % 97] += count
        counts = {key: count % MODULUS for key, count in following.items()}
    return sum(count for key, count in counts.items() if key % 970 == 0) % MODULUS


def table(n: int) -> int:
    rows = [[0] * (i + 2) for i in range(n + 1)]
    rows[0][0] = 1
    for i in range(1, n + 1):
        above, row = rows[i - 1], rows[i]
        for j in range(1, i + 1):
            row[j] = (above[j - 1] + (i + j * j) * above[j]) % MODULUS
    return sum(rows[n]) % MODULUS


def subsequence(n: int) -> int:
    a = [i * i % 1009 % 4 for i in range(n + 1)]
    b = [i * i % 1013 % 4 for i in range(n + 1)]
    rows = [[0] * (n + 1) for _ in range(n + 1)]
    for i in range(1, n + 1):
        above, row = rows[i - 1], rows[i]
        for j in range(1, n + 1):
            row[j] = above[j - 1] + 1 if a[i] == b[j] else max(above[j], row[j - 1])
    return rows[n][n]


def coprime(n: int) -> int:
    pairs = ((a, b) for a in range(1, n + 1) for b in range(1, a + 1))
    return sum(math.gcd(a * a + b, b * b + a) == 1 for a, b in pairs)


def euclid(n: int) -> int:
    def steps(a: int, b: int) -> int:
        return 0 if b == 0 else 1 + steps(b, a % b)

    return sum(steps(a, b) for a in range(1, n + 1) for b in range(1, a + 1))


def apply(n: int) -> int:
    def repeat(step: Callable[[int, int], int], x: int) -> int:
        for i in range(1, n + 1):
            x = step(x, i)
        return x

    return repeat(lambda x, i: (x * x + i) % 1000003, 2)


if __name__ == "__main__":
    sys.setrecursionlimit(10**4)
    print(globals()[sys.argv[1]](int(sys.argv[2])))
