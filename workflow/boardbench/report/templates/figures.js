// Makes each figure answer the pointer and the keyboard. The picture is Matplotlib's own SVG, and
// `data-marks` (from figures/page.py) says where its points and the entries of its legend are.
"use strict";

(() => {
  const SVG = "http://www.w3.org/2000/svg";
  const REACH = { mouse: 14, touch: 26 }; // pixels from the pointer to a point that answers it
  const RADIUS = 3.6; // of the ring around a point, in the picture's units
  const TIP_GAP = 12; // pixels

  function add(parent, tag, attributes) {
    const element = document.createElementNS(SVG, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    parent.append(element);
    return element;
  }

  class Plot {
    constructor(box) {
      const marks = JSON.parse(box.dataset.marks);
      this.box = box;
      this.svg = box.querySelector("svg");
      this.keys = marks.keys;
      this.keysOff = new Set();
      this.hiddenSeries = new Set();
      this.chosen = null;
      this.tabStop = null;
      this.tip = document.createElement("div");
      this.tip.className = "tip";
      this.tip.hidden = true;
      box.append(this.tip);
      if (marks.keys.length || marks.points.length) this.svg.setAttribute("role", "group");
      marks.keys.forEach((key, number) => this.addKey(key, number));
      this.groups = marks.points.map((group) => this.addPoints(group));
      this.resetTabStop();
      this.listen();
    }

    addKey({ name, box: [x, y, width, height] }, number) {
      const role = { role: "button", tabindex: 0, "aria-label": name, "aria-pressed": true };
      const key = add(this.svg, "rect", { class: "key", x, y, width, height, ...role });
      const toggle = () => {
        const wasOff = this.keysOff.delete(number);
        if (!wasOff) this.keysOff.add(number);
        key.setAttribute("aria-pressed", wasOff);
        this.hideSeries();
      };
      key.addEventListener("click", (event) => {
        event.stopPropagation();
        toggle();
      });
      key.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        toggle();
      });
    }

    // An entry of the legend may stand for several series, such as all those of one weight.
    hideSeries() {
      this.hiddenSeries = new Set([...this.keysOff].flatMap((number) => this.keys[number].series));
      for (const part of this.svg.querySelectorAll("[data-series]")) {
        part.classList.toggle("off", this.hiddenSeries.has(Number(part.dataset.series)));
      }
      for (const part of this.svg.querySelectorAll("[data-key]")) {
        part.classList.toggle("off", this.keysOff.has(Number(part.dataset.key)));
      }
      this.choose(null);
      this.resetTabStop();
    }

    addPoints({ series, heading, points }) {
      const layer = add(this.svg, "g", series === null ? {} : { "data-series": series });
      return points.map(([x, y, text, link]) => {
        const element = add(layer, link ? "a" : "g", {
          class: "point",
          tabindex: -1,
          "aria-label": `${heading}\n${text}`.trim().replaceAll("\n", "; "),
          ...(link ? { href: link } : { role: "img" }),
        });
        add(element, "circle", { cx: x, cy: y, r: RADIUS });
        const point = { x, y, text, link, heading, series, element };
        element.addEventListener("focus", () => this.focused(point));
        element.addEventListener("blur", (event) => {
          if (!this.tip.contains(event.relatedTarget)) this.choose(null);
        });
        element.addEventListener("keydown", (event) => this.step(point, event));
        return point;
      });
    }

    listen() {
      const { svg } = this;
      let pointer = "mouse";
      svg.addEventListener("pointerdown", (event) => (pointer = event.pointerType));
      // Points overlap, so a press must not focus the uppermost one in place of the nearest.
      svg.addEventListener("mousedown", (event) => event.preventDefault());
      svg.addEventListener("pointermove", (event) => {
        if (event.pointerType === "touch") return;
        this.choose(event.target.closest(".key") ? null : this.nearest(event, REACH.mouse));
      });
      svg.addEventListener("pointerleave", (event) => {
        if (event.pointerType !== "touch") this.choose(null);
      });
      svg.addEventListener("click", (event) => {
        // The browser follows a link by itself after Enter, or into another tab.
        if (!event.detail || event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        // A finger cannot hover, so its first tap shows the value and its second opens the link.
        const isTouch = pointer === "touch";
        const point = this.nearest(event, isTouch ? REACH.touch : REACH.mouse);
        if (point?.link && (!isTouch || point === this.chosen)) {
          this.choose(null);
          location.hash = point.link;
        } else {
          this.choose(point, isTouch);
        }
      });
      this.tip.addEventListener("click", () => setTimeout(() => this.choose(null)));
      document.addEventListener("pointerdown", (event) => {
        if (!this.box.contains(event.target)) this.choose(null);
      });
      document.addEventListener("keydown", (event) => {
        if (event.key === "Escape") this.choose(null);
      });
    }

    shownGroups() {
      return this.groups.filter((group) => group.length && !this.hiddenSeries.has(group[0].series));
    }

    nearest(event, pixels) {
      const toScreen = this.svg.getScreenCTM();
      const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(toScreen.inverse());
      let least = pixels / toScreen.a;
      let found = null;
      for (const point of this.shownGroups().flat()) {
        const distance = Math.hypot(point.x - at.x, point.y - at.y);
        if (distance <= least) {
          least = distance;
          found = point;
        }
      }
      return found;
    }

    // All the points of a figure are one stop for the Tab key; the arrow keys move among them.
    setTabStop(point) {
      this.tabStop?.element.setAttribute("tabindex", -1);
      this.tabStop = point;
      point?.element.setAttribute("tabindex", 0);
    }

    resetTabStop() {
      this.setTabStop(this.shownGroups()[0]?.[0]);
    }

    focused(point) {
      this.setTabStop(point);
      this.choose(point);
    }

    step(point, event) {
      const groups = this.shownGroups();
      const row = groups.findIndex((group) => group.includes(point));
      const group = groups[row];
      const place = group.indexOf(point);
      const gap = (other) => Math.abs(other.x - point.x);
      const closestIn = (others) => others?.reduce((best, one) => (gap(one) < gap(best) ? one : best));
      const targets = {
        ArrowLeft: () => group[place - 1],
        ArrowRight: () => group[place + 1],
        ArrowUp: () => closestIn(groups[row - 1]),
        ArrowDown: () => closestIn(groups[row + 1]),
        Home: () => group[0],
        End: () => group.at(-1),
      };
      if (!(event.key in targets) || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      targets[event.key]()?.element.focus();
    }

    choose(point, withLink = false) {
      if (point === this.chosen) return;
      this.chosen?.element.classList.remove("chosen");
      this.chosen = point;
      this.tip.hidden = !point;
      this.box.classList.toggle("at-link", Boolean(point?.link));
      if (!point) return;
      point.element.classList.add("chosen");
      const heading = document.createElement("b");
      heading.textContent = point.heading;
      this.tip.replaceChildren(heading, point.text);
      if (withLink && point.link) {
        const link = document.createElement("a");
        link.href = point.link;
        link.textContent = "Open this instance";
        this.tip.append(link);
      }
      this.placeTip(point);
    }

    // Above the point if there is room, and never past the sides of the figure.
    placeTip(point) {
      const { tip, box } = this;
      const scale = box.clientWidth / this.svg.viewBox.baseVal.width;
      const centred = point.x * scale - tip.offsetWidth / 2;
      const above = point.y * scale - TIP_GAP - tip.offsetHeight;
      tip.style.left = `${Math.max(0, Math.min(centred, box.clientWidth - tip.offsetWidth))}px`;
      tip.style.top = `${above >= 0 ? above : point.y * scale + TIP_GAP}px`;
    }
  }

  document.querySelectorAll(".plot[data-marks]").forEach((box) => new Plot(box));
})();
