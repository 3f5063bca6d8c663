// Streamlit runs this on each update, and sends it each time too, so it stays short. stage.py names the folder.
const page = import(new URL("ASSETS_FOLDER/page.js", location.href));

export default function (component) {
  if (component.data) page.then(({ show }) => show(component));
}
