// Play, Stop, Back and Step. The page keeps the time, so the steps are even however far Python is.

export class Player {
  constructor(root, viewer) {
    this.viewer = viewer;
    this.control = viewer.layout.play.control;
    this.interval = viewer.layout.play.interval;
    this.playing = false;
    this.button = root.querySelector("[data-action=play]");
    const actions = {
      play: () => this.play(),
      stop: () => this.stop(),
      back: () => this.step(-1),
      step: () => this.step(1),
    };
    for (const [name, action] of Object.entries(actions)) {
      root.querySelector(`[data-action=${name}]`).addEventListener("click", () => viewer.act(action));
    }
  }

  parts() {
    return [{ element: this.button, aim: { free: [this.control], playing: true } }];
  }

  step(direction) {
    this.stop();
    this.viewer.step(this.control, direction);
  }

  next() {
    return this.viewer.source.next(this.viewer.state, this.control, 1);
  }

  play() {
    if (this.playing) return;
    this.playing = true;
    this.due = performance.now();
    this.advance();
  }

  advance() {
    this.timer = null;
    this.viewer.moveControl(this.control, this.next() ?? 0, { playing: true });
  }

  // Each frame gets its whole interval, counted from when it was due unless it came late.
  notice() {
    if (!this.playing || this.timer || !this.viewer.isExact()) return;
    const now = performance.now();
    const late = now - this.due > this.interval / 4;
    this.due = (late ? now : this.due) + this.interval;
    const ended = this.next() === undefined;
    this.timer = setTimeout(() => (ended ? this.stop() : this.advance()), ended ? 0 : this.due - now);
  }

  halt() {
    clearTimeout(this.timer);
    this.timer = null;
    this.playing = false;
  }

  stop() {
    if (!this.playing) return;
    this.halt();
    this.viewer.settle();
    if (!this.viewer.expected) this.viewer.source.stop();
  }
}
