"""The rules that look across files. Checks never write."""
