// The site's scripts are joined into one, in the order that record/site/build.py lists them.
// This file has what they all build elements with, and a few small things that any page may need.
/* exported make, all */

/** A new element. Strings among its children become text, and never markup. */
function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** The elements that match a selector, as an array. */
function all(selector, within = document) {
  return Array.from(within.querySelectorAll(selector));
}

function addCopyButton(block) {
  const button = make("button", { type: "button" }, "Copy");
  button.onclick = async () => {
    getSelection().selectAllChildren(block);
    try {
      await navigator.clipboard.writeText(block.textContent);
      button.textContent = "Copied";
    } catch {
      // A browser may refuse the clipboard, and has none for a page that is served by plain HTTP.
      button.textContent = "Selected: copy it with the keyboard";
    }
  };
  block.before(make("p", { className: "tools" }, button));
}

/** If the address names an anchor that lies in a later part of a long page, goes there. */
function followMoved() {
  const link = document.querySelector("[data-moved] a:target");
  if (link) {
    location.replace(link.href);
  }
}

/** Goes from the page of a former id to the same place on the entry's present page. */
function followRenamed(link) {
  const anchor = location.hash.replace(link.dataset.renamed, link.textContent);
  location.replace(link.href + anchor);
}

all("[data-copy]").forEach(addCopyButton);
all("[data-renamed]").forEach(followRenamed);
addEventListener("load", followMoved);
addEventListener("hashchange", followMoved);
