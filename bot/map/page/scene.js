// Draws the circles on a canvas, and moves the camera over them. Only what is on screen and large enough is drawn.

const FLIGHT_MS = 450;
const SMALLEST_LETTERED = 27;
const SMALLEST_OPENED = 9;
// Lightness and chroma of each part, in the light theme and in the dark.
const TONES = {
  around: [[0.965, 0.014], [0.235, 0.016]],
  fill: [[0.91, 0.052], [0.33, 0.056]],
  inner: [[0.885, 0.062], [0.36, 0.062]],
  solid: [[0.7, 0.13], [0.68, 0.12]],
  word: [[0.42, 0.1], [0.84, 0.08]],
  title: [[0.22, 0.04], [0.98, 0.01]],
};

function colourOf(node, part) {
  const [lightness, chroma] = TONES[part][Number(document.documentElement.classList.contains("dark"))];
  return `oklch(${lightness} ${node.hue === null ? 0.004 : chroma} ${node.hue ?? 255})`;
}

class Scene {
  focus = root;
  pointedAt = null;
  camera = { x: 0, y: 0, scale: 1 };
  flight = null;
  frame = 0;

  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.resize();
    new ResizeObserver(() => this.resize()).observe(canvas);
  }

  resize() {
    [this.width, this.height] = [Math.max(this.canvas.clientWidth, 80), Math.max(this.canvas.clientHeight, 80)];
    [this.canvas.width, this.canvas.height] = [this.width * devicePixelRatio, this.height * devicePixelRatio];
    this.moveTo(this.cameraFor(this.focus));
  }

  cameraFor(node) {
    const [width, height] = node === root ? data.frame : [2 * node.r, 2 * node.r];
    return { x: node.x, y: node.y, scale: Math.min((this.width - 24) / width, (this.height - 44) / height) };
  }

  moveTo(camera) {
    [this.camera, this.flight] = [camera, null];
    this.redraw();
  }

  flyTo(node) {
    this.focus = node;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.moveTo(this.cameraFor(node));
    this.flight = { from: this.camera, to: this.cameraFor(node), start: performance.now() };
    this.redraw();
  }

  pan(right, down) {
    const { x, y, scale } = this.camera;
    this.moveTo({ x: x - right / scale, y: y - down / scale, scale });
  }

  // Keeps the place under the pointer still, and returns the circle that now fills the view there.
  zoom(factor, left, top) {
    const widest = this.cameraFor(root);
    const scale = Math.min(this.camera.scale * factor, this.cameraFor(this.focus).scale * 40);
    if (scale <= widest.scale) {
      this.moveTo(widest);
      return root;
    }
    const [point, kept] = [this.placeOf(left, top), this.camera.scale / scale];
    this.moveTo({ x: point.x + (this.camera.x - point.x) * kept, y: point.y + (this.camera.y - point.y) * kept, scale });
    let node = root;
    for (let child; node.children && (child = this.childAt(node, point)); node = child) {
      if (scale < Math.max(this.cameraFor(child).scale * 0.75, widest.scale * 1.2)) break;
    }
    return node;
  }

  placeOf(left, top) {
    const { x, y, scale } = this.camera;
    return { x: x + (left - this.width / 2) / scale, y: y + (top - this.height / 2) / scale };
  }

  childAt(node, point) {
    return childrenOf(node).find((child) => Math.hypot(child.x - point.x, child.y - point.y) <= child.r);
  }

  // A circle in the open one or, failing that, a neighbour of it or of one around it.
  circleAt(left, top) {
    const [point, path] = [this.placeOf(left, top), [...ancestorsOf(this.focus), this.focus]];
    const found = path.map((node) => this.childAt(node, point)).findLast(Boolean);
    return found && !path.includes(found) ? found : null;
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      if (this.flight) this.advance();
      this.draw();
    });
  }

  advance() {
    const { from, to, start } = this.flight;
    const progress = Math.min((performance.now() - start) / FLIGHT_MS, 1);
    const eased = (1 - Math.cos(progress * Math.PI)) / 2;
    const scale = from.scale * (to.scale / from.scale) ** eased;
    // Moving in step with the width of the view keeps the goal on screen throughout.
    const change = 1 / to.scale - 1 / from.scale;
    const moved = Math.abs(change * to.scale) > 1e-6 ? (1 / scale - 1 / from.scale) / change : eased;
    this.camera = { x: from.x + (to.x - from.x) * moved, y: from.y + (to.y - from.y) * moved, scale };
    if (progress < 1) this.redraw();
    else this.flight = null;
  }

  draw() {
    const { pen } = this;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    [pen.textAlign, pen.textBaseline] = ["center", "middle"];
    const path = [...ancestorsOf(this.focus), this.focus];
    for (const node of path) {
      pen.globalAlpha = 1;
      if (node !== root && node === this.focus) {
        this.fill([node], colourOf(node, "around"));
        this.outline(node, "inner");
      }
      for (const child of childrenOf(node)) if (!path.includes(child)) this.drawClosed(child, node === this.focus);
    }
    if (this.pointedAt) this.outline(this.pointedAt, "solid");
  }

  drawClosed(node, isInFocus) {
    const { x, y, r } = this.onScreen(node);
    if (x + r < 0 || y + r < 0 || x - r > this.width || y - r > this.height) return;
    this.pen.globalAlpha = (node.shown ? 1 : 0.22) * (isInFocus ? 1 : 0.3);
    this.fill([node], colourOf(node, "fill"));
    if (!isInFocus) return;
    if (node.children && r > SMALLEST_OPENED) {
      this.fill(node.children.filter((child) => child.shown), colourOf(node, "inner"));
    }
    if (r >= SMALLEST_LETTERED) this.letter(node);
    else if (node.author && r > SMALLEST_OPENED) {
      Object.assign(this.pen, { font: fontOf(r * 0.7, 700), fillStyle: colourOf(node, "word") });
      this.pen.fillText([...node.author].slice(0, 2).join(""), x, y);
    }
  }

  onScreen(node) {
    const { x, y, scale } = this.camera;
    return { x: this.width / 2 + (node.x - x) * scale, y: this.height / 2 + (node.y - y) * scale, r: node.r * scale };
  }

  fill(nodes, colour) {
    this.pen.fillStyle = colour;
    for (const node of nodes) {
      this.trace(node);
      this.pen.fill();
    }
  }

  outline(node, part) {
    Object.assign(this.pen, { globalAlpha: 1, lineWidth: 2.5, strokeStyle: colourOf(node, part) });
    this.trace(node);
    this.pen.stroke();
  }

  trace(node) {
    const { x, y, r } = this.onScreen(node);
    this.pen.beginPath();
    this.pen.arc(x, y, r, 0, 2 * Math.PI);
  }

  letter(node) {
    const { pen } = this;
    const { x, y, r } = this.onScreen(node);
    // In flight, letters are laid out for where the circle will land, so that they do not jump about.
    const landed = node.r * (this.flight?.to ?? this.camera).scale;
    if (landed < SMALLEST_LETTERED) return;
    const { radius, boxes } = letteringOf(node, landed);
    const opacity = pen.globalAlpha;
    pen.save();
    pen.translate(x, y);
    pen.scale(r / radius, r / radius);
    for (const box of boxes) {
      pen.font = fontOf(box.size, box.weight);
      pen.fillStyle = colourOf(node, box.isWord ? "word" : "title");
      pen.globalAlpha = opacity * (box.isWord ? 0.72 + 0.28 * box.strength : 1);
      pen.fillText(box.text, box.x, box.y);
    }
    pen.restore();
  }
}
