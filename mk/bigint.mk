# The NTT, and huge integers on top of it.
