// Every page works without this. It adds completion, live forms and the / key.

// Makes a box offer completions, as an ARIA combobox.
function complete(input) {
  const list = document.getElementById(input.getAttribute("aria-controls"));
  let chosen = -1;
  let request;

  function choose(index) {
    chosen = index;
    [...list.children].forEach((option, i) => (option.ariaSelected = i === index));
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }

  const offered = () => [...list.children].map((option) => option.textContent);

  // An answer that comes late must not undo a choice, or take an option from under a click.
  function offer(texts) {
    request?.abort();
    const choice = offered()[chosen];
    if (JSON.stringify(texts) !== JSON.stringify(offered())) {
      list.replaceChildren(...texts.map((textContent, i) =>
        Object.assign(document.createElement("li"), { id: `${list.id}-${i}`, role: "option", textContent })));
    }
    list.hidden = texts.length === 0;
    input.ariaExpanded = !list.hidden;
    choose(texts.indexOf(choice));
  }

  function accept(option) {
    input.value = option.textContent;
    offer([]);
  }

  input.addEventListener("input", () => {
    // Until the answer comes, only what still fits may be chosen.
    const typed = input.value.toLowerCase();
    choose(-1);
    offer(offered().filter((text) => text.toLowerCase().startsWith(typed)));
    request = new AbortController();
    fetch("/complete.json?" + new URLSearchParams({ q: input.value }), { signal: request.signal })
      .then((response) => response.json())
      .then(offer, () => {}); // a newer request has taken over, or the server has gone
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      const places = list.children.length + 1; // with the box itself
      choose(((chosen + 1 + step + places) % places) - 1);
    } else if (event.key === "Escape") {
      offer([]);
    } else if ((event.key === "Enter" || event.key === "Tab") && chosen >= 0) {
      accept(list.children[chosen]);
    }
  });
  input.addEventListener("blur", () => offer([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus, and so the list
  list.addEventListener("click", (event) => {
    if (event.target === list) return;
    accept(event.target);
    input.form.requestSubmit();
  });
}

// Makes a form swap in the parts of its page as it changes, and keeps it in step with the address.
function makeLive(form) {
  const pause = 150; // ms before the address follows, since browsers refuse a flood of changes to it
  let shown = location.search;
  let wanted = shown;
  let busy = false;
  let timer;

  // One request is under way at a time, however fast the form changes.
  async function show(search) {
    wanted = search;
    if (busy) return;
    busy = true;
    try {
      while (shown !== wanted) {
        shown = wanted;
        const response = await fetch(location.pathname + shown);
        if (!response.ok) throw new Error(response.statusText);
        const page = new DOMParser().parseFromString(await response.text(), "text/html");
        for (const part of document.querySelectorAll("[data-live]")) part.replaceWith(page.getElementById(part.id));
      }
    } catch {
      location.assign(location.pathname + wanted); // shows what went wrong
    }
    busy = false;
  }

  form.addEventListener("input", () => {
    show("?" + new URLSearchParams(new FormData(form)));
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", wanted + location.hash), pause);
  });
  // Back and Forward load nothing between addresses that a link within the page has made.
  window.addEventListener("popstate", () => {
    clearTimeout(timer);
    const query = new URLSearchParams(location.search);
    for (const field of form.querySelectorAll("[data-default]")) field.value = query.get(field.name) ?? field.dataset.default;
    show(location.search);
  });
}

document.querySelectorAll("[role=combobox]").forEach(complete);
document.querySelectorAll("form.live").forEach(makeLive);
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("[role=combobox], [type=search]")) {
    event.preventDefault();
    const search = document.getElementById("q");
    search.focus();
    search.select();
  }
});
