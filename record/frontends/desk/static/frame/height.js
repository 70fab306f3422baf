// Keeps --head-height true, since a banner or a wrapped menu makes the desk's head taller.
const head = document.querySelector(".desk-head");

new ResizeObserver(() => {
  const { height } = head.getBoundingClientRect();
  document.documentElement.style.setProperty("--head-height", `${height}px`);
}).observe(head);
