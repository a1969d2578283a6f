// Every page works without this. It adds completion, the live slider and the / key.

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

  function offer(texts) {
    request?.abort();
    list.replaceChildren(...texts.map((textContent, i) =>
      Object.assign(document.createElement("li"), { id: `${list.id}-${i}`, role: "option", textContent })));
    list.hidden = texts.length === 0;
    input.ariaExpanded = !list.hidden;
    choose(-1);
  }

  function accept(option) {
    input.value = option.textContent;
    offer([]);
  }

  input.addEventListener("input", () => {
    // Until the answer comes, only what still fits may be chosen.
    const typed = input.value.toLowerCase();
    offer([...list.children].map((option) => option.textContent).filter((text) => text.toLowerCase().startsWith(typed)));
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

// Swaps in the page for the slider's α. One request is under way at a time, however fast it moves.
function slide(form) {
  const address = () => "?" + new URLSearchParams(new FormData(form));
  let busy = false;
  form.addEventListener("input", async () => {
    if (busy) return;
    busy = true;
    try {
      for (let shown; shown !== address(); ) {
        shown = address();
        const response = await fetch(shown);
        if (!response.ok) throw new Error(response.statusText);
        const page = new DOMParser().parseFromString(await response.text(), "text/html");
        for (const part of document.querySelectorAll("[data-live], #twin")) part.replaceWith(page.getElementById(part.id));
      }
      history.replaceState(null, "", address());
    } catch {
      form.submit(); // shows what went wrong
    }
    busy = false;
  });
}

document.querySelectorAll("[role=combobox]").forEach(complete);
document.querySelectorAll("#solver").forEach(slide);
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && event.target.role !== "combobox") {
    event.preventDefault();
    const search = document.getElementById("q");
    search.focus();
    search.select();
  }
});
