"""One folder per page. A view turns settings and a data set into a scene, and its page only places it."""
