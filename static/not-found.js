// A host serves the 404 page at any depth. The site's root is the nearest folder above that has its icon.
(() => {
  "use strict";

  function findRoot(folder) {
    const icon = new Image();
    icon.onload = () => {
      for (const link of document.querySelectorAll("a[data-page]")) link.href = new URL(link.dataset.page, folder);
    };
    icon.onerror = () => folder.pathname !== "/" && findRoot(new URL("..", folder));
    icon.src = new URL("static/icon.svg", folder);
  }

  findRoot(new URL(".", location.href));
})();
