/** What a Host may have this browser do. The limits of each level are kept here as well as on the Host. */
import { createActions } from "./actions.js";
import { createReader } from "./snapshot.js";

const RUN = `function (name, values) {
  globalThis.actions ??= (${createActions})((${createReader})());
  return actions[name](...values);
}`;
const READING = ["status", "observe"];
const INPUT = ["Input.dispatchMouseEvent", "Input.dispatchKeyEvent", "Input.insertText"];
const ALLOWED = { read: [], control: INPUT, profile: [...INPUT, "Page.captureScreenshot", "Page.navigate"] };

export const isWebPage = (url, link) => /^https?:/.test(url ?? "") && new URL(url).origin !== link.origin;

const debug = (tabId, method, parameters) => chrome.debugger.sendCommand({ tabId }, method, parameters);

async function attach(link, tabId) {
  if (link.attached.has(tabId)) return;
  await chrome.debugger.attach({ tabId }, "1.3");
  link.attached.add(tabId);
  // So that a tab in the background takes keys, without being brought in front of the Human.
  if (link.level !== "read") await debug(tabId, "Emulation.setFocusEmulationEnabled", { enabled: true });
}

export async function detach(link) {
  const tabIds = [...link.attached];
  link.attached.clear();
  await Promise.allSettled(tabIds.map((tabId) => chrome.debugger.detach({ tabId })));
}

/** The tab's main frame, if the link covers the document that is in it now. */
export async function enter(link, tabId) {
  const { url, pendingUrl, incognito } = await chrome.tabs.get(tabId);
  const usable = (address) => isWebPage(address, link) || link.opened.has(tabId);
  const covered = link.level === "profile" ? !incognito : tabId === link.tabId;
  if (!covered || !usable(url || pendingUrl)) throw new Error("That tab is not shared.");
  await attach(link, tabId);
  const { frame } = (await debug(tabId, "Page.getFrameTree")).frameTree;
  if (link.level !== "profile") {
    link.loaderId ??= frame.loaderId;
    if (link.loaderId !== frame.loaderId) throw new Error("That tab is not shared.");
  }
  return frame;
}

function requireProfile(link) {
  if (link.level !== "profile") throw new Error("Only one tab is shared.");
}

export async function tabsOf(link) {
  const covers = (tab) => (link.level === "profile" ? isWebPage(tab.url, link) : tab.id === link.tabId);
  const tabs = (await chrome.tabs.query({})).filter((tab) => covers(tab) || link.opened.has(tab.id));
  return tabs.map(({ id, url, title }) => ({ id, url: url || "about:blank", title: (title ?? "").toWellFormed() }));
}

export const commands = {
  tabs: tabsOf,

  async run(link, tabId, name, values) {
    if (link.level === "read" && !READING.includes(name)) throw new Error("This tab is lent for reading only.");
    const frame = await enter(link, tabId);
    const world = await debug(tabId, "Page.createIsolatedWorld", { frameId: frame.id, worldName: "botharness" });
    const given = link.level === "read" ? [{ ...values[0], values: false }] : values;
    const { result, exceptionDetails } = await debug(tabId, "Runtime.callFunctionOn", {
      functionDeclaration: RUN,
      executionContextId: world.executionContextId,
      arguments: [{ value: name }, { value: given }],
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error("The page could not be read.");
    if (link.level !== "profile") await enter(link, tabId);
    return result.value;
  },

  async send(link, tabId, method, parameters) {
    if (!ALLOWED[link.level].includes(method)) throw new Error("That is more than was shared.");
    if (method === "Page.navigate" && !(link.opened.has(tabId) && isWebPage(parameters.url, link))) {
      throw new Error("That is not a web page, or not the Bot's own tab.");
    }
    await enter(link, tabId);
    return debug(tabId, method, parameters);
  },

  async open(link) {
    requireProfile(link);
    const { id } = await chrome.tabs.create({ url: "about:blank", active: false });
    link.opened.add(id);
    return id;
  },

  async close(link, tabId) {
    if (!link.opened.delete(tabId)) throw new Error("Only a tab that a Bot opened can be closed.");
    await chrome.tabs.remove(tabId);
  },

  detach,
};
