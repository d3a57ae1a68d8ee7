# Range products, factorials and binomials under a modulus.
