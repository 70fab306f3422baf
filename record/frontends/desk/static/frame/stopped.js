// What the page says while the desk is stopped.
import { element, fill } from "../dom.js";
import { handOver } from "../drafts.js";
import { desk } from "../server.js";

const ADDRESS_OF_A_DESK = /^http:\/\/(127\.0\.0\.1|localhost):\d+\/[\w-]+\//;

const address = element("input", { type: "url", id: "new-address", size: 34, required: true });
const problem = element("span", { class: "field-error" });
const banner = element("div", { role: "alert" });
document.getElementById("banners").append(banner);

// A desk on another port cannot see this port's storage, so the words travel with the page.
function carryOn(event) {
  event.preventDefault();
  const [start] = ADDRESS_OF_A_DESK.exec(address.value.trim()) ?? [];
  if (!start) return fill(problem, "That is not the address of a desk.");
  location.assign(start + handOver());
}

desk.addEventListener("stopped", () => {
  const explanation =
    "The desk has stopped. What you typed is kept. Start the desk again, and paste ";
  const label = element("label", { for: address.id }, "its new address");
  const submit = element("button", {}, "Carry on");
  const content = [explanation, label, " here: ", address, " ", submit, " ", problem];
  fill(banner, element("form", { class: "banner", onsubmit: carryOn }, content));
});
desk.addEventListener("resumed", () => fill(banner));
