# Power series and recurrences.
