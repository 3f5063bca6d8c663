// Plain markup of ours that stands in for one of Streamlit's controls, and so needs no rerun.
const press = (selector) => document.querySelector(selector)?.click();
const isSidebarOpen = () => document.querySelector("[data-testid=stSidebar]")?.dataset.collapsed === "false";
const openSidebar = () => isSidebarOpen() || press("[data-testid=stExpandSidebarButton]");

document.addEventListener("click", (event) => {
  if (event.target.closest?.(".fs-data-button")) {
    if (isSidebarOpen()) press("[data-testid=stSidebarCollapseButton] button");
    else openSidebar();
  }
  // A link in a table goes by Streamlit's own, which keeps the session.
  const link = event.target.closest?.("a[data-page-link]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    press(`.st-key-${link.dataset.pageLink} :is(a, button)`);
  }
});

// The drop zone is in the sidebar.
document.addEventListener("dragenter", ({ dataTransfer }) => dataTransfer.types.includes("Files") && openSidebar());
