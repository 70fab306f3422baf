"""The table and the prose that go into a thesis or an article."""
