// Sets a circle's title in its middle and its word cloud around that, in pixels from the circle's centre.

const LEADING = 1.18;
const SMALLEST_TYPE = 10.5;
// In a smaller circle, a few stray words only get in the way of the opener.
const SMALLEST_QUOTE_WITH_CLOUD = 100;
// In a smaller circle only "Is it possible…" would fit, so the heaviest words stand in for the opener.
const SMALLEST_QUOTE = 45;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const ruler = document.createElement("canvas").getContext("2d");
const wordBreaker = new Intl.Segmenter(undefined, { granularity: "word" });

const fontOf = (size, weight) => `${weight} ${size}px system-ui, sans-serif`;

function widthOf(text, size, weight) {
  ruler.font = fontOf(20, weight);
  return (ruler.measureText(text).width * size) / 20;
}

// The places where a line may break. Japanese has no spaces, so the browser's dictionary finds its words.
function piecesOf(text) {
  const pieces = [];
  for (const { segment } of wordBreaker.segment(text.slice(0, 240).replace(/\s+/g, " "))) {
    const mayBreak = !pieces.length || /[ /]$/.test(pieces.at(-1)) || /^[\u3041-\u9fff]/.test(segment);
    if (mayBreak) pieces.push(segment);
    else pieces[pieces.length - 1] += segment;
  }
  return pieces;
}

function wrapped(pieces, size, weight, width) {
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1) && widthOf((lines.at(-1) + piece).trim(), size, weight) > width) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trim());
}

function shortened(line, size, weight, width) {
  const characters = [...line].slice(0, 80);
  while (characters.length && widthOf(`${characters.join("")}…`, size, weight) > width) characters.pop();
  return `${characters.join("").replace(/[\s.,]+$/, "")}…`;
}

function boxFor(text, size, weight, y = 0) {
  return { text, size, weight, x: 0, y, width: widthOf(text, size, weight), height: size * LEADING };
}

// A name is set large and whole if it can be. A quotation is set small, and cut short.
function titleBoxes(node, radius, hasCloud) {
  const isQuote = node.kind === "discussion" || node.kind === "message";
  const [weight, width] = isQuote ? [500, radius * 1.5] : [700, radius * 1.62];
  const standIns = node.messages && radius < SMALLEST_QUOTE ? node.words.slice(0, 2) : [];
  const pieces = standIns.length ? standIns.map(([word]) => `${word} `) : piecesOf(titleOf(node));
  const height = radius * (hasCloud && radius >= 70 ? 0.72 : node.author ? 0.95 : 1.15);
  let size = Math.max(SMALLEST_TYPE, isQuote ? Math.min(16, 7 + radius / 14) : Math.min(26, 7 + radius / 7.5));
  for (; ; size = Math.max(SMALLEST_TYPE, size - 1)) {
    const most = Math.max(1, Math.floor(height / (size * LEADING)));
    const lines = wrapped(pieces, size, weight, width);
    const fits = (line) => widthOf(line, size, weight) <= width;
    if (!isQuote && size > SMALLEST_TYPE && (lines.length > most || !lines.every(fits))) continue;
    const kept = lines.slice(0, most).map((line, row) => {
      const isCut = !fits(line) || (row === most - 1 && lines.length > most);
      return isCut ? shortened(line, size, weight, width) : line;
    });
    return kept.map((line, row) => boxFor(line, size, weight, (row - (kept.length - 1) / 2) * size * LEADING));
  }
}

function hasRoom(box, boxes, radius) {
  if (Math.hypot(Math.abs(box.x) + box.width / 2, Math.abs(box.y) + box.height / 2) > radius * 0.94) return false;
  return boxes.every((other) => {
    const [across, down] = other.isWord ? [7, 0] : [radius, 4];
    return (
      Math.abs(box.x - other.x) >= (box.width + other.width) / 2 + across ||
      Math.abs(box.y - other.y) >= (box.height + other.height) / 2 + down
    );
  });
}

// Each word takes the first free place on a spiral from the middle. The title already shows its own words.
function addCloud(boxes, node, radius) {
  const title = node.kind === "discussion" ? "" : folded(node.title);
  const words = node.words.filter(([word]) => !title.includes(folded(word))).slice(0, radius / 8);
  const largest = Math.max(SMALLEST_TYPE, boxes[0].size * (node.kind === "discussion" ? 1 : 0.8));
  for (const [word, weight] of words) {
    const strength = weight / words[0][1];
    const size = SMALLEST_TYPE + (largest - SMALLEST_TYPE) * strength ** 1.5;
    const box = { ...boxFor(word, size, 500), isWord: true, strength };
    for (let step = 0; step < 500; step++) {
      const distance = radius * Math.sqrt(step / 500) * 0.9;
      [box.x, box.y] = [distance * Math.cos(step * GOLDEN_ANGLE), distance * Math.sin(step * GOLDEN_ANGLE)];
      if (hasRoom(box, boxes, radius)) {
        boxes.push(box);
        break;
      }
    }
  }
}

// Laid out once for a radius; the scene stretches it a little while zooming.
function letteringOf(node, radius) {
  if (!node.lettering || Math.abs(Math.log(radius / node.lettering.radius)) > 0.12) {
    const hasCloud = node.children || (node.messages && radius >= SMALLEST_QUOTE_WITH_CLOUD);
    const boxes = titleBoxes(node, radius, hasCloud);
    if (hasCloud) addCloud(boxes, node, radius);
    if (node.author && radius > SMALLEST_QUOTE) {
      boxes.push({ ...boxFor(node.author, 12, 700, boxes[0].y - boxes[0].height - 2), isWord: true, strength: 1 });
    }
    node.lettering = { radius, boxes };
  }
  return node.lettering;
}
