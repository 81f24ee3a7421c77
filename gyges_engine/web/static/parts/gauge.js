// The bar beside the board that shows South's winning chance.

import { html } from "../dom.js";
import { percent } from "./wording.js";

export class Gauge {
  element = html(
    "div.gauge.unknown",
    { role: "meter", "aria-label": "South's winning chance", "aria-valuenow": 50 },
    html("div"),
  );

  /** @param {number | null} chance Null if nothing has judged the position. */
  set(chance) {
    this.element.classList.toggle("unknown", chance === null);
    if (chance === null) return;
    this.element.style.setProperty("--chance", chance);
    this.element.ariaValueNow = Math.round(chance * 100);
    this.element.title = `South ${percent(chance)}, North ${percent(1 - chance)}`;
  }
}
