"""Shapes on a page, in points from its lower left corner."""

import math
from itertools import pairwise
from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2


class Quadrilateral:
    """What a highlight marks of one line. On a skewed scan it is not level."""

    def __init__(self, corners: list[Point]) -> None:
        middle_x = sum(x for x, _ in corners) / len(corners)
        middle_y = sum(y for _, y in corners) / len(corners)

        def bearing(corner: Point) -> float:
            return math.atan2(corner[1] - middle_y, corner[0] - middle_x)

        # PDF readers disagree on the order of the corners, so they are put anticlockwise.
        ring = sorted(corners, key=bearing)
        self._edges = list(pairwise([*ring, ring[0]]))

    def holds(self, point: Point) -> bool:
        """A point is inside if it is on the left of every edge."""
        x, y = point
        for (start_x, start_y), (end_x, end_y) in self._edges:
            if (end_x - start_x) * (y - start_y) <= (end_y - start_y) * (x - start_x):
                return False
        return True
