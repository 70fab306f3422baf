"""The queries, one to a module. `record.service.query` says how one is declared."""
