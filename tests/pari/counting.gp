\\ The coefficient of x^n in f(x), for a function on power series.
term(f, n) = polcoef(f('x + O('x^(n + 3))), n);
necklaces(n, k) = sumdiv(n, d, eulerphi(d) * k^(n / d)) / n;
eulerian(n, k) = sum(j = 0, k, (-1)^j * binomial(n + 1, j) * (k + 1 - j)^n);

hook_product(shape) =
{
  prod(i = 1, #shape, prod(j = 1, shape[i], shape[i] - j + #select(r -> r >= j, shape) - i + 1));
}

sequence_cases() =
{
  my(n = upto(1500), s = upto(150), i = signed(20000));
  number("catalan(%s)", [n], binomial(2*n, n) / (n + 1));
  number("motzkin(%s)", [n], sum(k = 0, n \ 2, binomial(n, 2*k) * binomial(2*k, k) / (k + 1)));
  number("schroeder(%s)", [n], sum(k = 0, n, binomial(n + k, 2*k) * binomial(2*k, k) / (k + 1)));
  number("derangements(%s)", [n], sum(k = 0, n, (-1)^k * n! / k!));
  number("involutions(%s)", [n], sum(k = 0, n \ 2, n! / (k! * 2^k * (n - 2*k)!)));
  number("fib(%s)", [i], fibonacci(i));
  number("lucas(%s)", [i], fibonacci(i - 1) + fibonacci(i + 1));
  number("bell(%s)", [s], s! * term(x -> exp(exp(x) - 1), s));
  number("fubini(%s)", [s], s! * term(x -> 1 / (2 - exp(x)), s));
  number("distinctparts(%s)", [n], term(x -> eta(x^2) / eta(x), n));
  number("bernoulli(%s)", [n], bernfrac(n));
  number("harmonic(%s)", [n], sum(k = 1, n, 1 / k));
  n = upto(10^5);
  number("partitions(%s)", [n], numbpart(n));
  same("pascal(%s)", [s], binomial(s));
}

triangle_cases() =
{
  my(n = 1 + upto(400), k = between(1, n + 1), j = upto(300), q = signed(9));
  number("stirling1(%s, %s)", [n, k], abs(stirling(n, k)));
  number("stirling1s(%s, %s)", [n, k], stirling(n, k));
  number("stirling2(%s, %s)", [n, k], stirling(n, k, 2));
  number("surjections(%s, %s)", [n, k], k! * stirling(n, k, 2));
  number("lah(%s, %s)", [n, k], binomial(n - 1, k - 1) * n! / k!);
  number("eulerian(%s, %s)", [n, k - 1], eulerian(n, k - 1));
  number("narayana(%s, %s)", [n, k], binomial(n, k) * binomial(n, k - 1) / n);
  number("ballot(%s, %s)", [n, k], binomial(n + k, k) * (n + 1 - k) / (n + 1));
  number("delannoy(%s, %s)", [n, j], sum(i = 0, n, binomial(n, i) * binomial(j, i) * 2^i));
  number("multichoose(%s, %s)", [n, j], binomial(n + j - 1, j));
  number("multinomial(%s, %s, %s)", [n, k, j], (n + k + j)! / (n! * k! * j!));
  number("partitions(%s, %s)", [n, k], term(x -> x^k / prod(i = 1, k, 1 - x^i), n));
  n %= 40;
  k %= n + 1;
  number("qbinom(%s, %s, %s)", [n, k, q],
         subst(prod(i = 1, k, (1 - 'x^(n - k + i)) / (1 - 'x^i)), 'x, q));
}

symmetry_cases() =
{
  my(n = 1 + upto(500), k = 1 + upto(1000), top = upto(10^20), e = 1 + upto(60));
  my(shape = vecsort(vector(1 + upto(12), i, 1 + upto(30)), , 4));
  my(reflections = if(n % 2, k^((n + 1) / 2), (k + 1) * k^(n / 2) / 2));
  number("necklaces(%s, %s)", [n, k], necklaces(n, k));
  number("bracelets(%s, %s)", [n, k], (necklaces(n, k) + reflections) / 2);
  number("lyndon(%s, %s)", [n, k], sumdiv(n, d, moebius(d) * k^(n / d)) / n);
  number("powersum(%s, %s)", [top, e], subst(sumformal('x^e), 'x, top));
  number("tableaux(%s)", [shape], vecsum(shape)! / hook_product(shape));
}

counting() = sequence_cases(); triangle_cases(); symmetry_cases();
