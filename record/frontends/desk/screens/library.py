"""The calls of the Library screen."""

from record.frontends.desk.screen import Screen

SCREEN = Screen(title="Library", position=10)
