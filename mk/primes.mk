# Primes, factoring and number theory.
