"""What a repository needs around a check: finding its bibliographies, and mending them."""
