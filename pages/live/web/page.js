// What every page needs. Whatever server.py has not already put in Streamlit's page is loaded here.
import "./history.js";
import "./shortcuts.js";

const urlOf = (name) => new URL(name, import.meta.url);
const whenLoaded = (node) => new Promise((resolve) => node.addEventListener("load", resolve));

// In the body, our styles come after Streamlit's own and so win.
const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));

function loadStyle(name) {
  const id = `fs-${name}-style`;
  return document.getElementById(id) ?? whenLoaded(add("link", { id, rel: "stylesheet", href: urlOf(`${name}.css`) }));
}

function loadPlotly() {
  const id = "fs-plotly";
  return window.Plotly ?? whenLoaded(document.getElementById(id) ?? add("script", { id, src: urlOf("plotly.min.js") }));
}

const ready = Promise.all([import("./connection.js"), loadPlotly(), loadStyle("page"), loadStyle("stage")]);

async function showChart({ data, parentElement, setStateValue }) {
  const [{ show }] = await ready;
  await show(parentElement.querySelector(".fs-stage"), data, setStateValue);
}

async function showStep({ data, parentElement, setTriggerValue }) {
  const [{ show }] = await Promise.all([import("./presenter.js"), loadStyle("lesson"), ready]);
  await show(parentElement.querySelector(".fs-lesson"), data, (number) => setTriggerValue("go", number));
}

export const show = (component) => (component.parentElement.querySelector(".fs-lesson") ? showStep : showChart)(component);
