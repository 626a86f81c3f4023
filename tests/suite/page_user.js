// Uses the page through its keyboard and mouse events alone, and writes down what is on screen.
{
  const all = selector => [...document.querySelectorAll(selector)];
  const texts = selector => all(selector).map(each => each.textContent).join(", ");
  const press = (key, times = 1) => {
    for (let i = 0; i < times; i++) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  };
  const arrows = () => `${all("#curves path").length - 1} arrow`; // One always leads from `args`.
  const seen = [];

  press("ArrowRight", 7);
  seen.push(`after add: ${texts("#sentence")} | ${texts(".slot:not(.popped)")}`);
  press("ArrowRight");
  seen.push(`after box: ${all(".object h3").at(-1).textContent} | ${arrows()}`);
  press("ArrowLeft");
  seen.push(`back again: ${texts(".slot:not(.popped)")} | ${arrows()}`);
  press("End");
  const isText = texts("#output").startsWith("<" + "/script><img src=x");
  seen.push(`at the end: ${isText ? "printed as text" : "mangled"} | ${all("img").length} images | ${document.title}`);

  press("4");
  press("5");
  all(".pane .line")[2].dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
  const lit = all(".pane").filter(pane => pane.querySelector(".linked")).map(pane => pane.querySelector("h2").firstChild.textContent);
  seen.push(`pointing at line 3 lights: ${lit.join(", ")}`);

  const background = () => getComputedStyle(document.body).backgroundColor;
  const before = background();
  press("t");
  seen.push(`theme: ${background() === before ? "same" : "changed"}`);
  document.body.append(Object.assign(document.createElement("pre"), { id: "seen", textContent: seen.join("\n") }));
}
