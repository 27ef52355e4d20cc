// Marks whatever scrolls sideways, since a phone shows no scroll bar. course.css draws the marks.
{
  const hint = document.currentScript.dataset.scrollHint;
  const mark = (box) => {
    const hidden = box.scrollWidth - box.clientWidth;
    box.classList.toggle("has-more", hidden - box.scrollLeft > 1);
    if (hidden > 1) box.dataset.scrollHint = hint;
    else delete box.dataset.scrollHint;
  };
  const sizes = new ResizeObserver((changes) => {
    requestAnimationFrame(() => changes.forEach(({ target }) => mark(target)));
  });
  // By then the theme has wrapped the tables.
  document$.subscribe(() => {
    for (const box of document.querySelectorAll(".output, .md-typeset__scrollwrap, article pre > code")) {
      sizes.observe(box);
      box.addEventListener("scroll", () => mark(box));
    }
  });
}

// In a narrow window the menu is a drawer. Labels open it and its parts, and no key reaches those.
{
  const narrow = matchMedia("(max-width: 76.2344em)");
  const labels = document.querySelectorAll(".md-header [for=__drawer], .md-nav--primary [for^=__nav]");
  narrow.onchange = () => labels.forEach((label) => (label.tabIndex = narrow.matches ? 0 : -1));
  narrow.onchange();
}
