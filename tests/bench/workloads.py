"""What the benchmark runs, against which peers, and the targets."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Optional

P = "1000000007"
Q = "998244353"
APERY = "sum(binom(n,k)^2*binom(n+k,k)^2 for k in 0..n)"


@dataclass(frozen=True)
class Peer:
    """A command. A first word that ends in .c, .gp or .py names a file under peers/."""

    label: str
    command: tuple[str, ...]
    input: str = ""
    python: Optional[str] = None  # what runs a .py, if not the Python that runs this


@dataclass(frozen=True)
class Workload:
    name: str
    program: str
    peers: tuple[Peer, ...]  # the fastest counts
    ratio: float  # the least that the peer's time over combi's may be
    megabytes: Optional[float] = None
    rows: Optional[Callable[[], str]] = None
    # Where the peer does another job: a program, and a peer that must agree with it.
    check: Optional[tuple[str, Peer]] = None


def binomial_rows(count: int, top: int) -> str:
    generator = random.Random(1)
    tops = (generator.randint(0, top) for _ in range(count))
    return "".join(f"{n} {generator.randint(0, n)}\n" for n in tops)


def plain_loop(n: int) -> tuple[Peer]:
    return (Peer("plain loop", ("winning.c", str(n))),)


def recurrence_loop(name: str, n: int) -> tuple[Peer]:
    return (Peer("plain loop", ("recurrences.c", name, str(n))),)


def mex_loop(digits: str, heap: int) -> Peer:
    return Peer(f"mex loop for 0.{digits} to {heap}", ("octal.c", digits, str(heap)))


def gmp(*arguments: object) -> tuple[Peer]:
    return (Peer("GMP", ("gmp.c", *map(str, arguments))),)


def flint(*arguments: object) -> tuple[Peer]:
    return (Peer("FLINT", ("flint.c", *map(str, arguments))),)


def dense_matrix(n: int) -> str:
    return f"A = [[(i*j + 7919j + i)*(i^2 + 104729j) % 1000003 for j in 1..{n}] for i in 1..{n}]"


def gp(program: str) -> Peer:
    return Peer("gp", ("gp", "-q", "-f"), program + "\n")


def arithmetic(function: str, n: int) -> tuple[Peer]:
    return (Peer("C, on the values n/i", ("arithmetic.c", function, str(n))),)


def residue_rows(count: int) -> str:
    generator = random.Random(1)
    return "".join(f"{generator.randint(1, int(P) - 1)}\n" for _ in range(count))


def shared_tables(
    name: str, program: str, ratio: float, rows: Callable[[], str], check: tuple[str, str]
) -> Workload:
    """Rows against awk. The check is a loop in combi that shares the same tables, and one in gp."""
    awk = Peer("awk, only adding", ("awk", "{print $1+$2}"))
    return Workload(name, program, (awk,), ratio, rows=rows, check=(check[0], gp(check[1])))


SEMIPRIME = (3 * 10**27 + 11) * (7 * 10**27 + 19)

WORKLOADS = [
    Workload("range-w-small", "W(1e7) mod 1e9+7", plain_loop(10**7), 12),
    Workload("range-w-large", "W(3e8) mod 1e9+7", plain_loop(3 * 10**8), 60, megabytes=32),
    Workload("range-factorial-30", "5e8! mod 1e9+7", flint("factorial-mod", 5 * 10**8, P), 5),
    Workload(
        "range-factorial-61",
        "1e11! mod 2^61-1",
        flint("factorial-mod", 10**11, 2**61 - 1),
        8,
        megabytes=200,
    ),
    Workload("arithmetic-phi", "sum(phi(k) for k in 1..1e11)", arithmetic("phi", 10**11), 2),
    Workload("arithmetic-mu", "sum(mu(k) for k in 1..1e12)", arithmetic("mu", 10**12), 4),
    Workload("arithmetic-primes", "sum(primes(1e12))", arithmetic("primes", 10**12), 3),
    Workload(
        "arithmetic-factor",
        f"factor({SEMIPRIME})[0][0]",
        (gp(f"default(parisizemax, 2^28)\nfactor({SEMIPRIME})[1, 1]"),),
        0.6,
    ),
    shared_tables(
        "arithmetic-qbinom",
        "qbinom($1,$2,3) mod 1e9+7",
        0.5,
        lambda: binomial_rows(10**6, 10**6),
        (
            "sum(qbinom(900, k, 3) for k in 0..900) mod 1e9+7",
            f"q = Mod(3, {P}); lift(sum(k = 0, 900, prod(i = 1, k, (q^(901-i) - 1)/(q^i - 1))))",
        ),
    ),
    shared_tables(
        "arithmetic-dlog",
        "dlog($1, 5, 1e9+7)",
        0.3,
        lambda: residue_rows(10**6),
        (
            "sum(dlog(powmod(5, 7919k, 1e9+7), 5, 1e9+7) for k in 1..1e5)",
            "sum(k = 1, 10^5, 7919*k)",
        ),
    ),
    shared_tables(
        "arithmetic-stirling",
        "stirling1($1,$2) mod 4999",
        0.3,
        lambda: binomial_rows(200_000, 10**18),
        (
            "sum(stirling1(n, n // 2) for n in 1..400) mod 4999",
            "sum(n = 1, 400, abs(stirling(n, n \\ 2))) % 4999",
        ),
    ),
    Workload("start", "1+1", (gp("1+1"),), 3),
    Workload(
        "rows-prime",
        "binom($1,$2) mod 1e9+7",
        (Peer("gp with tables", ("binomials.gp",)),),
        10,
        rows=lambda: binomial_rows(100_000, 10**6),
    ),
    Workload(
        "rows-composite",
        "binom($1,$2) mod 720720",
        (Peer("awk, only adding", ("awk", "{print $1+$2}")),),
        0.1,
        rows=lambda: binomial_rows(200_000, 10**18),
        check=("binom($1,$2) mod 720720", Peer("Python", ("binomials.py",))),
    ),
    Workload(
        "game-grundy",
        'grundy(octal("0.6", 1e6))',
        (mex_loop("6", 100_000),),
        1,
        check=('grundy(octal("0.6", 1e5))', mex_loop("6", 100_000)),
    ),
    Workload(
        "game-period",
        'period(octal("0.354"))',
        (mex_loop("6", 100_000),),
        0.3,
        check=('grundy(octal("0.354", 5e4))', mex_loop("354", 50_000)),
    ),
    Workload("print-factorial", "1e7!", gmp("factorial", 10**7), 3, megabytes=600),
    Workload("print-central-binomial", "binom(1e8, 5e7)", gmp("binomial", 10**8, 5 * 10**7), 2.2),
    Workload("print-fibonacci", "fib(1e8)", gmp("fibonacci", 10**8), 2.5),
    Workload("print-huge-top", "binom(2^4000-1, 4000)", gmp("mersenne-binomial", 4000, 4000), 2),
    Workload("print-narrow-binomial", "binom(4e6, 250000)", gmp("binomial", 4000000, 250000), 20),
    Workload("count-bell", "bell(1e4)", flint("bell", 10000), 1),
    Workload("count-stirling2", "stirling2(1e4,5000)", flint("stirling2", 10000, 5000), 1),
    Workload("count-stirling1", "stirling1(1e4,5000)", flint("stirling1", 10000, 5000), 1),
    Workload("count-partitions", "partitions(1e9)", flint("partitions", 10**9), 1),
    Workload("count-bernoulli", "bernoulli(1e5)", flint("bernoulli", 10**5), 1),
    Workload(
        "series-partitions",
        f"[partitions(n) for n in 0..1e6] mod {Q}",
        flint("partitions-mod", 10**6, Q),
        6,
    ),
    Workload(
        "series-stirling1",
        f"stirling1(1e6, 5e5) mod {Q}",
        flint("stirling1-mod", 10**6, 5 * 10**5, Q),
        4,
    ),
    Workload(
        "matrix-power",
        f"{dense_matrix(1000)}; trace(A^8) mod {Q}",
        flint("trace-mod", 1000, Q),
        1.5,
    ),
    Workload("matrix-det", f"{dense_matrix(1500)}; det(A) mod {Q}", flint("det-mod", 1500, Q), 1),
    Workload(
        "series-revert",
        f"coeff(revert(x + sum((k^3 % 1000003)*x^k for k in 2..29999), x), x, 29999) mod {Q}",
        flint("revert-mod", 30000, Q),
        3,
    ),
    Workload(
        "graph-paths",
        "simplepaths(gridgraph(12, 12), 0, 143)",
        (Peer("C for grids alone", ("grid_paths.c", "12")),),
        0.3,
    ),
    Workload(
        "sums-involutions",
        "t(0) = 1; t(1) = 1; t(n) = t(n-1) + (n-1)t(n-2); t(1e9) mod 2^61-1",
        recurrence_loop("involutions", 10**9),
        25,
    ),
    Workload(
        "sums-apery-mod",
        f"n = 1e9; {APERY} mod 2^61-1",
        recurrence_loop("apery", 10**9),
        25,
    ),
    Workload(
        "sums-apery",
        f"n = 2e5; {APERY}",
        (gp("n=200000; t=1; s=1; for(k=0,n-1, t=t*((n-k)*(n+k+1))^2/(k+1)^4; s+=t); print(s)"),),
        25,
    ),
    Workload(
        "sums-trinomial",
        "coeff(1/sqrt(1-2x-3x^2), x, 1e9) mod 2^61-1",
        recurrence_loop("trinomial", 10**9),
        25,
    ),
    Workload(
        "language-loop",
        "sum(k^2 % 7 for k in 1..1e7)",
        (
            gp("sum(k = 1, 10^7, k^2 % 7)"),
            Peer("Python", ("python", "-c", "print(sum(k*k % 7 for k in range(1, 10**7 + 1)))")),
        ),
        5,
    ),
    Workload(
        "language-memo",
        "c(n,0) = 1; c(n,n) = 1; c(n,k) = c(n-1,k-1) + c(n-1,k); c(1000,500) mod 1e9+7",
        (Peer("Python with lru_cache", ("pascal.py",)),),
        4,
    ),
    Workload(
        "reals-leading",
        "count(log10(1.23) <= frac(j*log10(2)) < log10(1.24) for j in 1..1e7)",
        (Peer("Python with floats", ("leading.py",)),),
        1,
    ),
]
