// A source of frames for the viewer: files that were drawn when the site was built.
import { agrees, apart, least, nearestOf } from "../viewer/frames.js";
import { statesAround } from "../viewer/order.js";
import { loadImage } from "../viewer/picture.js";
import { RESET } from "../viewer/viewer.js";
import { putInAddress } from "./address.js";

const LOADS_AT_ONCE = 4;
const MILLISECONDS_TO_SEEM_SLOW = 300;
const FAILED = "This picture could not be loaded, so the figure is out of date. Move a control to try again.";

export class Files {
  // `about` has the `folder`, its `background`, the `opening` frame, the `presets` and the `stops`.
  constructor(viewer, id, about) {
    Object.assign(this, about, { viewer, id, layout: viewer.layout });
    this.loads = new Map();
    this.queue = [];
  }

  ready() {
    this.listing ??= this.unlessQuick(this.list()).catch((error) => {
      this.listing = null; // so that the next move tries again
      throw error;
    });
    return this.listing;
  }

  async list() {
    const response = await fetch(`${this.folder}/frames.json`);
    this.all = await response.json();
    this.under = this.background && (await loadImage(`${this.folder}/${this.background}`));
  }

  fail() {
    this.viewer.player?.halt();
    this.viewer.say(FAILED, { outdated: true });
  }

  async unlessQuick(work) {
    const slow = setTimeout(() => this.viewer.wait("Loading…"), MILLISECONDS_TO_SEEM_SLOW);
    return work.finally(() => {
      clearTimeout(slow);
      this.viewer.wait("");
    });
  }

  // The frames in which the free controls move and the others stay put.
  within(aim) {
    return this.all.filter((frame) => agrees(frame, aim));
  }

  // Every combination of stops has a frame. From between two stops, a control goes to the nearer.
  footing({ state, free }) {
    const needed = free.reduce((count, control) => count * this.stops[control].length, 1);
    if (this.within({ state, free }).length >= needed) return state;
    const stop = (at, control) => least(this.stops[control], (each) => Math.abs(each - at));
    return state.map((at, control) => (free.includes(control) ? at : stop(at, control)));
  }

  snap(aim) {
    const state = this.footing(aim);
    const target = nearestOf(this.layout, this.all, { ...aim, state });
    const nudged = this.layout.controls.flatMap(({ label }, i) =>
      state[i] === aim.state[i] ? [] : `“${label}” is now ${target.readings[i]}`,
    );
    if (nudged.length || `${aim.free}` !== this.lastFree || this.viewer.root.matches(".live-outdated")) {
      this.viewer.say(nudged.length ? `This page shows the nearest setting that it has: ${nudged.join(", and ")}.` : "");
    }
    this.lastFree = `${aim.free}`;
    return target.state;
  }

  next(state, control, direction) {
    const free = [control];
    const along = this.within({ state: this.footing({ state, free }), free }).map((frame) => frame.state[control]);
    const ahead = (at) => (at - state[control]) * direction;
    return least(along.filter((at) => ahead(at) > 0), ahead);
  }

  expect(aim) {
    const footed = { ...aim, state: this.footing(aim) };
    const frames = this.within(footed);
    const nearest = (state) => least(frames, (frame) => apart(this.layout, frame.state, state));
    this.queue = [...new Set(statesAround(this.layout, footed).map(nearest))];
    this.line = this.lineOf(footed);
    this.pump();
  }

  lineOf({ state, free, playing }) {
    return `${state.map((at, control) => (free.includes(control) ? "" : at))} ${playing}`;
  }

  follow(aim) {
    if (this.line !== this.lineOf(aim)) this.expect(aim);
    this.queue.unshift(this.frameOf(aim.state));
    this.pump();
  }

  stop() {
    this.queue = [];
    this.line = null;
  }

  pump() {
    while (this.queue.length && this.loads.size < LOADS_AT_ONCE) {
      this.load(this.queue.shift()).catch(() => this.stop()); // reported if it is ever needed
    }
  }

  frameOf(state) {
    return least(this.all, (frame) => apart(this.layout, frame.state, state));
  }

  // A frame's file lies over the background, and is transparent where the two agree.
  async load(frame) {
    const held = this.viewer.frames.get(frame.state);
    if (held) return held;
    if (!this.loads.has(frame)) {
      const patch = frame.file && loadImage(`${this.folder}/${frame.file}`);
      const loading = Promise.resolve(patch).then((image) => {
        const loaded = { ...frame, images: this.under && [this.under, image].filter(Boolean) };
        this.viewer.offer(loaded);
        return loaded;
      });
      const done = () => {
        this.loads.delete(frame);
        this.pump();
      };
      this.loads.set(frame, loading);
      loading.then(done, done);
    }
    return this.loads.get(frame);
  }

  settle({ state }) {
    putInAddress(this.id, `${state}` === `${this.opening.state}` ? null : state);
    return this.nearest(state);
  }

  nearest(state) {
    return this.unlessQuick(this.load(this.frameOf(state)));
  }

  press(preset) {
    this.viewer.say("");
    return this.settle({ state: preset === RESET ? this.opening.state : this.presets[preset] });
  }
}
