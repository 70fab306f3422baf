"""PDFs as works: what a first page says of its paper, and which work that paper is."""
