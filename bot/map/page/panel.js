// The list beside the map: the same circles as text, for reading, for the keyboard and for screen readers.
// Whatever people wrote enters the page as text nodes, never as markup.

const PAGE_SIZE = 100;
const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function marked(text, words) {
  if (!words.length) return [text];
  const pattern = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
  return text.split(pattern).map((piece, index) => (index % 2 ? element("mark", {}, piece) : piece));
}

const slackLink = (href, text) => element("a", { href, target: "_blank", rel: "noreferrer" }, `${text} ↗`);
const note = (...children) => element("li", { className: "note" }, ...children);

// Where a search word stands, when the opener does not show it.
function excerptOf(discussion, words) {
  const word = words.find((each) => !folded(discussion.title).includes(each));
  const texts = discussion.messages.flatMap((message) => [message.text ?? "", message.code ?? ""]);
  const text = word && texts.find((each) => folded(each).includes(word));
  if (!text) return "";
  const start = Math.max(folded(text).indexOf(word) - 40, 0);
  return `${start ? "…" : ""}${text.slice(start, start + 130)}${text.length > start + 130 ? "…" : ""}`;
}

function contentsOf(node) {
  const topics = node.children.filter((child) => child.kind === "topic" && child.shown);
  const titles = topics.sort((one, other) => other.shown - one.shown).map((topic) => topic.title);
  return titles.slice(0, 4).join(" · ") + (titles.length > 4 ? "…" : "");
}

class Panel {
  constructor({ open, point }) {
    Object.assign(this, { open, point, list: byId("list"), rows: new Map() });
  }

  show(node, words) {
    this.words = words;
    const steps = ancestorsOf(node).map((each) => element("button", { onclick: () => this.open(each) }, each.title));
    byId("trail").replaceChildren(...steps);
    byId("title").textContent = node === root && words.length ? "Search results" : titleOf(node);
    byId("counts").textContent = detailOf(node);
    this.rows.clear();
    this.list.replaceChildren(...this.notesFor(node));
    this.list.scrollTop = 0;
    this.append(this.entriesOf(node));
  }

  entriesOf(node) {
    if (node.kind === "discussion") return messagesOf(node);
    const rank = (each) => (each.kind === "aside" ? 0 : each.shown);
    const opensWith = (each) => this.words.filter((word) => folded(each.title).includes(word)).length;
    const entries = (this.words.length ? discussionsIn(node) : node.children).filter((each) => each.shown);
    return entries.sort((one, other) => opensWith(other) - opensWith(one) || rank(other) - rank(one));
  }

  notesFor(node) {
    const notes = [];
    if (!discussions.length) return [note("Nobody wrote anything in this period.")];
    if (node.children && !node.shown) notes.push(note("Nothing here matches."));
    if (node.beganEarlier) notes.push(note("This began before the period. ", slackLink(node.link, "Read the start")));
    if (data.openersOnly && (node.messages || this.words.length)) {
      notes.push(note("This file holds only the opening of each discussion. The rest is in Slack."));
    }
    return notes;
  }

  append(nodes, size = PAGE_SIZE) {
    for (const node of nodes.slice(0, size)) {
      const row = node.kind === "message" ? this.messageRow(node) : this.entryRow(node);
      row.onpointerenter = () => this.point(node);
      row.onpointerleave = () => this.point(null);
      row.addEventListener("focusin", () => this.point(node));
      this.rows.set(node, row);
      this.list.append(row);
    }
    if (nodes.length > size) this.offerMore(nodes.slice(size));
  }

  offerMore(rest) {
    const button = element("button", { className: "more" }, `Show more (${rest.length.toLocaleString("en")} left)`);
    this.list.append(element("li", {}, button));
    button.onclick = () => {
      button.parentElement.remove();
      this.append(rest);
      this.focusOn(rest[0]);
    };
  }

  entryRow(node) {
    const excerpt = node.messages ? excerptOf(node, this.words) : contentsOf(node);
    const button = element(
      "button",
      { className: `entry ${node.kind}`, onclick: () => this.open(node) },
      element("span", { className: "name", dir: "auto" }, ...marked(titleOf(node), this.words)),
      element("span", { className: "excerpt", dir: "auto" }, ...marked(excerpt, this.words)),
      element("span", { className: "detail" }, detailOf(node)),
    );
    button.style.setProperty("--colour", colourOf(node, "solid"));
    return element("li", {}, button);
  }

  messageRow(message) {
    const row = element("li", { className: "message" });
    if (message.author) row.append(element("b", { dir: "auto" }, message.author));
    row.append(slackLink(message.link, momentOf(message.time)));
    if (message.text) row.append(element("p", { dir: "auto" }, ...marked(message.text, this.words)));
    if (message.code) row.append(element("pre", {}, ...marked(message.code, this.words)));
    return row;
  }

  focusOn(node) {
    (this.rows.get(node)?.querySelector("button, a") ?? byId("title")).focus();
  }

  choose(message) {
    while (!this.rows.has(message)) this.list.querySelector(".more").click();
    for (const [node, row] of this.rows) row.classList.toggle("chosen", node === message);
    this.rows.get(message).scrollIntoView({ block: "nearest" });
    this.focusOn(message);
  }

  step(by) {
    const stops = [...this.list.querySelectorAll("button, a")];
    stops[Math.max(0, Math.min(stops.indexOf(document.activeElement) + by, stops.length - 1))]?.focus();
  }
}
