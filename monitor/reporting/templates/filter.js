const search = document.getElementById("search");
if (search) {
  const menus = [...document.querySelectorAll("select[data-facet]")];
  const cases = [...document.querySelectorAll(".case")].map((element) => ({
    element,
    text: element.textContent.toLowerCase(),
    facets: [...element.querySelectorAll(".facet")].map((facet) => facet.textContent),
  }));
  menus.forEach((menu, n) => {
    for (const value of [...new Set(cases.map((item) => item.facets[n]))].sort()) menu.add(new Option(value, value));
  });
  const filter = () => {
    const wanted = search.value.trim().toLowerCase();
    for (const item of cases) {
      const chosen = menus.every((menu, n) => !menu.value || menu.value === item.facets[n]);
      item.element.hidden = !(chosen && item.text.includes(wanted));
    }
    const shown = cases.filter((item) => !item.element.hidden).length;
    document.getElementById("shown").textContent = `${shown} of ${cases.length}`;
  };
  for (const control of [search, ...menus]) control.addEventListener("input", filter);
  filter();
}
