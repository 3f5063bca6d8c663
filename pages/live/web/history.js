// Streamlit makes every change of the address an entry in the browser's history. Back should instead undo one
// thing that the visitor did: a change of page, or of any setting but a slider's.
const push = history.pushState.bind(history);
let hasActed = false;
// From a click on a link until its path is set: Streamlit sets the path and the query in either order.
let leaving = null;
// A button that changes the page first changes the old page's query. That entry is then the new page's.
let hasOwnEntry = false;

for (const type of ["pointerdown", "keydown", "change", "drop"]) {
  document.addEventListener(type, () => ([hasActed, hasOwnEntry] = [true, false]), true);
}

const noteLink = ({ target, ctrlKey, metaKey, shiftKey, altKey }) => {
  const link = target.closest?.("a[href]");
  const elsewhere = link?.origin === location.origin && link.pathname !== location.pathname;
  if (elsewhere && !link.download && !(ctrlKey || metaKey || shiftKey || altKey)) leaving = { search: link.search };
};
document.addEventListener("click", noteLink, true);
window.addEventListener("popstate", () => ([hasActed, hasOwnEntry, leaving] = [false, false, null]));

function movesOnlySliders(here, next) {
  const names = [...here.searchParams.keys(), ...next.searchParams.keys()];
  const changed = names.filter((name) => `${here.searchParams.getAll(name)}` !== `${next.searchParams.getAll(name)}`);
  return changed.every((name) => document.querySelector(`.st-key-${CSS.escape(name)} input[type=range]`));
}

history.pushState = (state, unused, url) => {
  const [here, next] = [new URL(location.href), new URL(url, location.href)];
  if (next.pathname !== here.pathname) {
    next.search = leaving?.search ?? next.search;
    if (hasOwnEntry && !leaving) history.replaceState(state, unused, next);
    else push(state, unused, next);
    [hasActed, hasOwnEntry, leaving] = [false, false, null];
  } else if (leaving) {
    leaving.search = next.search || leaving.search;
  } else if (hasActed && here.search && !movesOnlySliders(here, next)) {
    [hasActed, hasOwnEntry] = [false, true];
    push(state, unused, next);
  } else {
    history.replaceState(state, unused, next);
  }
};
