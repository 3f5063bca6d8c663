// Starts the live chart in an exported report, where the sliders are plain range inputs.
import { show } from "./stage.js";

const root = document.querySelector(".fs-stage");
show(root, Uint8Array.from(atob(root.dataset.packed), (letter) => letter.charCodeAt(0)));

for (const label of document.querySelectorAll("nav label")) {
  const labels = JSON.parse(label.dataset.labels);
  label.addEventListener("input", ({ target }) => (label.querySelector("output").value = labels[target.value]));
}
