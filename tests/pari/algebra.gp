\\ Polynomials, series and matrices.

rows(A) = vector(#A~, i, A[i, ]);
entry() = pick([signed(3), signed(1000), signed(10^20), signed(20) / between(1, 6)]);
random_polynomial(n) = Pol(concat([between(1, 9)], vector(n, i, entry())));
small_polynomial(n) = Pol(concat([between(1, 3)], vector(n, i, signed(9))));
\\ As its list of coefficients, or in several symbols as an identity.
polynomial(pattern, arguments, P) = same(Str("expand(coeffs(", pattern, ", x))"), arguments, Vecrev(P));
identical(pattern, arguments, F) = truth(Str("expand((", pattern, ") == (", F, "))"), arguments, 1);

polynomial_cases() =
{
  my(P = random_polynomial(upto(80)), Q = random_polynomial(1 + upto(60)), c = entry());
  my(a = small_polynomial(between(1, 4)), b = small_polynomial(between(1, 4)), p = nextprime(upto(10^22)));
  my(F = (a + y*b) * (x - y)^upto(3), G = (b - y^2) * (x - y), k = upto(5), f);
  polynomial("(%s)*(%s)", [P, Q], P * Q);
  polynomial("(%s)^%s", [Q, k], Q^k);
  polynomial("(%s) // (%s)", [P, Q], P \ Q);
  polynomial("(%s) %% (%s)", [P, Q], P % Q);
  polynomial("subst(%s, x, x + (%s))", [P, c], subst(P, x, x + c));
  polynomial("subst(%s, x, %s)", [Q, a], subst(Q, x, a));
  polynomial("integral(%s, x)", [P], intformal(P));
  polynomial("interpolate(%s, x)", [vector(#Q, i, [i^2, polcoef(Q, i - 1)])],
             polinterpolate(vector(#Q, i, i^2), Vecrev(Q)));
  f = gcd(a^2 * b, a * (b + 1));
  polynomial("gcd(%s, %s)", [a^2 * b, a * (b + 1)], f * sign(pollead(f)));
  number("expand(subst((%s)*(%s)^3, x, %s))", [P, Q, c], subst(P * Q^3, x, c));
  identical("(%s)/(%s) + 1/(%s)", [F, G, a], F / G + 1 / a);
  identical("deriv((%s)/(%s), y)", [F, G], deriv(F / G, y));
  f = factor(a^2 * b * (x^k - 2));
  same("expand([[coeffs(g), n] for [g, n] in factor(%s) if degree(g) > 0])", [a^2 * b * (x^k - 2)],
       apply(v -> [Vecrev(v[2]), v[3]], vecsort(vector(#f~, i, [poldegree(f[i, 1]), Vec(f[i, 1]), f[i, 2]]))));
  if(p > 3, same("expand(roots(%s, %s))", [a * b, p], vecsort(Vec(lift(polrootsmod(a * b, p))))));
  localprec(100);
  f = Vec(polrootsreal(a * b / gcd(a * b, deriv(a * b))));
  same("expand([round(10^30*r) for r in roots(%s)])", [a * b], apply(r -> round(10^30 * r), f));
}

matrix_cases() =
{
  my(n = 1 + upto(24), k = between(1, n), A = matrix(n, n, i, j, entry()), e = upto(12));
  my(L = matrix(n, k, i, j, signed(5)) * matrix(k, n + 2, i, j, signed(5)), b = vectorv(n, i, entry()));
  my(p = pick([2, 3, 998244353, nextprime(upto(10^25))]), m = modulus(), S = A[1..min(n, 9), 1..min(n, 9)]);
  my(Z = matrix(k, k, i, j, signed(1000)), h = upto(10^20));
  number("det(%s)", [rows(A)], matdet(A));
  number("trace(%s^%s)", [rows(A), e], trace(A^e));
  number("permanent(%s)", [rows(S)], matpermanent(S));
  number("pfaffian(%s)^2", [rows(S - S~)], matdet(S - S~));
  same("%s * %s", [rows(A), rows(L)], rows(A * L));
  same("%s^%s mod %s", [rows(Z), h, m], rows(lift(Mod(Z, m)^h) % m));
  polynomial("charpoly(%s, x)", [rows(A)], charpoly(A));
  same("coeffs(charpoly(%s, x)) mod %s", [rows(Z), m], Vecrev(charpoly(Z)) % m);
  same("solve(%s, %s)", [rows(A), b~], attempt(() -> matsolve(A, b)~));
  same("inverse(%s)", [rows(S)], if(matdet(S), rows(S^-1), UNDEFINED));
  same("[matrank(%s), matrank(%s, %s)]", [rows(L), rows(L), p], [matrank(L), matrank(Mod(L, p))]);
  same("nullspace(%s, %s)", [rows(L), p], rows(lift(matker(Mod(L, p)))~));
  identical("det(%s)", [rows(Z + x * matid(k) * y)], matdet(Z + x * matid(k) * y));
}

series_cases() =
{
  my(n = between(2, 40), P = x * small_polynomial(between(1, 5)) * x + between(1, 3) * x, m = modulus());
  my(S = P + O(x^n), k = between(2, 4), first = (s -> vector(n, i, polcoef(s, i - 1))));
  my(A = vector(n, i, signed(9)), d = between(2, 30), c = sqrtint(d) + 1, e = between(1, 3000));
  foreach([["revert(%s, x)", serreverse(S)], ["asin(%s)", asin(S)], ["atanh(%s)", atanh(S)],
           ["asinh(%s)", asinh(S)], ["lambertw(%s)", subst(serreverse(x * exp(x + O(x^n))), x, S)],
           ["integral(exp(%s), x)", intformal(exp(S))]], f,
    same(Str("series(", f[1], ", x, %s)"), [P, n], first(f[2])));
  same("series(prod(1/(1 - (%s)^k) for k in 1..), x, %s)", [P, n], first(prod(j = 1, n, 1/(1 - S^j))));
  same("dirichlet(zeta(s - %s)/zeta(s)^2, s, %s)", [k, n],
       dirdiv(vector(n, i, i^k), vector(n, i, numdiv(i))));
  same("convolve(%s, %s, \"dirichlet\") mod %s", [A, Vecrev(A), m], dirmul(A, Vecrev(A))[1..n] % m);
  same("(%s + sqrt(%s))^%s + (%s - sqrt(%s))^%s", [c, d, e, c, d, e], trace(Mod(c + x, x^2 - d)^e));
}

algebra() = polynomial_cases(); matrix_cases(); series_cases();
