/** The service worker. It shows what the Host pushes, and neither caches nor intercepts anything. */
import { excerpt } from "../../chat/messaging/excerpt";
import type { Schemas } from "../../core/api/types";
import { titles } from "../../views/human_inbox/titles";

interface Push {
  language: keyof typeof titles;
  notice: {
    kind: Schemas["AttentionItem"]["kind"] | "subscribed";
    tag: string;
    place: string;
    name: string;
    group?: string;
    body?: string;
  };
}

/** TypeScript's library for workers cannot be loaded beside that for pages. */
type Lasting<Details> = Details & { waitUntil(work: Promise<unknown>): void };
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: {
    matchAll(options: object): Promise<{ url: string; focus(): Promise<unknown>; postMessage(place: string): void }[]>;
    openWindow(address: string): Promise<unknown>;
  };
  skipWaiting(): void;
  addEventListener(name: "install", handle: () => void): void;
  addEventListener(name: "push", handle: (event: Lasting<{ data: { json(): Push } }>) => void): void;
  addEventListener(name: "notificationclick", handle: (event: Lasting<{ notification: Notification }>) => void): void;
};

const SUBSCRIBED = { en: "Notifications are on.", "zh-CN": "通知已开启。" };

function show({ language, notice: { kind, tag, place, name, group, body = "" } }: Push): Promise<void> {
  const [title, words] =
    kind === "subscribed"
      ? [name, SUBSCRIBED[language]]
      : [titles[language](kind, name, group, false), excerpt({ author: { kind: "bot", slug: "" }, body })];
  // Without `renotify`, one that replaces another makes no sound.
  const options = { body: words, tag, renotify: true, data: place, icon: "/app/icon-192.png" };
  return self.registration.showNotification(title, options);
}

async function open(place: string): Promise<unknown> {
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  // Another may be showing an attachment.
  const latest = windows.find(({ url }) => new URL(url).pathname === "/");
  latest?.postMessage(place);
  return latest ? latest.focus() : self.clients.openWindow(`/${place}`);
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("push", (event) => event.waitUntil(show(event.data.json())));
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});
