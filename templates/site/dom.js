// Text is only ever set as text, never as markup.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

for (const block of all("[data-copy]")) {
  const button = make("button", { type: "button" }, "Copy");
  button.onclick = async () => {
    getSelection().selectAllChildren(block);
    const copied = await navigator.clipboard?.writeText(block.textContent).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected: copy it with the keyboard";
  };
  block.before(make("p", { className: "tools" }, button));
}

// An anchor that lies in a later part of a long page.
function followMoved() {
  const link = document.querySelector("[data-moved] a:target");
  if (link) location.replace(link.href);
}
addEventListener("load", followMoved);
addEventListener("hashchange", followMoved);

// A former id leads to the same place on the new page.
for (const link of all("[data-renamed]")) location.replace(link.href + location.hash.replace(link.dataset.renamed, link.textContent));
