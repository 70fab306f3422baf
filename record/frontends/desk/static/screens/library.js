// The Library screen.
import { element } from "../dom.js";

export async function draw() {
  return element("h1", {}, "Library");
}
