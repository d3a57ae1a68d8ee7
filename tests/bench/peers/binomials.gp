\\ binom(n, k) mod 1e9+7 for each line "n k" of the input, with n <= 10^6, from tables.
{
  my(p = 10^9 + 7, top = 10^6, fact = vectorsmall(top + 1), inv = vectorsmall(top + 1));
  fact[1] = 1;
  for (i = 1, top, fact[i + 1] = fact[i] * i % p);
  inv[top + 1] = lift(1 / Mod(fact[top + 1], p));
  forstep (i = top, 1, -1, inv[i] = inv[i + 1] * i % p);
  foreach (readstr("/dev/stdin"), line,
    my([n, k] = eval(strsplit(line, " ")));
    print(fact[n + 1] * inv[k + 1] % p * inv[n - k + 1] % p));
}
quit
