"""Many submissions, checked together and reported one by one."""
