// The order in which to get the frames around an aim: its neighbours, then from coarse to fine.
const MOST_ALONG_ONE = 101;
const MOST_ACROSS_SEVERAL = 240;
const PRIMES = [2, 3, 5, 7, 11, 13];

// Van der Corput's sequence: 1/2, 1/4, 3/4, 1/8... in base 2. Each number falls in a widest gap.
function filling(index, base) {
  let share = 0;
  for (let unit = 1 / base; index; index = Math.floor(index / base), unit /= base) {
    share += unit * (index % base);
  }
  return share;
}

export function statesAround(layout, { state, free, playing }) {
  const last = free.map((control) => layout.controls[control].size - 1);
  const here = free.map((control) => Math.round(state[control]));
  const most = free.length === 1 ? MOST_ALONG_ONE : MOST_ACROSS_SEVERAL;
  const points = [here];
  if (playing) {
    const count = Math.min(last[0], most);
    for (let step = 1; step <= count; step++) points.push([(here[0] + step) % (last[0] + 1)]);
  } else {
    for (const step of free.length === 1 ? [1, -1, 2, -2] : [1, -1]) here.forEach((at, i) => points.push(here.with(i, at + step)));
    if (free.length === 1) points.push([0], last);
    for (let index = 1; index < 4 * most; index++) {
      points.push(last.map((end, i) => Math.round(end * filling(index, PRIMES[i % PRIMES.length]))));
    }
  }
  const inside = points.filter((point) => point.every((at, i) => at >= 0 && at <= last[i]));
  const distinct = [...new Map(inside.map((point) => [`${point}`, point])).values()];
  const stateAt = (point) => state.map((at, control) => point[free.indexOf(control)] ?? at);
  return distinct.slice(0, most).map(stateAt);
}
