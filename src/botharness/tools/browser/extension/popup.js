const words = (name, ...values) => chrome.i18n.getMessage(name, values);
const form = document.querySelector("form");

async function ask(name, fields) {
  const { value, error } = await chrome.runtime.sendMessage({ name, ...fields });
  if (name !== "state") {
    document.querySelector("[role=alert]").textContent = error ?? "";
    await draw();
  }
  return value;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const card = (sentence, ...buttons) => element("section", {}, element("p", {}, sentence), ...buttons);
const button = (name, onclick, className = "") => element("button", { onclick, className }, words(name));

async function draw() {
  const { links, pairedWith } = await ask("state");
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const offer = ({ id, level, bot, origin }) =>
    card(
      words(`${level}Offer`, level === "profile" ? origin : bot, `${tab.title} (${tab.url})`),
      button(`${level}Share`, () => ask("share", { id, tabId: tab.id }), "primary"),
      button("cancel", () => ask("end", { id })),
    );
  const loan = ({ id, level, bot, title }) =>
    card(
      words(`${level}Shared`, bot, title),
      button("takeBack", () => ask("end", { id })),
    );
  const offers = links.filter((link) => !link.shared).map(offer);
  const loans = links.filter((link) => link.shared && link.level !== "profile").map(loan);
  const unpair = button("unpair", () => ask("unpair"));
  const pairing = pairedWith ? [card(words("profileShared", pairedWith), unpair)] : [];
  document.querySelector("#links").replaceChildren(...offers, ...loans, ...pairing);
  form.hidden = offers.length > 0;
}

document.documentElement.lang = chrome.i18n.getUILanguage();
form.querySelector("label").textContent = words("code");
form.querySelector("button").textContent = words("continue");
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await ask("redeem", { code: form.code.value });
  form.reset();
});
chrome.storage.onChanged.addListener(draw);
draw();
