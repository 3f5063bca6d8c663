// Keeps the visitor's data sets in this tab's sessionStorage, which ends with the tab. See browser_copy.py.
const [HEAD, PIECE] = ["fitscope", "fitscope:"];
const CHUNK = 8192;
const REPEAT_MS = 3000;
const tooLarge = new Set();
let repeat;

// Storage counts two bytes for every character, so each character holds two. An odd end is padded.
function toStored(base64) {
  const bytes = atob(base64);
  const units = new Uint16Array(Math.ceil(bytes.length / 2));
  const view = new Uint8Array(units.buffer);
  for (let i = 0; i < bytes.length; i++) view[i] = bytes.charCodeAt(i);
  return textOf(units);
}

function toBase64(stored) {
  const units = new Uint16Array(stored.length);
  for (let i = 0; i < stored.length; i++) units[i] = stored.charCodeAt(i);
  return btoa(textOf(new Uint8Array(units.buffer)));
}

function textOf(codes) {
  const parts = [];
  for (let i = 0; i < codes.length; i += CHUNK) parts.push(String.fromCharCode(...codes.subarray(i, i + CHUNK)));
  return parts.join("");
}

function storedNames() {
  const keys = Object.keys(sessionStorage).filter((key) => key.startsWith(PIECE));
  return keys.map((key) => key.slice(PIECE.length));
}

/** Stores what Python sent. Gives what Python must hear of, if anything. */
function store({ session, restored, index, names, pieces }) {
  const head = JSON.parse(sessionStorage.getItem(HEAD));
  if (head && head.session !== session && head.session !== restored) {
    const stored = storedNames().map((name) => [name, toBase64(sessionStorage.getItem(PIECE + name))]);
    return { ...head, pieces: Object.fromEntries(stored) };
  }
  for (const name of storedNames()) if (!names.includes(name)) sessionStorage.removeItem(PIECE + name);
  if (index) sessionStorage.setItem(HEAD, JSON.stringify({ session, index }));
  else sessionStorage.removeItem(HEAD);
  for (const [name, base64] of Object.entries(pieces)) {
    try {
      sessionStorage.setItem(PIECE + name, toStored(base64));
    } catch {
      tooLarge.add(name);
    }
  }
  const present = storedNames();
  const lacking = names.filter((name) => !present.includes(name) && !tooLarge.has(name));
  return lacking.length ? { lacking } : null;
}

// After a lost connection Streamlit waits for the visitor to act. A new session would then drop that action.
const connection = document.querySelector("[data-test-connection-state]");
let wake;
if (connection) {
  const changed = () => connection.dataset.testConnectionState === "CONNECTED" && wake?.();
  new MutationObserver(changed).observe(connection, { attributeFilter: ["data-test-connection-state"] });
}

const askBeforeClosing = (event) => event.preventDefault();

export default function ({ data, setTriggerValue }) {
  window.onbeforeunload = data.is_unsaved ? askBeforeClosing : null;
  wake = () => setTriggerValue("report", {});
  let report;
  try {
    report = store(data);
  } catch {
    // Storage is full or turned off. After a reload, the page asks for the files by name.
  }
  clearTimeout(repeat);
  if (!report) return;
  // A report can be lost with an interrupted rerun, so it is repeated, ever more slowly, until it is answered.
  const send = (wait) => {
    setTriggerValue("report", report);
    repeat = setTimeout(() => send(2 * wait), wait);
  };
  send(REPEAT_MS);
}
