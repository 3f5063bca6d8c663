// On a change of page, Streamlit sets the path and the settings separately and in either order, and each
// step would be an entry in the browser's history. Back should need one press.
const push = history.pushState.bind(history);
const hasSettings = ({ searchParams }) => searchParams.has("data") || searchParams.has("question");
// From a click on a link until its path is set: the settings that have arrived for the new page.
let leaving = null;

const follow = ({ target, ctrlKey, metaKey, shiftKey, altKey }) => {
  const link = target.closest?.("a[href]");
  const elsewhere = link?.origin === location.origin && link.pathname !== location.pathname;
  if (elsewhere && !link.download && !(ctrlKey || metaKey || shiftKey || altKey)) leaving = {};
};
document.addEventListener("click", follow, true);
window.addEventListener("popstate", () => (leaving = null));

history.pushState = (state, unused, url) => {
  const [here, next] = [new URL(location.href), new URL(url, location.href)];
  if (next.pathname !== here.pathname) {
    next.search = leaving?.search ?? next.search;
    leaving = null;
    push(state, unused, next);
  } else if (leaving) {
    if (hasSettings(next)) leaving.search = next.search;
  } else if (!hasSettings(here)) {
    history.replaceState(state, unused, next);
  } else if (hasSettings(next)) {
    push(state, unused, next);
  }
};
