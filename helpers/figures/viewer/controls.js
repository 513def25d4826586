// The sliders, choices and menus, for a mouse, a finger, a keyboard and a screen reader.
import { followSidewaysDrags } from "./touch.js";

const DIRECTIONS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };

export class Controls {
  constructor(root, viewer) {
    this.viewer = viewer;
    this.rows = [...root.querySelectorAll(".live-control")].map((element, index) => ({
      ...viewer.layout.controls[index],
      index,
      element,
      input: element.querySelector("input, select"),
      readout: element.querySelector(".live-reading"),
      buttons: [...element.querySelectorAll("button")],
    }));
    for (const row of this.rows) {
      if (row.kind === "slider") this.listenToSlider(row);
      if (row.kind === "menu") row.input.addEventListener("change", () => this.choose(row, row.input.selectedIndex));
      row.buttons.forEach((button, at) => button.addEventListener("click", () => this.choose(row, at)));
    }
  }

  parts() {
    const usable = this.rows.filter((row) => row.continuous && !row.disabled);
    return usable.map(({ element, index }) => ({ element, aim: { free: [index] } }));
  }

  choose({ index }, position) {
    this.viewer.act(() => {
      this.viewer.moveControl(index, position);
      this.viewer.settle();
    });
  }

  listenToSlider(row) {
    const { viewer } = this;
    const { input, index } = row;
    const track = input.parentElement;
    followSidewaysDrags(track);
    input.addEventListener("input", () => {
      const position = Number(input.value);
      if (row.continuous) viewer.act(() => viewer.moveControl(index, position));
    });
    track.addEventListener("pointerdown", () => (row.inHand = true));
    for (const type of ["pointerup", "pointercancel"]) {
      track.addEventListener(type, () => {
        row.inHand = false;
        viewer.act(() => {
          viewer.settle();
          if (viewer.resting) this.place(viewer.state);
        });
      });
    }
    if (!row.continuous) input.addEventListener("change", () => this.choose(row, Number(input.value)));
    input.addEventListener("keydown", (event) => {
      if (!(event.key in DIRECTIONS) || event.altKey || event.metaKey) return;
      event.preventDefault(); // the slider's own step may be too short to reach the next frame
      viewer.act(() => viewer.step(index, DIRECTIONS[event.key]));
    });
  }

  allowTyping(allowed) {
    for (const row of this.rows.filter(({ readout, disabled }) => allowed && readout && !disabled)) {
      const { readout } = row;
      Object.assign(readout, { contentEditable: "true", role: "textbox", ariaHidden: null, spellcheck: false });
      readout.ariaLabel = `${row.label}: type a value`;
      readout.addEventListener("focus", () => getSelection().selectAllChildren(readout));
      readout.addEventListener("input", () => (row.edited = true));
      readout.addEventListener("keydown", (event) => {
        if (!["Enter", "Escape"].includes(event.key)) return;
        event.preventDefault();
        if (event.key === "Escape") row.edited = false;
        row.input.focus();
      });
      readout.addEventListener("blur", () => {
        if (row.edited) this.viewer.type(row.index, readout.textContent);
        row.edited = false;
        readout.textContent = row.reading; // until the new value's frame has come
      });
    }
  }

  place(state) {
    for (const { kind, input, buttons, index, inHand } of this.rows) {
      const at = state[index];
      if (kind === "slider" && !inHand && Number(input.value) !== at) input.value = at;
      if (kind === "menu") input.selectedIndex = at;
      buttons.forEach((button, i) => {
        if (button.ariaPressed !== String(i === at)) button.ariaPressed = String(i === at);
      });
    }
  }

  read(readings) {
    for (const row of this.rows) {
      const reading = readings[row.index];
      if (!row.readout || reading === row.reading) continue;
      row.reading = reading;
      if (!row.edited) row.readout.textContent = reading;
      const unit = /\d$/.test(reading) && row.label.match(/\(([^\s()]+)\)$/)?.[1];
      row.input.ariaValueText = unit ? `${reading} ${unit}` : reading;
    }
  }
}
