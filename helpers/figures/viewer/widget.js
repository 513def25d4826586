// The viewer as a Jupyter widget.
import { Kernel, withImage } from "./kernel.js";
import { Viewer } from "./viewer.js";

const MILLISECONDS_TO_RETRY = 100;
const ASLEEP = ".pool-ring-asleep, .pool-ring-no-kernel, .jupyter-widgets-disconnected";
const KEYS_OF_A_CONTROL = /^(Arrow.*|Home|End|Page.*|Enter|Escape| )$/;

// Jupyter would use these keys to fold sections or edit the cell. Its other shortcuts still work.
function leaveKeysToControls(event, figure) {
  if (!figure?.contains(event.target)) return;
  const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
  const ours = event.target.isContentEditable || (plain && KEYS_OF_A_CONTROL.test(event.key));
  event.target.toggleAttribute("data-lm-suppress-shortcuts", ours);
}

function followPresetLink(event, viewer, figure) {
  const link = event.target.closest?.('a[href*="#set-"]');
  if (!link || link.closest(".jp-Notebook") !== figure?.closest(".jp-Notebook")) return;
  const preset = viewer.layout.presets.findIndex(({ anchor }) => anchor === link.hash);
  if (preset < 0 || figure.closest(ASLEEP)) return; // the course's extension wakes it first
  event.preventDefault();
  event.stopPropagation();
  viewer.press(preset);
  figure.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

function mount(model, el, signal) {
  el.innerHTML = model.get("markup");
  const opening = model.get("frame");
  const viewer = new Viewer(el.firstChild, opening, (made) => new Kernel(made, model, signal), signal);
  viewer.source.inTurn(withImage(opening), (frame) => viewer.resting && viewer.rest(frame));

  const figure = () => el.closest(".live-figure");
  const options = { capture: true, signal };
  addEventListener("keydown", (event) => leaveKeysToControls(event, figure()), options);
  addEventListener("click", (event) => followPresetLink(event, viewer, figure()), options);
  return viewer;
}

export default {
  render({ model, el }) {
    let mounted, viewer;
    const showNotice = () => viewer.say(model.get("notice"), { outdated: model.get("notice") });
    const focusable = () => [...el.querySelectorAll("input, select, button")];
    // A control has a new range, label or list of options.
    function remount() {
      const inHand = viewer && (el.querySelector(":active") || !viewer.resting);
      if (inHand) return mounted.signal.aborted || setTimeout(remount, MILLISECONDS_TO_RETRY);
      const focused = focusable().indexOf(document.activeElement);
      mounted?.abort();
      mounted = new AbortController();
      viewer = mount(model, el, mounted.signal);
      focusable()[focused]?.focus({ preventScroll: true });
      showNotice();
    }
    remount();
    model.on("change:markup", remount);
    model.on("change:notice", showNotice);
    return () => mounted.abort();
  },
};
