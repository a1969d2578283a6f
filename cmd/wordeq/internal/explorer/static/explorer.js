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
  input.form.addEventListener("reset", () => offer([]));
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

  function warn(text) {
    const field = form.querySelector("[data-default]");
    field.setCustomValidity(text);
    field.reportValidity();
  }

  // One request is under way at a time, however fast the form changes.
  async function show(search) {
    wanted = search;
    if (busy) return;
    busy = true;
    try {
      while (shown !== wanted) {
        const asked = wanted;
        const response = await fetch(location.pathname + asked);
        if (!response.ok) return location.assign(location.pathname + asked); // shows what went wrong
        const page = new DOMParser().parseFromString(await response.text(), "text/html");
        for (const part of document.querySelectorAll("[data-live]")) part.replaceWith(page.getElementById(part.id));
        shown = asked;
      }
    } catch {
      // Loading the page instead would lose a text, or undo a click on a link, which also ends a request.
      warn("The server did not answer, so the page is not updated.");
    } finally {
      busy = false;
    }
  }

  form.addEventListener("input", () => {
    const query = String(new URLSearchParams(new FormData(form)));
    if (query.length > form.dataset.limit) return warn("This text is too long, so the page is not updated. Please shorten it.");
    warn("");
    show("?" + query);
    if (form.closest(".tools")) scrollTo(0, 0); // the best matches are at the top
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", wanted + location.hash), pause);
  });

  // This sets the fields' defaults, since WebKit resets a form to those when it restores a page.
  onReturn(() => {
    clearTimeout(timer);
    const query = new URLSearchParams(location.search);
    for (const field of form.querySelectorAll("[data-default]")) {
      const value = query.get(field.name) ?? field.dataset.default;
      if (field.options) for (const option of field.options) option.defaultSelected = option.value === value;
      else field.defaultValue = value;
    }
    form.reset();
    show(location.search);
  });
}

// Calls act after Back and Forward, when the browser may have put what was last typed into the fields.
function onReturn(act) {
  const cameFromHistory = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  window.addEventListener("pageshow", (event) => (event.persisted || cameFromHistory) && act());
  window.addEventListener("popstate", act); // between addresses of one page, which loads nothing
}

onReturn(() => document.querySelectorAll("form:not(.live)").forEach((form) => form.reset()));
document.querySelectorAll("[role=combobox]").forEach(complete);
document.querySelectorAll("form.live").forEach(makeLive);
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("[role=combobox], [type=search], textarea")) {
    event.preventDefault();
    const search = document.getElementById("q");
    search.focus();
    search.select();
  }
});
