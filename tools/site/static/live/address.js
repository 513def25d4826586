// Keeps each figure's state in the address, such as ?figure-2=14.3#figure-2, for Back and for links.
const MILLISECONDS_TO_REST = 200; // browsers refuse a new address at every frame of a drag

let write = null;
let timer;

function flush() {
  write?.();
  write = null;
}
addEventListener("click", flush, { capture: true }); // it may be a click that leaves the page
addEventListener("popstate", () => (write = null)); // it was meant for the address just left

// A position between two steps has a fraction, and the point is taken.
const written = (position) => String(position).replace(".", "_");
const read = (text) => Number(text.replace("_", "."));

export function stateInAddress(figure, controls) {
  const state = new URLSearchParams(location.search).get(figure)?.split(".").map(read);
  return state?.length === controls && state.every(Number.isFinite) ? state : null;
}

// With no state, the figure is as it opens.
export function putInAddress(figure, state) {
  if (write?.figure !== figure) flush();
  write = () => {
    const address = new URL(location);
    if (state) address.searchParams.set(figure, state.map(written).join("."));
    else address.searchParams.delete(figure);
    address.hash = figure;
    history.replaceState(history.state, "", address);
  };
  write.figure = figure;
  clearTimeout(timer);
  timer = setTimeout(flush, MILLISECONDS_TO_REST);
}
