"""The three-way merge of whole records. It reads snapshots, and writes nothing."""
