// The Read screen: the list of works to choose from, or one work's paper beside its notes.
import * as choosing from "../read/choosing.js";
import * as reading from "../read/reading.js";
import { redraw } from "../router.js";

export function draw(place) {
  return place.work ? reading.draw(place) : choosing.draw(place);
}

export function shown(place) {
  if (place.work) reading.shown(place);
}

export function refresh(place) {
  return place.work ? reading.refresh() : redraw();
}
