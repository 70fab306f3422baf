"""Files, git, the lock and the cache."""
