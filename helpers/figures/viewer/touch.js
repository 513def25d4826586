// A native slider jumps to a finger that only meant to scroll. On a touch screen the slider itself
// takes no pointer (see live.css), and its track moves it on a tap or a sideways drag.
const PIXELS_TO_DRAG = 6;
const THUMB = 16;

export function followSidewaysDrags(track) {
  const slider = track.querySelector("input");
  let start = null;
  let dragging = false;

  function moveTo({ clientX }) {
    const { left, width } = slider.getBoundingClientRect();
    slider.value = (slider.max * (clientX - left - THUMB / 2)) / (width - THUMB);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  }

  track.addEventListener("pointerdown", (event) => {
    [start, dragging] = [event.target === track && !slider.disabled ? event : null, false];
    if (start) track.setPointerCapture(event.pointerId);
  });
  track.addEventListener("pointermove", (event) => {
    if (!start) return;
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY].map(Math.abs);
    dragging ||= across > PIXELS_TO_DRAG && across > down;
    if (dragging) moveTo(event);
  });
  // A scroll ends in pointercancel instead.
  track.addEventListener("pointerup", (event) => {
    if (!start) return;
    moveTo(event);
    slider.dispatchEvent(new Event("change"));
  });
  track.addEventListener("lostpointercapture", () => (start = null));
}
