"""What validation reports. Rules never write."""
