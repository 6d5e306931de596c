"""R's .rds and .RData files. They are only parsed: nothing in them is run."""
