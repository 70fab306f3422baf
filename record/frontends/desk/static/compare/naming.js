// A work is named by its authors and year, over its title. With no authors, it is its title over its year.
import { prose } from "../prose.js";

export function nameOf(work) {
  return work.label || prose(work.title);
}

export function lineBeneathNameOf(work) {
  return work.label ? prose(work.title) : work.year;
}
