"""Each change to a record: a typed request in, a typed result out, in one transaction."""
