// Draws frames on the canvas, and keeps the caption from shaking the page below it.

export function loadImage(url) {
  return new Promise((resolve, reject) => {
    const image = Object.assign(new Image(), { onload: () => resolve(image), onerror: reject });
    image.src = url;
  });
}

function keepTallest(caption, signal) {
  let width;
  const observer = new ResizeObserver(([{ contentRect }]) => {
    const sameWidth = contentRect.width === width;
    width = contentRect.width;
    requestAnimationFrame(() => (caption.style.minHeight = sameWidth ? `${contentRect.height}px` : ""));
  });
  observer.observe(caption);
  signal?.addEventListener("abort", () => observer.disconnect());
}

export class Picture {
  constructor(root, signal) {
    this.canvas = root.querySelector("canvas");
    keepTallest(root.querySelector(".live-caption"), signal);
  }

  // A frame's images lie one over another.
  draw({ images }) {
    if (!images) return;
    const { canvas } = this;
    const [{ naturalWidth: width, naturalHeight: height }] = images;
    if (canvas.width !== width || canvas.hidden) Object.assign(canvas, { width, height, hidden: false });
    const context = canvas.getContext("2d", { alpha: false });
    for (const image of images) context.drawImage(image, 0, 0, width, height);
  }
}
