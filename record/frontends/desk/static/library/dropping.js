// Files and folders that are dropped anywhere on the page.
import { warn } from "../messages.js";
import { go, here } from "../router.js";
import { takeFiles } from "./uploading.js";

function holdsFiles(event) {
  return event.dataTransfer.types.includes("Files");
}

// A folder stands for all the files in it, but for hidden ones.
async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const files = [];
  // A reader gives its entries in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    for (const child of batch) files.push(...(await filesIn(child)));
  }
}

async function droppedFiles(transfer) {
  // The items can be read only during the event, so all are taken before anything is awaited.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const lists = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : [item.getAsFile()];
  });
  return (await Promise.all(lists)).flat();
}

document.addEventListener("dragover", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("is-dropping");
});
document.addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) document.body.classList.remove("is-dropping");
});
document.addEventListener("drop", async (event) => {
  document.body.classList.remove("is-dropping");
  if (!holdsFiles(event)) return;
  // The browser would otherwise leave the desk, to show the file.
  event.preventDefault();
  const isWelcoming = document.getElementById("menu").hidden;
  if (isWelcoming) return warn("Fill in this page first, and then drop the files again.");
  const work = event.target.closest("[data-paper-of]")?.dataset.paperOf;
  const files = await droppedFiles(event.dataTransfer);
  if (here().screen !== "library") go("library");
  await takeFiles(files, work);
});
