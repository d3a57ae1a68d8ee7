"""The user's own loops and recursions. peers/loops.c and peers/loops.py do the same jobs."""

from dataclasses import dataclass
from typing import Optional

from workloads import Peer

MOST_TIMES_C = 3.0
MOST_MEAN_TIMES_C = 2.0


@dataclass(frozen=True)
class Loop:
    job: str
    n: int
    text: str
    megabytes: Optional[float] = None
    memory_times_c: Optional[float] = None

    @property
    def name(self) -> str:
        return f"native-{self.job}"

    @property
    def program(self) -> str:
        return f"n = {self.n}; {self.text}"

    def peer(self, label: str, source: str, python: Optional[str] = None) -> Peer:
        return Peer(label, (source, self.job, str(self.n)), python=python)


LOOPS = [
    Loop(
        "collatz",
        10**7,
        "c(1) = 1; c(k) = 1 + (if k % 2 == 0 then c(k/2) else c(3k+1)); max(c(k) for k in 1..n)",
        megabytes=500,
    ),
    Loop(
        "grid",
        4000,
        "t(0,j) = 1; t(i,0) = 1; "
        "t(i,j) = t(i-1,j) + t(i,j-1) + (if i*j % 3 == 0 then t(i-1,j-1) else 0); t(n,n) mod 1e9+7",
        memory_times_c=1.5,
    ),
    Loop(
        "tail",
        10**8,
        "go(i,s) = if i == 0 then s else go(i-1, (s*31+i) % 1000003); go(n, 0)",
        megabytes=50,
    ),
    Loop(
        "sieve",
        3 * 10**7,
        "do { L = filled(n+1, 0); "
        "for p in 2..n if L[p] == 0 { for k in p..n by p { if L[k] == 0 { L[k] = p } } }; sum(L) }",
        memory_times_c=1.5,
    ),
    Loop(
        "knapsack",
        25000,
        "do { w = filled(n+1, 0); w[0] = 1; "
        "for c in 1..n for a in n..c by -1 { w[a] += w[a-c] }; w[n] } mod 1e9+7",
    ),
    Loop(
        "queens",
        14,
        "q(row, cols, l, r) = if row == n then 1 else "
        "sum(q(row+1, cols | 1 << c, (l | 1 << c) << 1, (r | 1 << c) >> 1) "
        "for c in 0..n-1 if (cols | l | r) >> c & 1 == 0); q(0, 0, 0, 0)",
    ),
    Loop("digits", 5 * 10**7, "count(sum(d^2 for d in digits(k)) % 7 == 0 for k in 1..n)"),
    Loop("wide", 10**8, "sum(d^2*(1e15//d) for d in 1..n) mod 1e9"),
    Loop("mex", 10**6, "g(k) = mex(g(k-j^2) for j in 1..isqrt(k)); sum(g(k) for k in 0..n)"),
    Loop(
        "components",
        5 * 10**6,
        "do { up = [v for v in 0..n-1]; parts = n; x = 1; for edge in 1..n { "
        "x = x*48271 % 2147483647; a = x % n; x = x*48271 % 2147483647; b = x % n; "
        "while up[a] != a { up[a] = up[up[a]]; a = up[a] }; "
        "while up[b] != b { up[b] = up[up[b]]; b = up[b] }; "
        "if a != b { up[a] = b; parts -= 1 } }; parts }",
    ),
    Loop(
        "dijkstra",
        15 * 10**5,
        "do { D = filled(n, 1e18); D[0] = 0; H = heap([[0, 0]]); while len(H) > 0 { "
        "[d, u] = pop(H); if d > D[u] { continue }; for j in 1..4 { "
        "v = (u*j + j*j) % n; far = d + 1 + (u*u + j*v) % 1000; "
        "if far < D[v] { D[v] = far; push(H, [far, v]) } } }; sum(D) }",
    ),
    Loop(
        "states",
        120,
        "do { M = {0: 1}; for place in 1..n { N = {:}; for key in M for d in 0..9 { "
        "N[(key//97 + d)*97 + (key % 97*10 + d) % 97] += M[key] }; M = N }; "
        "sum(M[key] for key in M if key % 970 == 0) } mod 1e9+7",
    ),
    Loop(
        "table",
        8000,
        "do { T = [filled(i+2, 0) for i in 0..n]; T[0][0] = 1; "
        "for i in 1..n for j in 1..i { T[i][j] = T[i-1][j-1] + (i + j*j)*T[i-1][j] }; "
        "sum(T[n]) } mod 1e9+7",
    ),
    Loop(
        "subsequence",
        6000,
        "A = [i*i % 1009 % 4 for i in 0..n]; B = [i*i % 1013 % 4 for i in 0..n]; "
        "l(i,j) = if i == 0 or j == 0 then 0 else if A[i] == B[j] then l(i-1,j-1) + 1 "
        "else max(l(i-1,j), l(i,j-1)); l(n,n)",
    ),
    Loop("coprime", 5000, "count(gcd(a*a + b, b*b + a) == 1 for a in 1..n for b in 1..a)"),
    Loop(
        "euclid",
        7000,
        "steps(a,b) = if b == 0 then 0 else 1 + steps(b, a % b); "
        "sum(steps(a,b) for a in 1..n for b in 1..a)",
    ),
    Loop(
        "apply",
        10**8,
        "repeat(f, x) = do { for i in 1..n { x = f(x, i) }; x }; "
        "repeat((x, i) -> (x*x + i) % 1000003, 2)",
    ),
]
