"""binom(n, k) mod 720720 for each line "n k" of the input. This only checks answers."""

import sys

MODULUS = 720720
PRIME_POWERS = [(2, 16), (3, 9), (5, 5), (7, 7), (11, 11), (13, 13)]


def unit_products(prime: int, power: int) -> list[int]:
    """The products of the units up to each number below twice the power, which is their period."""
    products = [1]
    for i in range(1, 2 * power):
        products.append(products[-1] * (i if i % prime else 1) % power)
    return products


def binomial(n: int, k: int, prime: int, power: int, products: list[int]) -> int:
    rest, top, bottom = n - k, 1, 1
    while n and top:
        top = top * products[n % (2 * power)]
        bottom = bottom * products[k % (2 * power)] * products[rest % (2 * power)] % power
        n, k, rest = n // prime, k // prime, rest // prime
        top = top * prime ** (n - k - rest) % power
    return top * pow(bottom, -1, power)


def main() -> None:
    parts = [(prime, power, unit_products(prime, power)) for prime, power in PRIME_POWERS]
    basis = [MODULUS // power * pow(MODULUS // power, -1, power) for _, power in PRIME_POWERS]
    for line in sys.stdin:
        n, k = map(int, line.split())
        print(sum(binomial(n, k, *part) * unit for part, unit in zip(parts, basis)) % MODULUS)


if __name__ == "__main__":
    main()
