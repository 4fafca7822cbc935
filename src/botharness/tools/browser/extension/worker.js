/** Holds a link to a Host for each thing that is shared. A shared tab lasts only as long as its link. */
import { commands, detach, enter, isWebPage } from "./commands.js";

const PATH = "/api/botharness/browser/extension";
/** Chrome stops a worker that has been silent for 30 seconds. */
const KEEP_ALIVE_MS = 20_000;

const links = new Set();
const words = (name) => chrome.i18n.getMessage(name);

/** Resolves once the Host has said what the code or the token is good for. */
function connect(origin, hello) {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(origin.replace(/^http/, "ws") + PATH);
    const link = { id: crypto.randomUUID(), origin, socket, attached: new Set(), opened: new Set() };
    const keepAlive = setInterval(() => tell(link, { type: "alive" }), KEEP_ALIVE_MS);
    links.add(link);
    socket.onopen = () => tell(link, { type: "hello", ...hello });
    socket.onclose = () => {
      clearInterval(keepAlive);
      end(link);
      reject(new Error(words("unreachable")));
    };
    socket.onmessage = async ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "offer") resolve(Object.assign(link, { level: message.level, bot: message.bot }));
      else if (message.type === "paired") await remember({ origin, token: message.token });
      else if (message.type === "command") await obey(link, message);
      else if (message.type === "refused") {
        if (message.unpaired) await remember(null);
        reject(new Error(message.message));
      }
    };
  });
}

function tell(link, message) {
  if (link.socket.readyState === WebSocket.OPEN) link.socket.send(JSON.stringify(message));
}

async function obey(link, { id, name, values }) {
  try {
    if (!link.shared || !Object.hasOwn(commands, name)) throw new Error("That is more than was shared.");
    tell(link, { type: "result", id, value: await commands[name](link, ...values) });
  } catch (error) {
    tell(link, { type: "result", id, error: error.message });
  }
}

function end(link) {
  links.delete(link);
  link.shared = false;
  link.socket.close();
  showBadge();
  return detach(link);
}

function showBadge() {
  chrome.action.setBadgeText({ text: [...links].some((link) => link.shared) ? "ON" : "" });
}

async function remember(pairing) {
  await chrome.storage.local.set({ pairing });
  await (pairing ? chrome.alarms.create({ periodInMinutes: 0.5 }) : chrome.alarms.clear());
}

async function reconnect() {
  const { pairing } = await chrome.storage.local.get("pairing");
  if (!pairing || [...links].some((link) => link.level === "profile" || !link.level)) return;
  await remember(pairing);
  const link = await connect(pairing.origin, { token: pairing.token }).catch(() => undefined);
  if (link) await requests.share({ id: link.id });
}

const linkNamed = (id) => [...links].find((link) => link.id === id);
const lending = (tabId) => [...links].filter((link) => link.tabId === tabId);

/** What the popup asks for. */
const requests = {
  async state() {
    await reconnect();
    const { pairing } = await chrome.storage.local.get("pairing");
    const known = [...links].filter((link) => link.level);
    const shown = known.map(({ id, level, bot, origin, shared, title }) => ({ id, level, bot, origin, shared, title }));
    return { links: shown, pairedWith: pairing?.origin };
  },

  async redeem({ code }) {
    const url = URL.canParse(code.trim()) ? new URL(code.trim()) : undefined;
    if (!url?.hash || !/^https?:$/.test(url.protocol)) throw new Error(words("badCode"));
    const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
    if (url.protocol === "http:" && !isLoopback) throw new Error(words("needsHttps"));
    await connect(url.origin, { code: url.hash.slice(1) });
  },

  async share({ id, tabId }) {
    const link = linkNamed(id);
    if (!link) throw new Error(words("unreachable"));
    let tab;
    if (link.level !== "profile") {
      tab = await chrome.tabs.get(tabId);
      if (!isWebPage(tab.url, link)) throw new Error(words("notAWebPage"));
      await Promise.all(lending(tabId).map(end));
      Object.assign(link, { tabId, title: tab.title, url: tab.url });
      await enter(link, tabId);
    }
    link.shared = true;
    tell(link, { type: "share", url: tab?.url, title: tab?.title.toWellFormed() });
    showBadge();
  },

  async end({ id }) {
    if (linkNamed(id)) await end(linkNamed(id));
  },

  async unpair() {
    await remember(null);
    for (const link of [...links].filter((each) => each.level === "profile")) {
      tell(link, { type: "unpair" });
      await end(link);
    }
  },
};

chrome.runtime.onMessage.addListener((request, _sender, respond) => {
  requests[request.name](request).then(
    (value) => respond({ value }),
    (error) => respond({ error: error.message }),
  );
  return true;
});

chrome.tabs.onUpdated.addListener((tabId, change) => {
  for (const link of lending(tabId)) {
    if (change.url && change.url !== link.url) end(link);
    // A reload keeps the address, and only the document tells it from a frame that is loading.
    else if (change.status) enter(link, tabId).catch(() => end(link));
  }
});
chrome.tabs.onRemoved.addListener((tabId) => lending(tabId).forEach(end));
chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
  for (const link of [...links].filter((each) => each.attached.delete(tabId))) {
    if (link.level !== "profile") end(link);
    // The Human pressed Cancel on the browser's own warning bar.
    else if (reason === "canceled_by_user") requests.unpair();
  }
});
chrome.alarms.onAlarm.addListener(reconnect);
chrome.runtime.onStartup.addListener(reconnect);
