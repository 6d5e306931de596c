"""The default method: a linear estimate, a learnt correction and an error bar."""
