const preview = make("div", { className: "preview", id: "preview", role: "tooltip", hidden: true });
let previewed = null;

async function showPreview(link) {
  const id = decodeURIComponent(link.hash.slice(1)) || link.pathname.split("/").pop().replace(".html", "");
  const { shards } = await load("index");
  const passage = (await load(crc32(id.split(".")[0]) % shards)).find(([name]) => name === id);
  if (!passage || previewed !== link) return;
  const [, kind, title, body] = passage;
  preview.replaceChildren(
    make("p", { className: "meta" }, `${id} · ${kind}${document.querySelector("[data-day]") ? " · as it is today" : ""}`),
    make("p", {}, make("strong", {}, title)),
    make("p", {}, body.length > 320 ? `${body.slice(0, 320)}…` : body),
  );
  preview.hidden = false;
  link.setAttribute("aria-describedby", "preview");
  const box = link.getBoundingClientRect();
  preview.style.left = `${scrollX + Math.max(4, Math.min(box.left, innerWidth - preview.offsetWidth - 20))}px`;
  preview.style.top = `${scrollY + (box.bottom + preview.offsetHeight > innerHeight ? box.top - preview.offsetHeight : box.bottom)}px`;
}

function watch(event) {
  const link = event.key ? null : event.target.closest("a.ref");
  if (link === previewed || preview.contains(event.target) || (event.key && event.key !== "Escape")) return;
  previewed?.removeAttribute("aria-describedby");
  previewed = link;
  preview.hidden = true;
  if (link) setTimeout(() => previewed === link && showPreview(link).catch(() => {}), 200);
}
document.querySelector("main").append(preview);
for (const type of ["mouseover", "focusin", "keydown"]) document.addEventListener(type, watch);
