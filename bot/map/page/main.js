// Wires the map, the list, the timeline and the filters to each other, and to the pointer and the keyboard.

// A press that moves less than this many pixels is a click.
const CLICK_SLACK = 5;

adoptChildren(root);
const [canvas, search, channel, tip] = ["map", "search", "channel", "tip"].map(byId);
const scene = new Scene(canvas);
const panel = new Panel({ open, point });
const timeline = new Timeline(refilter);
const searchWords = () => folded(search.value).split(/\s+/).filter(Boolean);

function describe() {
  panel.show(scene.focus, searchWords());
  timeline.show(scene.focus);
}

function refilter() {
  const filter = { words: searchWords(), channel: channel.value, dates: timeline.dates };
  applyFilter(root, filter);
  byId("clear").hidden = !(filter.words.length || filter.channel || filter.dates);
  describe();
  scene.redraw();
}

function open(node) {
  if (node.kind === "message") return panel.choose(node);
  const left = scene.focus;
  scene.flyTo(node);
  point(null);
  describe();
  panel.focusOn(left);
}

// From a search result, the way back is to the results.
function goBack() {
  open(searchWords().length ? root : (scene.focus.parent ?? root));
}

function point(node) {
  scene.pointedAt = node;
  tip.hidden = true;
  scene.redraw();
}

function showTip(node, left, top) {
  tip.replaceChildren(
    element("span", { className: "name", dir: "auto" }, titleOf(node)),
    element("span", { className: "detail" }, detailOf(node)),
  );
  tip.hidden = false;
  tip.style.left = `${Math.min(left + 14, scene.width - tip.offsetWidth - 4)}px`;
  tip.style.top = `${Math.min(top + 18, scene.height - tip.offsetHeight - 4)}px`;
}

function listenToPointer() {
  let dragged = 0;
  canvas.onpointerdown = () => {
    dragged = 0;
  };
  canvas.onpointerleave = () => point(null);
  canvas.onpointermove = ({ buttons, movementX, movementY, offsetX, offsetY }) => {
    if (buttons) dragged += Math.hypot(movementX, movementY);
    if (buttons && dragged > CLICK_SLACK) scene.pan(movementX, movementY);
    const node = buttons ? null : scene.circleAt(offsetX, offsetY);
    point(node);
    if (node) showTip(node, offsetX, offsetY);
    canvas.style.cursor = node ? "pointer" : scene.focus === root ? "" : "zoom-out";
  };
  canvas.onclick = ({ offsetX, offsetY }) => {
    if (dragged <= CLICK_SLACK) open(scene.circleAt(offsetX, offsetY) ?? scene.focus.parent ?? root);
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    // A pinch on a touchpad arrives as a wheel with Ctrl held, in much smaller steps.
    const node = scene.zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), event.offsetX, event.offsetY);
    point(null);
    if (node === scene.focus) return;
    scene.focus = node;
    describe();
  };
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || target === channel) return;
  if (key === "Escape" && (target === search || scene.focus === root)) clearFilters();
  else if (key === "Escape") goBack();
  else if (key === "ArrowDown" || (key === "Enter" && target === search)) panel.step(1);
  else if (key === "ArrowUp") panel.step(-1);
  else if (key === "/" && target !== search) search.focus();
  else return;
  event.preventDefault();
}

function clearFilters() {
  search.value = channel.value = "";
  timeline.choose(null);
}

function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  byId("theme").textContent = isDark ? "Light" : "Dark";
  byId("theme").onclick = () => setTheme(!isDark);
  refilter();
}

// The file outlives a name such as "this month", so one without a year gives way to dates.
const isDated = /\d{4}/.test(data.period) || !discussions.length;
const periodName = isDated ? data.period : [...new Set([span.first, span.last].map(dateOf))].join(" to ");
document.title = byId("heading").textContent = `What we talked about: ${periodName}`;
const channels = [...new Set(discussions.map((discussion) => discussion.channel))].sort();
channel.append(...channels.map((name) => new Option(`#${name}`, name)));
channel.onchange = refilter;
search.oninput = () => {
  scene.flyTo(root);
  refilter();
};
byId("clear").onclick = clearFilters;
document.onkeydown = onKey;
listenToPointer();
const darkPreference = matchMedia("(prefers-color-scheme: dark)");
darkPreference.onchange = () => setTheme(darkPreference.matches);
setTheme(darkPreference.matches);
