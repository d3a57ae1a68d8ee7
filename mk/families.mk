# Families of objects, lists and plots.
