// The frames that the page holds, and which of them answers an aim.
const MOST_FRAMES = 600;
const MOST_BYTES = 30e6;
const TAKEN = "live-figure-takes-frames";

export const least = (items, cost) => {
  let [best, lowest] = [undefined, Infinity];
  for (const item of items) {
    const paid = cost(item);
    if (paid < lowest) [best, lowest] = [item, paid];
  }
  return best;
};

export const agrees = (frame, { state, free }) =>
  frame.state.every((at, i) => at === state[i] || free.includes(i));

// How far apart two states are, in lengths of their controls.
export const apart = (layout, one, other) =>
  one.reduce((sum, at, i) => sum + Math.abs(at - other[i]) / (layout.controls[i].size - 1 || 1), 0);

// How far a frame lies from the hand, as a share of the slider or of the picture's width.
export function gap(layout, frame, aim) {
  if (!aim.at) return apart(layout, frame.state, aim.state);
  const ring = frame.rings[aim.ring];
  if (!ring) return 2;
  const { axes } = layout.handles[aim.ring];
  const along = (axis) => (axes[axis] ? ring.at[axis] - aim.at[axis] : 0);
  return Math.hypot(along(0), (along(1) * layout.size[1]) / layout.size[0]);
}

// Among frames whose rings are equally near, as at the picture's edge, the one that changes least.
export const nearestOf = (layout, frames, aim) =>
  least(frames, (frame) =>
    frame && agrees(frame, aim)
      ? gap(layout, frame, aim) + apart(layout, frame.state, aim.state) / 1e5
      : Infinity,
  );

// Pictures stay compressed, and only one figure of the page holds any.
export class Frames {
  constructor(layout, signal) {
    this.layout = layout;
    this.held = new Map();
    this.bytes = 0;
    addEventListener(TAKEN, ({ detail }) => detail === this || this.clear(), { signal });
  }

  add(frame) {
    if (!this.held.size) dispatchEvent(new CustomEvent(TAKEN, { detail: this }));
    this.remove(`${frame.state}`);
    this.held.set(`${frame.state}`, frame);
    this.bytes += frame.bytes;
    while (this.held.size > MOST_FRAMES || this.bytes > MOST_BYTES) {
      this.remove(this.held.keys().next().value);
    }
  }

  remove(key) {
    this.bytes -= this.held.get(key)?.bytes ?? 0;
    this.held.delete(key);
  }

  clear() {
    this.held.clear();
    this.bytes = 0;
  }

  get(state) {
    return this.held.get(`${state}`);
  }

  states() {
    return [...this.held.values()].map((frame) => frame.state);
  }

  nearest(aim, others = []) {
    return nearestOf(this.layout, [...others, ...this.held.values()], aim);
  }
}
