// Starts the page's live figures, and lets the text's links apply their presets.
import { unfold } from "./folds.js";
import { stateInAddress } from "./live/address.js";
import { Files } from "./live/files.js";
import { Viewer } from "./viewer/viewer.js";

function start(figure) {
  const about = JSON.parse(figure.dataset.files);
  const viewer = new Viewer(figure.querySelector(".live"), about.opening, (made) => new Files(made, figure.id, about));
  function followAddress() {
    const linked = stateInAddress(figure.id, about.stops.length);
    if (!linked && viewer.shown === about.opening) return;
    viewer.say("");
    viewer.replaceAim(() => viewer.source.nearest(linked ?? about.opening.state));
  }
  followAddress();
  addEventListener("popstate", followAddress);
  return viewer;
}

const viewers = [...document.querySelectorAll(".live-figure")].map(start);

function applyPreset(hash) {
  for (const viewer of viewers) {
    const preset = viewer.layout.presets.findIndex(({ anchor }) => anchor === hash);
    if (preset < 0) continue;
    unfold(viewer.root);
    viewer.press(preset);
    viewer.root.parentElement.scrollIntoView({ block: "nearest" });
    return true;
  }
  return false;
}

applyPreset(location.hash);
for (const link of document.querySelectorAll('a[href^="#set-"]')) {
  link.addEventListener("click", (event) => applyPreset(link.hash) && event.preventDefault());
}
