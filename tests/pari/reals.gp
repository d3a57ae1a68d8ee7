\\ Real functions, to a precision well beyond the digits that are compared.

\\ An irrational number. gp's own digits are trusted, which they could not be at a tie.
real_case(pattern, arguments, f) =
{
  my(d = pick([between(1, 40), between(1, 300)]), value, power);
  localprec(d + 200);
  value = f();
  power = floor(log(abs(value)) / log(10));
  value = rounded(bestappr(value / 10.^power, 10^(d + 40)), d);
  print("approx((", spell(pattern, arguments), ") / 10^(", power, "), ", d, ") + 0\t", value);
}

\\ Never an integer, and never a perfect power.
fraction(n) = signed(n) + between(1, 1008) / 1009;

elementary_cases() =
{
  my(x = fraction(10^12), y = abs(fraction(10^30)), z = fraction(50), k = between(2, 70));
  real_case("exp(%s)", [x], () -> exp(x));
  real_case("sin(%s)", [x], () -> sin(x));
  real_case("cos(%s)", [y], () -> cos(y));
  real_case("tan(%s)", [x], () -> tan(x));
  real_case("atan(%s)", [z], () -> atan(z));
  real_case("sinh(%s) + tanh(%s)", [z, 1 / y], () -> sinh(z) + tanh(1 / y));
  real_case("log(%s)", [y], () -> log(y));
  real_case("log(%s, %s)", [y, k], () -> log(y) / log(k));
  real_case("root(%s, %s)", [y, k], () -> sqrtn(y, k));
  real_case("(%s)^(%s)", [y, x], () -> (1. * y)^(1. * x));
  real_case("exp(1/(%s)) - 1 - pi/(%s)", [y, y], () -> exp(1 / y) - 1 - Pi / y);
  localprec(100);
  same("floor((%s) * sqrt(%s))", [x, y], floor(x * sqrt(y)));
}

special_cases() =
{
  my(x = fraction(10^9), y = abs(fraction(10^30)), s = fraction(60), n = 30 + upto(10^14));
  my(k = upto(n), j = between(2, 90));
  real_case("gamma(%s)", [x], () -> gamma(1. * x));
  real_case("gamma((%s) * e)", [s], () -> gamma(s * exp(1)));
  real_case("lngamma(%s)", [y], () -> lngamma(1. * y));
  real_case("zeta(%s)", [s], () -> zeta(1. * s));
  real_case("zeta(%s) - 1", [j], () -> zeta(j) - 1);
  real_case("harmonic(%s)", [n], () -> psi(n + 1.) + Euler);
  real_case("binom(%s, %s) * pi", [n, k], () -> gamma(n + 1.) / gamma(k + 1.) / gamma(n - k + 1.) * Pi);
  real_case("rising(%s, %s) * e", [x, k], () -> gamma(1. * x + k) / gamma(1. * x) * exp(1));
}

reals() = elementary_cases(); special_cases();
