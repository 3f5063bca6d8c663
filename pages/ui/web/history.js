// On a change of page, Streamlit adds three entries to the browser's history: the old page without its
// settings, the new page without them, and the new page with them. Back should need one press.
const push = history.pushState.bind(history);
const hasSettings = ({ searchParams }) => searchParams.has("data") || searchParams.has("question");

history.pushState = (state, unused, url) => {
  const [here, next] = [new URL(location.href), new URL(url, location.href)];
  if (next.pathname !== here.pathname || (hasSettings(here) && hasSettings(next))) push(state, unused, url);
  else if (!hasSettings(here)) history.replaceState(state, unused, url);
};
