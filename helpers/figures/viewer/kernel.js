// A source of frames: the Python kernel. Every message to it makes Jupyter repaint its status bars,
// so the page sends whole plans, and only when the frames that it holds will not do.
import { gap } from "./frames.js";
import { Heading } from "./heading.js";
import { statesAround } from "./order.js";
import { loadImage } from "./picture.js";

const MILLISECONDS_BETWEEN_PLANS = 120;
const MILLISECONDS_OF_SILENCE = 150; // after which the kernel is taken to have finished its plan
const MILLISECONDS_TO_SEEM_BUSY = 700;
const MILLISECONDS_TO_DRAW = 40; // and to load the picture
const LONGEST_GUESS = 150; // in milliseconds; a hand cannot be foreseen much further
const NEAR_ENOUGH = 0.03;
const MOST_UNANSWERED = 2;
const BUSY = "Python is busy. The figure will follow when it is free.";

export async function withImage({ picture, ...frame }) {
  return { ...frame, images: picture && [await loadImage(picture)], bytes: picture?.length ?? 0 };
}

export class Kernel {
  constructor(viewer, model, signal) {
    this.viewer = viewer;
    this.model = model;
    this.heading = new Heading();
    this.unanswered = []; // { ticket, resolve }; a ticket is the time of its request
    this.arrivals = Promise.resolve(); // pictures load side by side, and are taken in order
    this.received = 0;
    this.lag = 50;
    this.lastPlan = this.lastFrame = -Infinity;
    const listeners = {
      "msg:custom": (message) => this.onMessage(message),
      "change:frame": () => this.onFrame(model.get("frame")),
    };
    for (const [event, listener] of Object.entries(listeners)) {
      model.on(event, listener);
      signal.addEventListener("abort", () => model.off(event, listener));
    }
  }

  ready() {
    return Promise.resolve();
  }

  fail(error) {
    console.error(error);
  }

  snap({ state }) {
    return state;
  }

  next(state, control, direction) {
    const position = direction > 0 ? Math.floor(state[control]) + 1 : Math.ceil(state[control]) - 1;
    return position >= 0 && position < this.viewer.layout.controls[control].size ? position : undefined;
  }

  missing(aim) {
    return statesAround(this.viewer.layout, aim).filter((state) => !this.viewer.frames.get(state));
  }

  expect(aim) {
    this.heading.forget();
    const missing = this.missing(aim);
    if (missing.length) this.plan(missing.map((state) => ({ state })), null);
  }

  follow(aim) {
    this.heading.note(aim.at ?? [aim.state[aim.free[0]]]);
    this.replan();
  }

  replan() {
    clearTimeout(this.planTimer);
    const { aim, request, shown, layout } = this.viewer;
    if (!aim || request) return;
    const now = performance.now();
    const wait = this.lastPlan + MILLISECONDS_BETWEEN_PLANS - now;
    if (wait > 0 || this.unanswered.length >= MOST_UNANSWERED) {
      this.planTimer = setTimeout(() => this.replan(), Math.max(wait, 20));
      return;
    }
    const missing = this.missing(aim);
    if (aim.free.length === 1) {
      const streaming = now - this.lastFrame < MILLISECONDS_OF_SILENCE;
      const away = gap(layout, shown, aim);
      // Finer frames are no use to a hand that would pass them between two repaints.
      const stride = this.heading.stride() / (aim.at ? 1 : layout.controls[aim.free[0]].size);
      const outrun = !aim.playing && away < stride;
      if (!missing.length || (away < NEAR_ENOUGH && (streaming || outrun))) return;
    }
    const wishes = missing.map((state) => ({ state }));
    this.plan(aim.playing ? wishes : [...this.foreseen(aim), aim, ...wishes], aim);
  }

  foreseen(aim) {
    const from = Math.min(this.lag, LONGEST_GUESS);
    const to = from + MILLISECONDS_BETWEEN_PLANS;
    if (aim.at) {
      const within = this.viewer.shown.rings[aim.ring]?.within;
      return within ? this.heading.ahead(from, to, within).map((at) => ({ ...aim, at })) : [];
    }
    const [control] = aim.free;
    const places = this.heading.ahead(from, to, [[0, this.viewer.layout.controls[control].size - 1]]);
    return places.map(([at]) => ({ state: aim.state.with(control, Math.round(at)) }));
  }

  plan(wishes, hand) {
    this.lastPlan = performance.now();
    this.drawing = true;
    const { received } = this;
    this.ask({ kind: "plan", wishes, hand, held: this.viewer.frames.states(), received });
  }

  stop() {
    if (this.drawing) this.model.send({ kind: "stop" });
    this.drawing = false;
  }

  settle(wish) {
    return this.ask({ kind: "settle", wish });
  }

  press(preset) {
    return this.ask({ kind: "press", preset });
  }

  type(control, text) {
    return this.ask({ kind: "type", control, text });
  }

  ask(request) {
    // The clock is coarse, and two requests must not share a ticket.
    const ticket = Math.max(Date.now(), (this.lastTicket ?? 0) + 0.01);
    this.lastTicket = ticket;
    this.model.send({ ...request, ticket });
    if (!this.unanswered.length) this.watchTheClock();
    return new Promise((resolve) => this.unanswered.push({ ticket, resolve, exact: request.kind !== "plan" }));
  }

  watchTheClock() {
    this.busyTimer = setTimeout(() => this.viewer.wait(BUSY), MILLISECONDS_TO_SEEM_BUSY);
  }

  // A frame answers every request up to its ticket. A plan is answered by being heard.
  answer(ticket, frame) {
    const isAnswered = (request) => request.ticket <= ticket && (frame || !request.exact);
    this.unanswered.filter(isAnswered).forEach(({ resolve }) => resolve(frame));
    this.unanswered = this.unanswered.filter((request) => !isAnswered(request));
    clearTimeout(this.busyTimer);
    this.viewer.wait("");
    if (this.unanswered.length) this.watchTheClock();
  }

  inTurn(loading, take) {
    this.arrivals = this.arrivals.then(() => loading).then(take).catch(this.fail);
  }

  onMessage(message) {
    if (message.kind === "heard") {
      this.lag = Date.now() - message.ticket + MILLISECONDS_TO_DRAW;
      this.answer(message.ticket);
    } else if (message.kind === "drop") {
      this.inTurn(null, () => this.viewer.drop());
    } else {
      this.lastFrame = performance.now();
      for (const frame of message.frames) {
        this.inTurn(withImage(frame), (loaded) => {
          this.received = loaded.serial;
          this.viewer.offer(loaded);
        });
      }
    }
  }

  onFrame(frame) {
    this.inTurn(withImage(frame), (loaded) => {
      const { viewer } = this;
      const setByCode = !frame.ticket;
      if (viewer.resting || (setByCode && viewer.player?.playing)) {
        if (setByCode) viewer.player?.halt();
        viewer.rest(loaded);
      } else {
        viewer.offer(loaded, { keep: false });
      }
      if (!setByCode) this.answer(frame.ticket, loaded);
    });
  }
}
