// Starts the desk's page.
import { loadDrafts } from "./drafts.js";
import { drawFrame, markScreenInMenu } from "./frame.js";
import "./frame/height.js";
import "./library/dropping.js";
import { warn } from "./messages.js";
import { arrive, followRecord } from "./router.js";
import { Refusal, call, desk, followChanges } from "./server.js";

// A refusal that no form has shown is still told to the person.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  warn(event.reason.message);
});
addEventListener("hashchange", () => {
  markScreenInMenu();
  arrive();
});
desk.addEventListener("changed", async () => {
  await drawFrame();
  followRecord();
});

await call("frame/look-again");
await loadDrafts();
await drawFrame();
followChanges();
await arrive();
// It waits for the first screen, which it would delay. Whatever is wrong, that screen has said.
call("frame/warm-up").catch(() => null);
