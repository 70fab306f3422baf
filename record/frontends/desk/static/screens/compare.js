// The Compare screen: the grid of an idea's parts against works, or one cell of it beside its paper.
import * as cell from "../compare/cell.js";
import * as grid from "../compare/grid.js";

function viewOf(place) {
  return place.work && place.part ? cell : grid;
}

export function draw(place) {
  if (viewOf(place) === cell) grid.rememberCell(place);
  return viewOf(place).draw(place);
}

export function shown(place) {
  return viewOf(place).shown(place);
}

export function refresh(place) {
  return viewOf(place).refresh(place);
}
