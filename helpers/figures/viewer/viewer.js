// A live figure in the page. The page owns the drag: it shows the nearest frame that it holds, with
// that frame's own caption and readouts. A source (the kernel, or files) supplies the frames.
//
// A state is a position for each control. An aim is what the hand asks for:
// { state, free }, where `free` lists the controls in the hand; for a ring, also { ring, at }.
//
// A source has these methods, and hands over frames by `viewer.offer`:
//   ready()                          resolves once the others can be called
//   snap(aim)                        the state nearest to the aim's from which it has frames
//   next(state, control, direction)  the position of the next frame along a control, if any
//   expect(aim), follow(aim), stop() the pointer is near; it is dragging; it has left
//   settle(aim), press(preset)       resolve to the exact frame; preset -1 is Reset
//   type(control, text)              the same, if the source can read typed values
import { Controls } from "./controls.js";
import { Frames } from "./frames.js";
import { Picture } from "./picture.js";
import { Player } from "./player.js";
import { Rings } from "./rings.js";

const MILLISECONDS_TO_REST = 150;
const MILLISECONDS_TO_ANNOUNCE = 600;
export const RESET = -1;

export class Viewer {
  constructor(root, opening, makeSource, signal) {
    this.root = root;
    this.layout = JSON.parse(root.dataset.layout);
    this.caption = root.querySelector(".live-caption");
    this.frames = new Frames(this.layout, signal);
    this.picture = new Picture(root, signal);
    this.controls = new Controls(root, this);
    this.rings = new Rings(root, this);
    this.player = this.layout.play && new Player(root, this);
    this.source = makeSource(this);
    this.aim = null; // null at rest
    this.request = null; // the latest that the source was asked to answer exactly
    this.state = opening.state;
    this.show(opening);

    this.controls.allowTyping(Boolean(this.source.type));
    for (const button of root.querySelectorAll("[data-preset], [data-action=reset]")) {
      button.addEventListener("click", () => this.press(Number(button.dataset.preset ?? RESET)));
    }
    for (const type of ["pointermove", "pointerdown"]) {
      root.addEventListener(type, (event) => this.anticipate(event));
    }
    root.addEventListener("pointerleave", () => this.leave());
    signal?.addEventListener("abort", () => this.player?.stop());
    root.querySelector("fieldset").disabled = false;
  }

  // Runs `action` once the source is ready. Actions keep their order.
  act(action) {
    return this.source.ready().then(action).catch((error) => this.source.fail(error));
  }

  anticipate({ clientX, clientY }) {
    if (this.aim || this.request) return;
    const parts = [...this.controls.parts(), ...this.rings.parts(), ...(this.player?.parts() ?? [])];
    const away = ({ element }) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const across = Math.max(left - clientX, clientX - right, 0);
      return Math.hypot(across, Math.max(top - clientY, clientY - bottom, 0));
    };
    const [nearest] = parts.map((part) => [away(part), part]).sort((a, b) => a[0] - b[0]);
    if (!nearest || nearest[1].element === this.expected?.element) return;
    this.expected = nearest[1];
    this.expect();
  }

  expect() {
    const { aim } = this.expected;
    const start = () => this.expected && this.source.expect({ ...aim, state: this.state });
    this.source.ready().then(start, () => {}); // a failure is reported once the reader moves something
  }

  leave() {
    this.expected = null;
    if (!this.player?.playing) this.source.stop();
  }

  move(aim) {
    if (this.aim && `${this.aim.free}` !== `${aim.free}`) this.settle();
    if (!aim.playing) this.player?.stop();
    this.request = null;
    this.aim = { ...aim, state: this.source.snap(aim) };
    this.state = this.aim.state;
    this.showNearest();
    this.controls.place(this.state);
    this.source.follow(this.aim);
    clearTimeout(this.restTimer);
    if (aim.playing && this.isExact()) return;
    this.restTimer = setTimeout(() => this.settle(), MILLISECONDS_TO_REST);
  }

  moveControl(control, position, more = {}) {
    this.move({ state: this.state.with(control, position), free: [control], ...more });
  }

  step(control, direction) {
    const position = this.source.next(this.state, control, direction);
    if (position !== undefined) this.moveControl(control, position);
  }

  settle() {
    clearTimeout(this.restTimer);
    if (this.aim && !this.request) this.waitFor(this.source.settle(this.aim));
  }

  press(preset) {
    this.replaceAim(() => this.source.press(preset));
  }

  type(control, text) {
    this.replaceAim(() => this.source.type(control, text));
  }

  replaceAim(ask) {
    this.act(() => {
      this.player?.stop();
      this.settle();
      this.aim = null;
      this.waitFor(ask());
    });
  }

  waitFor(request) {
    this.request = request;
    this.mark("live-behind", !this.isExact());
    delete this.root.dataset.rests;
    request.then(
      (frame) => this.request === request && this.rest(frame),
      (error) => {
        if (this.request === request) this.request = null;
        this.source.fail(error);
      },
    );
  }

  // The frame of exactly the controls' setting.
  rest(frame) {
    this.aim = this.request = null;
    this.state = frame.state;
    this.controls.place(this.state);
    this.show(frame);
    this.root.dataset.rests = frame.state;
    if (this.expected) this.expect();
  }

  get resting() {
    return !this.aim && !this.request;
  }

  offer(frame, { keep = true } = {}) {
    if (keep) this.frames.add(frame);
    if (this.aim) this.showNearest(frame);
  }

  // The frames no longer hold, and are not asked for again until the pointer moves.
  drop() {
    this.frames.clear();
    this.expected = null;
  }

  isExact() {
    return this.resting || (this.aim && !this.aim.at && `${this.aim.state}` === `${this.shown.state}`);
  }

  showNearest(newcomer) {
    const frame = this.frames.nearest(this.aim, [this.shown, newcomer]) ?? this.shown;
    if (this.aim.at) {
      this.state = this.aim.state.map((at, i) => (this.aim.free.includes(i) ? frame.state[i] : at));
      this.controls.place(this.state);
    }
    delete this.root.dataset.rests;
    this.show(frame);
  }

  // Picture, caption and readouts change in one repaint.
  show(frame) {
    const before = this.shown;
    this.shown = frame;
    this.rings.place(frame.rings);
    if (frame !== before) {
      this.picture.draw(frame);
      this.controls.read(frame.readings);
      this.root.dataset.shown = frame.state;
      this.mark("live-failed", frame.failed);
      if (frame.caption !== before?.caption) this.write(frame.caption, before);
    }
    this.mark("live-behind", !this.isExact());
    this.player?.notice();
  }

  write(caption, announce) {
    this.caption.innerHTML = caption;
    clearTimeout(this.announcement); // read aloud once it has stopped changing
    const region = this.root.querySelector(".live-announcer");
    const read = () => this.player?.playing || (region.textContent = this.caption.innerText);
    if (announce) this.announcement = setTimeout(read, MILLISECONDS_TO_ANNOUNCE);
  }

  mark(name, on) {
    this.root.classList.toggle(name, Boolean(on));
  }

  // What the figure is waiting for, if anything.
  wait(text) {
    this.tell(".live-waiting", text);
    this.root.ariaBusy = String(Boolean(text));
  }

  say(text, { outdated = false } = {}) {
    this.tell(".live-notice", text);
    this.mark("live-outdated", outdated);
  }

  tell(selector, text) {
    const line = this.root.querySelector(selector);
    if (line.textContent !== text) line.textContent = text;
  }
}
