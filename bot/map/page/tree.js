// The circles as data: where each one lies, and how much of it passes the filters.

const DAY = 86400;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
// Leaves a rim between a circle and the circles in it.
const INNER_SHARE = 0.93;

const data = JSON.parse(document.getElementById("data").textContent);
const root = { kind: "root", title: "All topics", children: data.children, x: 0, y: 0, r: 1, hue: null };
const discussions = [];

function adoptChildren(parent) {
  const scale = parent.r * (parent === root ? 1 : INNER_SHARE);
  parent.children.forEach((node, index) => {
    const [x, y, r] = node.at;
    Object.assign(node, { parent, x: parent.x + x * scale, y: parent.y + y * scale, r: r * scale });
    node.hue = parent !== root ? parent.hue : node.kind === "aside" ? null : (255 + index * 137.5) % 360;
    if (node.children) adoptChildren(node);
    else discussions.push(node);
  });
}

// Messages wind outwards from the first, like the seeds of a sunflower.
function messagesOf(discussion) {
  const { messages, x, y, r, hue } = discussion;
  if (!messages[0]?.parent) {
    const step = (r * INNER_SHARE) / (Math.sqrt(messages.length - 0.5) + 0.75);
    messages.forEach((message, index) => {
      const [angle, distance] = [index * GOLDEN_ANGLE, messages.length > 1 ? step * Math.sqrt(index + 0.5) : 0];
      Object.assign(message, { kind: "message", parent: discussion, hue, r: step * 0.74 });
      Object.assign(message, { x: x + distance * Math.cos(angle), y: y + distance * Math.sin(angle) });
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
const momentOf = timeFormat({ day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

function titleOf(node) {
  if (node.kind !== "message") return node.title || "(no text)";
  return node.text || node.code || momentOf(node.time);
}

function detailOf(node) {
  if (node.kind === "message") return node.author ? `${node.author} · ${momentOf(node.time)}` : "";
  const messages = counted(node.shown, "message");
  if (node.kind === "discussion") {
    const people = counted(node.people, "person", "people");
    return [`#${node.channel}`, dateOf(node.messages[0].time), people, messages].join(" · ");
  }
  const topics = node.children.flatMap((child) => (child.kind === "group" ? child.children : [child]));
  const count = topics.filter((child) => child.kind === "topic" && child.shown).length;
  return [...(count ? [counted(count, "topic")] : []), counted(node.found, "discussion"), messages].join(" · ");
}
