// Messages per day in the open circle. Clicking or dragging over the bars narrows the map to those days.

const MAX_BARS = 100;

class Timeline {
  chosen = null; // the first and last bar
  anchor = 0;

  constructor(onChange) {
    this.onChange = onChange;
    const { first, last } = span;
    this.start = Math.floor(first / DAY) * DAY;
    const days = discussions.length ? Math.floor((last - this.start) / DAY) + 1 : 0;
    this.step = DAY * (days <= MAX_BARS ? 1 : 7 * Math.ceil(days / 7 / MAX_BARS));
    this.bars = Array.from({ length: Math.ceil((days * DAY) / this.step) }, (_, index) => this.bar(index));
    byId("bars").append(...this.bars);
    if (days) [byId("first-day").textContent, byId("last-day").textContent] = [dateOf(first), dateOf(last)];
    else byId("bars").parentElement.hidden = true;
  }

  bar(index) {
    const bar = element("button", { type: "button", tabIndex: index ? -1 : 0 });
    bar.onclick = (event) => {
      if (event.shiftKey && this.chosen) return this.choose(index);
      this.anchor = index;
      this.choose(this.chosen?.every((end) => end === index) ? null : index);
    };
    bar.onpointerdown = (event) => {
      if (!event.shiftKey) this.anchor = index;
    };
    bar.onpointerenter = (event) => {
      if (event.buttons) this.choose(index);
    };
    bar.onkeydown = (event) => {
      const next = index + { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!this.bars[next]) return;
      [bar.tabIndex, this.bars[next].tabIndex] = [-1, 0];
      this.bars[next].focus();
      if (!this.chosen) this.anchor = index;
      if (event.shiftKey) this.choose(next);
    };
    return bar;
  }

  choose(index) {
    this.chosen = index === null ? null : [Math.min(this.anchor, index), Math.max(this.anchor, index)];
    this.onChange();
  }

  get dates() {
    return this.chosen && [this.start + this.chosen[0] * this.step, this.start + (this.chosen[1] + 1) * this.step];
  }

  nameOf(from, to) {
    return to - from > DAY ? `${dateOf(from)} to ${dateOf(to - DAY)}` : dateOf(from);
  }

  show(node) {
    const counts = this.bars.map(() => 0);
    for (const discussion of discussionsIn(node).filter((each) => each.matches)) {
      for (const { time } of discussion.messages) counts[Math.floor((time - this.start) / this.step)]++;
    }
    const highest = Math.max(...counts, 1);
    this.bars.forEach((bar, index) => {
      const from = this.start + index * this.step;
      bar.style.setProperty("--height", counts[index] ? `max(2px, ${(100 * counts[index]) / highest}%)` : "0");
      bar.title = bar.ariaLabel = `${this.nameOf(from, from + this.step)}: ${counted(counts[index], "message")}`;
      bar.ariaPressed = Boolean(this.chosen && index >= this.chosen[0] && index <= this.chosen[1]);
    });
    const unit = this.step === DAY ? "day" : counted(this.step / DAY, "day");
    const legend = `Messages per ${unit} (${data.zone}). Click or drag to pick dates.`;
    byId("range").textContent = this.chosen ? `Showing ${this.nameOf(...this.dates)}` : legend;
  }
}
