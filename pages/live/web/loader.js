// Streamlit runs this for each update. The server puts the assets' folder in place of ASSETS.
const stage = import(new URL("ASSETS/stage.js", location.href));

export default function ({ data, parentElement, setStateValue }) {
  const report = (gestures) => setStateValue("gestures", gestures);
  stage.then(({ show }) => show(parentElement.querySelector(".fs-stage"), data, report));
}
