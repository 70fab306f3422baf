// Moving between the grid's cells with the arrow keys.

// By key, how many lines down and how many columns to the right.
const STEPS = new Map([
  ["ArrowUp", [-1, 0]],
  ["ArrowDown", [1, 0]],
  ["ArrowLeft", [0, -1]],
  ["ArrowRight", [0, 1]],
]);

export function enterGrid() {
  document.querySelector(".grid .cell")?.focus();
}

export function followArrows(event) {
  const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
  if (!STEPS.has(event.key) || hasModifier || !event.target.matches(".cell")) return;
  event.preventDefault();
  const [down, right] = STEPS.get(event.key);
  const rows = [...event.currentTarget.querySelectorAll("tr:has(.cell)")];
  const lines = rows.map((row) => [...row.querySelectorAll(".cell")]);
  const line = lines.findIndex((cells) => cells.includes(event.target));
  const column = lines[line].indexOf(event.target);
  lines[line + down]?.[column + right]?.focus();
}
