\\ Arithmetic sums, and the functions that came with them.

factor_count_cases() =
{
  my(n = pick([1 + upto(10^4), 1 + upto(2^65), composite()]), f = factor(n), a = signed(10^30));
  my(b = 2 + upto(10^9), e = 1 + upto(40), base, greatest, x = upto(10^5), m = 1 + upto(10^12));
  same("[omega(%s), bigomega(%s)]", [n, n], [omega(f), bigomega(f)]);
  same("liouville(%s)", [n], (-1)^bigomega(f));
  number("radical(%s)", [n], vecprod(f[, 1]~));
  same("carmichael(%s)", [n], lcm(concat(1, znstar(n).cyc)));
  n = signed(10^20);
  same("kronecker(%s, %s)", [a, n], kronecker(a, n));
  n = b^e + pick([0, 0, 1]);
  greatest = ispower(n, , &base);
  same("ispower(%s)", [n], if(greatest, [base, greatest], [n, 1]));
  same("mertens(%s)", [x], sum(k = 1, x, moebius(k)));
  n = lcm(concat(1, [p^2 - 1 | p <- factor(m)[, 1]~])) * m;
  foreach(factor(n)[, 1]~, q, while(n % q == 0 && Mod([1, 1; 1, 0], m)^(n / q) == 1, n /= q));
  same("pisano(%s)", [m], n);
  n = nextprime(random(10^18)) * nextprime(random(10^20));
  same("factor(%s)", [n], pairs(n));
  my(p = nextprime(2^20 + upto(2^62)), g = znprimroot(p));
  x = random(p - 1);
  same("dlog(%s, %s, %s)", [lift(g^x), lift(g), p], x);
}

equation_cases() =
{
  my(m = pick([1 + upto(5000), 2^upto(12), 3^upto(7)]), k = upto(24), a = random(m)^pick([1, k]));
  same("rootsmod(%s, %s, %s)", [a, k, m], [x | x <- [0..m - 1], Mod(x, m)^k == a]);
  my(p = nextprime(upto(10^30)), z, root);
  k = 1 + upto(60);
  a = Mod(1 + random(p - 1), p)^k;
  root = sqrtn(a, k, &z);
  same("rootsmod(%s, %s, %s)", [lift(a), k, p], Set(lift(powers(z, k - 1, root))));
  my(n = smooth() * (upto(10^6)^2 + (1 + upto(10^6))^2));
  same("twosquares(%s)", [n], Set([vecsort(abs(v)) | v <- qfbsolve(Qfb(1, 0, 1), n, 3)]));
  my(d = 1 + upto(10^6), unit);
  if(!issquare(d), unit = quadunit(4*d); unit = unit^if(norm(unit) < 0, 2, 1));
  same("pell(%s)", [d], if(issquare(d), UNDEFINED, [real(unit), imag(unit)]));
}

fraction_cases() =
{
  my(x = signed(10^60) / (1 + upto(10^60)), terms = contfrac(x), n = upto(100), q = 1 + upto(300));
  my(ends = contfracpnqn(terms, #terms), d = 1 + upto(1000), m = signed(6));
  same("contfrac(%s)", [x], terms);
  same("convergents(%s)", [terms], vector(#terms, i, ends[1, i] / ends[2, i]));
  localprec(1000);
  same("contfrac(pi * sqrt(%s), %s)", [d, n], contfrac(Pi * sqrt(d))[1..n]);
  x = log(d + 1);
  same("bestapprox(log(%s), %s)", [d + 1, q],
       vecsort(vector(q, b, round(x * b) / b), y -> abs(x - y))[1]);
  n = upto(300);
  number("harmonic(%s, %s)", [n, m], sum(k = 1, n, 1 / k^m));
  number("zigzag(%s)", [n],
         abs(if(n % 2, 2^(n + 1) * (2^(n + 1) - 1) * bernfrac(n + 1) / (n + 1), eulerfrac(n))));
}

arithmetic_sum_cases() =
{
  my(n = between(20000, 60000), a = pick([1, 1 + upto(1000)]), j = upto(3), m = between(1, 12));
  my(r = random(m), u = signed(10^20), v = signed(10^20), w = 1 + upto(10^20));
  number("sum(k^%s * phi(k) for k in %s..%s)", [j, a, n], sum(k = a, n, k^j * eulerphi(k)));
  number("sum(sigma(k, %s) - mu(k)^2 for k in %s..%s)", [j, a, n],
         sum(k = a, n, sigma(k, j) - moebius(k)^2));
  number("sum(numdiv(k^2) * liouville(k) + omega(k) for k in %s..%s)", [a, n],
         sum(k = a, n, numdiv(k^2) * (-1)^bigomega(k) + omega(k)));
  number("sum(mu(k) * (%s // k)^%s for k in %s..%s)", [n, j, a, n],
         sum(k = a, n, moebius(k) * (n \ k)^j));
  number("sum(p^%s for p in primes(%s) if p %% %s == %s)", [j, 10*n, m, r],
         vecsum([p^j | p <- primes([1, 10*n]), p % m == r]));
  number("sum(k * ((%s*k + %s) // %s)^%s for k in %s..%s)", [u, v, w, j, a, n],
         sum(k = a, n, k * ((u*k + v) \ w)^j));
}

arithmetic() =
{
  factor_count_cases();
  equation_cases();
  fraction_cases();
  arithmetic_sum_cases();
}
