// The circles as data: where each one lies, and how much of it passes the filters.

const DAY = 86400;
// Leaves a rim between a circle and the circles in it.
const INNER_SHARE = 0.95;

const data = JSON.parse(document.getElementById("data").textContent);
const root = { kind: "root", title: "All topics", children: data.children, x: 0, y: 0, r: 1, hue: null };
const discussions = [];
const span = { first: Infinity, last: -Infinity };

function adoptChildren(parent) {
  const scale = parent.r * (parent === root ? 1 : INNER_SHARE);
  parent.children.forEach((node, index) => {
    const [x, y, r] = node.at;
    Object.assign(node, { parent, x: parent.x + x * scale, y: parent.y + y * scale, r: r * scale });
    node.hue = parent !== root ? parent.hue : node.kind === "aside" ? null : (255 + index * 137.5) % 360;
    if (node.children) return adoptChildren(node);
    discussions.push(node);
    span.first = Math.min(span.first, node.messages[0].time);
    span.last = Math.max(span.last, node.messages.at(-1).time);
  });
}

// At least `count` places in the unit circle, in rows that nest like a honeycomb, in reading order.
function honeycomb(count) {
  for (let r = 1 / Math.sqrt(count); ; r *= 0.98) {
    const rows = Math.floor((2 * (1 - r)) / (r * Math.sqrt(3))) + 1;
    const places = [];
    for (let row = 0; row < rows; row++) {
      const y = (row - (rows - 1) / 2) * r * Math.sqrt(3);
      const reach = Math.sqrt((1 - r) ** 2 - y ** 2) / r;
      const shift = (row + (rows >> 1) + (count < 3 ? count - 1 : 0)) % 2;
      for (let x = Math.ceil((-reach - shift) / 2) * 2 + shift; x <= reach; x += 2) places.push([x * r, y, r * 0.95]);
    }
    if (places.length >= count) return places;
  }
}

// Placed only when their discussion is first opened.
function messagesOf(discussion) {
  const { messages, hue } = discussion;
  if (!messages[0].parent) {
    const [places, scale] = [honeycomb(messages.length), discussion.r * INNER_SHARE];
    messages.forEach((message, index) => {
      const [x, y, r] = places[index].map((part) => part * scale);
      Object.assign(message, { kind: "message", parent: discussion, hue, x: discussion.x + x, y: discussion.y + y, r });
    });
  }
  return messages;
}

const childrenOf = (node) => node.children ?? (node.messages ? messagesOf(node) : []);
const ancestorsOf = (node) => (node.parent ? [...ancestorsOf(node.parent), node.parent] : []);
const discussionsIn = (node) => (node.children ? node.children.flatMap(discussionsIn) : [node]);
const folded = (text) => text.normalize("NFKC").toLowerCase();

function searchableText(discussion) {
  const topic = ancestorsOf(discussion).find((node) => node.kind === "topic");
  const said = discussion.messages.flatMap((message) => [message.author, message.text, message.code]);
  return (discussion.searchable ??= folded([topic?.title, discussion.title, ...said].join("\n")));
}

// Sets `shown` (messages) and `found` (discussions) on every circle. `matches` ignores the dates, for the timeline.
function applyFilter(node, filter) {
  if (node.children) {
    node.shown = node.found = 0;
    for (const child of node.children) {
      applyFilter(child, filter);
      node.shown += child.shown;
      node.found += child.found;
    }
    return;
  }
  node.matches =
    (!filter.channel || node.channel === filter.channel) &&
    filter.words.every((word) => searchableText(node).includes(word));
  const [from, to] = filter.dates ?? [-Infinity, Infinity];
  node.shown = 0;
  for (const message of node.messages) {
    message.shown = node.matches && message.time >= from && message.time < to;
    node.shown += message.shown;
  }
  node.found = node.shown ? 1 : 0;
}

const counted = (count, noun, nouns = `${noun}s`) => `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;

// Times arrive on the workspace's wall clock, so they are written without a further shift.
function timeFormat(parts) {
  const format = new Intl.DateTimeFormat("en-GB", { ...parts, timeZone: "UTC" });
  return (time) => format.format(time * 1000);
}
const dateOf = timeFormat({ day: "numeric", month: "short", year: "numeric" });
const dayOf = timeFormat({ day: "numeric", month: "short" });
const clockOf = timeFormat({ hour: "2-digit", minute: "2-digit" });
const shortDateOf = (time) => (span.last - span.first < 360 * DAY ? dayOf : dateOf)(time);
const momentOf = (time) => `${shortDateOf(time)}, ${clockOf(time)}`;

function titleOf(node) {
  if (node.kind !== "message") return node.title || "(no text)";
  return node.text || node.code || momentOf(node.time);
}

function detailOf(node) {
  if (node.kind === "message") return node.author ? `${node.author} · ${momentOf(node.time)}` : "";
  const messages = counted(node.shown, "message");
  if (node.kind === "discussion") {
    const people = counted(node.people, "person", "people");
    return [`#${node.channel}`, shortDateOf(node.messages[0].time), people, messages].join(" · ");
  }
  const topics = node.children.flatMap((child) => (child.kind === "group" ? child.children : [child]));
  const count = topics.filter((child) => child.kind === "topic" && child.shown).length;
  return [...(count ? [counted(count, "topic")] : []), counted(node.found, "discussion"), messages].join(" · ");
}
