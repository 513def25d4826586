// The rings that a reader drags. Places are shares of the picture's width and height.

export class Rings {
  constructor(root, viewer) {
    this.viewer = viewer;
    this.stage = root.querySelector(".live-picture");
    this.handles = viewer.layout.handles;
    this.elements = this.handles.map((handle, index) => this.make(handle, index));
  }

  make({ axes }, index) {
    const element = this.stage.appendChild(document.createElement("div"));
    // Hidden from a screen reader, since the sliders do the same from the keyboard.
    Object.assign(element, { className: "live-handle", title: "Drag me", ariaHidden: "true" });
    element.dataset.moves = ["x", "y"].filter((_, axis) => axes[axis]).join("");
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      event.preventDefault();
      this.nearest(event).setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => {
      if (element.hasPointerCapture(event.pointerId)) this.follow(event, index);
    });
    element.addEventListener("lostpointercapture", () =>
      this.viewer.act(() => {
        this.held = null;
        this.viewer.settle();
        this.place(this.viewer.shown.rings);
      }),
    );
    return element;
  }

  parts() {
    const all = this.elements.map((element, i) => ({ element, aim: { free: this.handles[i].controls } }));
    return all.filter(({ element }) => !element.hidden);
  }

  // A ring is easier to hit than it looks, so two that are close together cover each other.
  nearest({ clientX, clientY }) {
    const distance = ({ element }) => {
      const box = element.getBoundingClientRect();
      return Math.hypot(box.x + box.width / 2 - clientX, box.y + box.height / 2 - clientY);
    };
    return this.parts().sort((a, b) => distance(a) - distance(b))[0].element;
  }

  follow({ clientX, clientY }, index) {
    const { viewer } = this;
    const ring = viewer.shown.rings[index];
    if (!ring) return;
    const { axes, controls } = this.handles[index];
    const box = this.stage.getBoundingClientRect();
    const pointer = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
    const at = ring.within.map(([low, high], axis) =>
      axes[axis] ? Math.min(Math.max(pointer[axis], low), high) : ring.at[axis],
    );
    viewer.act(() => {
      this.held = { ring: index, at };
      viewer.move({ state: viewer.state, free: controls, ring: index, at });
    });
  }

  // The ring in the hand stays under the pointer, and settles on its frame once that has come.
  place(rings) {
    const hand = this.held ?? this.viewer.aim;
    rings.forEach((ring, index) => {
      const element = this.elements[index];
      if (element.hidden !== !ring) element.hidden = !ring;
      if (!ring) return;
      const inHand = (axis) => hand?.ring === index && this.handles[index].axes[axis];
      const [x, y] = ring.at.map((share, axis) => (inHand(axis) ? hand.at[axis] : share));
      Object.assign(element.style, { left: `${100 * x}%`, top: `${100 * y}%` });
    });
  }
}
