// Where a moving hand will be in a moment, from its speed and how its path bends.
const MILLISECONDS_APART = 50; // of the three places that the guess rests on
const MILLISECONDS_PER_FRAME = 17;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Heading {
  places = [];

  note(place) {
    const now = performance.now();
    this.places = [...this.places.filter(({ time }) => now - time < 4 * MILLISECONDS_APART), { time: now, place }];
  }

  forget() {
    this.places = [];
  }

  // The latest place that is at least so old, or else the oldest.
  earlier(time) {
    return this.places.findLast((each) => each.time <= time) ?? this.places[0];
  }

  // How far the hand goes from one repaint to the next.
  stride() {
    const last = this.places.at(-1);
    const before = this.places.at(-2);
    return before ? Math.hypot(...last.place.map((at, axis) => at - before.place[axis])) : 0;
  }

  // The places between `from` and `to` milliseconds ahead, kept `within` limits on each axis.
  ahead(from, to, within) {
    const last = this.places.at(-1);
    const middle = this.earlier(last.time - MILLISECONDS_APART);
    const first = this.earlier(middle.time - MILLISECONDS_APART);
    if (middle === last) return [];
    const speed = (a, b, axis) => (b.place[axis] - a.place[axis]) / (b.time - a.time);
    const guess = (wait) =>
      last.place.map((at, axis) => {
        const now = speed(middle, last, axis);
        const bend = first === middle ? 0 : (now - speed(first, middle, axis)) / (last.time - first.time);
        return clamp(at + wait * (now + bend * (wait + last.time - middle.time)), ...within[axis]);
      });
    const count = Math.ceil((to - from) / MILLISECONDS_PER_FRAME);
    return Array.from({ length: count }, (_, i) => guess(from + i * MILLISECONDS_PER_FRAME));
  }
}
