pairs(n) = my(f = factor(n)); vector(#f~, i, f[i,]);

prime_cases() =
{
  my(n = pick([signed(100), upto(2^66), upto(10^60), nextprime(upto(2^66))]), x = upto(10^8));
  truth("isprime(%s)", [n], ispseudoprime(n));
  same("nextprime(%s)", [n], nextprime(n + 1));
  same("prevprime(%s)", [n], if(n > 2, precprime(n - 1), UNDEFINED));
  my(high = n + upto(3000), window = List());
  forprime(p = max(n, 2), high, listput(window, p));
  same("primes(%s, %s)", [n, high], Vec(window));
  same("count(primes(%s, %s))", [n, high], #window);
  if(#window, same("primes(%s, %s)[-1]", [n, high], window[#window]));
  same("primepi(%s)", [x], primepi(x));
  n = 1 + upto(10^7);
  same("prime(%s)", [n], prime(n));
  x = upto(5000);
  number("primorial(%s)", [x], vecprod(primes([1, x])));
}

\\ The text is how combi is given the positive integer n.
divisor_cases(text, n) =
{
  my(f = factor(n), k = upto(6));
  same("factor(%s)", [text], pairs(n));
  if(numdiv(f) < 3000, same("divisors(%s)", [text], divisors(f)));
  number("numdiv(%s)", [text], numdiv(f));
  number("sigma(%s, %s)", [text, k], sigma(f, k));
  number("phi(%s)", [text], eulerphi(f));
  same("mu(%s)", [text], moebius(f));
  truth("issquarefree(%s)", [text], issquarefree(f));
  truth("issquare(%s)", [text], issquare(n));
  truth("issquare((%s) * %s)", [text, core(f)], 1);
}

product_cases() =
{
  my(n = upto(600), k = upto(n + 1), e = upto(40), a = 1 + upto(10^6), large = upto(10^12) + 9);
  divisor_cases(spell("%s! * %s^%s", [n, a, e]), n! * a^e);
  divisor_cases(spell("binom(%s, %s)^2 * %s!", [n + k, k, e]), binomial(n + k, k)^2 * e!);
  divisor_cases(spell("binom(%s, %s)", [large, e % 9]), binomial(large, e % 9));
  divisor_cases(spell("catalan(%s)", [n]), binomial(2*n, n) / (n + 1));
  divisor_cases(spell("%s! + %s!", [n, n + 2]), n! + (n + 2)!);
  same("factor(-%s!! / %s!)", [n, k], pairs(-prod(i = 0, (n - 1) \ 2, n - 2*i) / k!));
  same("factor(falling(%s, %s))", [-a, e], pairs(prod(i = 0, e - 1, -a - i)));
  same("numdiv(%s! / %s)", [n, a], if(n! % a, UNDEFINED, numdiv(n! / a)));
}

least_generator(m) =
{
  if(#znstar(m).cyc > 1, return(UNDEFINED));
  for(g = 0, m, if(gcd(g, m) == 1 && znorder(Mod(g, m)) == eulerphi(m), return(g)));
}

congruence_cases() =
{
  my(p = nextprime(2 + upto(10^12)), m = pick([p, 2 * p^2, smooth() + 1, 2 + upto(10^12)]));
  my(a = signed(10^20), g = random(m), is_unit = gcd(g, m) == 1, root);
  same("order(%s, %s)", [g, m], if(is_unit, znorder(Mod(g, m)), UNDEFINED));
  same("primroot(%s)", [m], least_generator(m));
  if(is_unit && m < 10^14,
    same("dlog(%s, %s, %s)", [lift(Mod(g, m)^a), g, m], a % znorder(Mod(g, m))));
  p = nextprime(upto(10^40));
  root = if(issquare(Mod(a, p)), abs(centerlift(sqrt(Mod(a, p)))), UNDEFINED);
  same("sqrtmod(%s, %s)", [a, p], root);
  m = 2 * upto(10^30) + 1;
  same("jacobi(%s, %s)", [a, m], kronecker(a, m));
}

digit_cases() =
{
  my(n = 1 + upto(pick([2^66, 10^400])), b = 2 + upto(pick([40, 2^70])), k = 1 + upto(70));
  my(x = signed(2^130), y = signed(2^130), list = vector(upto(90), i, signed(pick([9, 2^70]))));
  if(random(2), n = b^k - random(2));
  same("isqrt(%s)", [n], sqrtint(n));
  same("iroot(%s, %s)", [n, k], sqrtnint(n, k));
  same("ilog(%s, %s)", [n, b], logint(n, b));
  same("popcount(%s)", [n], hammingweight(n));
  same("[bitand(%s, %s), bitor(%s, %s)]", [x, y, x, y], [bitand(x, y), bitor(x, y)]);
  same("digits(%s, %s)", [n, b], digits(n, b));
  same("digitsum(%s, %s)", [n, b], vecsum(digits(n, b)));
  same("hex(%s)", [n], strprintf("0x%x", n));
  same("bin(%s)", [n], Str("0b", fromdigits(binary(n))));
  same("base(%s, 7)", [-n], -fromdigits(digits(n, 7)));
  number("fromdigits(%s, %s)", [list, b], subst(Pol(list), 'x, b));
}

number_theory() =
{
  prime_cases();
  foreach([1 + upto(10^4), 1 + upto(2^65), composite()], n, divisor_cases(n, n));
  product_cases();
  congruence_cases();
  digit_cases();
}
