"""YAML with positions, and the splicing editor. It knows nothing of the record."""
