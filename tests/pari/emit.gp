\\ Random arguments, and ways to write down a case. In a pattern, each %s takes the next argument.

pick(v) = v[1 + random(#v)];
between(a, b) = a + random(b - a + 1);
\\ From 0 to n, with every order of magnitude equally likely.
upto(n) = random(n \ 2^random(exponent(n) + 1) + 1);
signed(n) = pick([-1, 1]) * upto(n);
smooth() = prod(i = 1, random(6), nextprime(upto(3000))^between(1, 4));
\\ Beyond a word, but not hard to factor.
composite() = smooth() * nextprime(upto(10^13)) * nextprime(upto(10^30));

modulus() =
{
  pick([10^9 + 7, 998244353, 2^61 - 1, 2^64, 10^18, 720720, between(1, 50), nextprime(upto(3000)),
        prime(between(1, 10))^between(2, 30), smooth(), 1 + upto(2^64), nextprime(upto(10^40))]);
}

UNDEFINED = "undefined";
attempt(f) = iferr(f(), failure, UNDEFINED);
spell(pattern, arguments) = call(strprintf, [pattern, apply(x -> Str(x), arguments)]);

\\ A value of any kind, asked for as it is.
same(pattern, arguments, value) = print(spell(pattern, arguments), "\t", value);
truth(pattern, arguments, value) = same(pattern, arguments, if(value, "true", "false"));

\\ To d significant digits, with ties away from zero.
rounded(x, d) =
{
  my(size = abs(x), unit);
  if(x == 0, return(0));
  unit = 10^(logint(numerator(size), 10) - logint(denominator(size), 10));
  if(size < unit, unit /= 10);
  unit /= 10^(d - 1);
  sign(x) * floor(size / unit + 1/2) * unit;
}

\\ A rational, asked for in all three ways.
number(pattern, arguments, value) =
{
  my(text = spell(pattern, arguments), d = between(1, 40));
  print(text, "\t", value);
  for(i = 1, 3,
    my(m = modulus());
    print("(", text, ") mod ", m, "\t", if(gcd(denominator(value), m) == 1, value % m, UNDEFINED)));
  print("approx(", text, ", ", d, ") + 0\t", rounded(value, d));
}
