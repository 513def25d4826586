// Helps a reader get about: pictures enlarge, what scrolls takes the keyboard, and menus close.

for (const picture of document.querySelectorAll(".picture, .live-scroller")) {
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "enlarge",
    textContent: "Enlarge",
  });
  button.addEventListener("click", () => {
    const large = picture.classList.toggle("large");
    button.textContent = large ? "Fit to page" : "Enlarge";
    markScrollers();
  });
  picture.after(button);
}

function markScrollers() {
  for (const box of document.querySelectorAll(".picture, .live-scroller, .live-caption, .math, .output")) {
    const scrolls = box.scrollWidth > box.clientWidth && getComputedStyle(box).overflowX === "auto";
    if (scrolls) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

// An inline formula cannot break across lines, so one wider than its paragraph has to scroll.
async function fitFormulas(within) {
  await window.MathJax?.startup?.promise;
  for (const formula of within.querySelectorAll("p > span.math:not(.wide)")) {
    formula.classList.toggle("wide", formula.offsetWidth > formula.parentElement.clientWidth);
  }
  markScrollers();
}

addEventListener("resize", markScrollers);
addEventListener("load", () => fitFormulas(document));
addEventListener("toggle", ({ target }) => target.open && fitFormulas(target), { capture: true });

// On a phone the menus are dialogs, which would stay over the place that was chosen.
addEventListener("click", (event) => event.target.closest("a")?.closest("dialog")?.close());
