falling(x, k) = prod(i = 0, k - 1, x - i);

\\ Some versions of gp leave a power that vanishes unreduced, as m itself.
power(a, e, m) = lift(Mod(a, m)^e) % m;

nim_wins(n, k) =
{
  my(size = 2^n, balance = (-1)^ceil(k / 2) * binomial(size / 2 - 1, k \ 2));
  k! * (size - 1) / size * (binomial(size - 1, k) - balance);
}

factorial_cases() =
{
  my(n = upto(3000), k = upto(3000), j = upto(60), w = 1 + upto(60));
  my(x = pick([signed(10^25), signed(1000) / (1 + upto(50))]));
  number("%s!", [n], n!);
  number("%s!!", [n], prod(i = 0, (n - 1) \ 2, n - 2*i));
  number("choose(%s, %s)", [n, k], binomial(n, k));
  number("perm(%s, %s)", [n, k], falling(n, k));
  number("binom(%s, %s)", [x, j], binomial(x, j));
  number("falling(%s, %s)", [x, j], falling(x, j));
  number("rising(%s, %s)", [x, j], falling(x + j - 1, j));
  number("W(%s, %s)", [w, j], nim_wins(w, j));
  number("%s! / (%s! + %s^%s) - 1/%s", [n, k, w, j, w], n! / (k! + w^j) - 1/w);
  my(p = prime(1 + upto(30)));
  same("valuation(%s! / %s!, %s)", [n, k, p], valuation(n! / k!, p));
  same("trailingzeros(%s!)", [n], valuation(n!, 10));
  same("ndigits(%s!)", [n], #digits(n!));
}

arithmetic_cases() =
{
  my(a = signed(2^130), b = signed(2^130), e = upto(10^30), m = modulus(), n = modulus());
  my(fraction = a / (1 + abs(b)), base = between(2, 5));
  same("[gcd(%s, %s), lcm(%s, %s)]", [a, b, a, b], [gcd(a, b), abs(lcm(a, b))]);
  same("egcd(%s, %s)[0]", [a, b], gcd(a, b));
  same("(%s) xor (%s)", [a, b], bitxor(a, b));
  same("[(%s) // %s, (%s) %% %s]", [a, m, a, m], [a \ m, a % m]);
  same("[floor(%s), ceil(%s)]", [fraction, fraction], [floor(fraction), ceil(fraction)]);
  same("powmod(%s, %s, %s)", [a, e, m], power(a, e, m));
  same("(%s)^%s mod %s", [a, e, m], power(a, e, m));
  same("invmod(%s, %s)", [a, m], attempt(() -> lift(1 / Mod(a, m))));
  same("crt([%s, %s], [%s, %s])", [a, b, m, n], attempt(() -> lift(chinese(Mod(a, m), Mod(b, n)))));
  same("tower(%s, 4) mod %s", [base, m], power(base, base^base^base, m));
}

core_cases() = factorial_cases(); arithmetic_cases();
