import { call } from "../../core/api/client";
import { language } from "../../core/i18n/language";
import workerAddress from "./worker?worker&url";

export const canPush = "serviceWorker" in navigator && "PushManager" in window;

/** With `confirm`, it fails unless the Host gets a first notification through. */
export async function subscribe(confirm: boolean): Promise<void> {
  const { publicKey } = await call("pushKey", {});
  await navigator.serviceWorker.register(workerAddress, { scope: "/" });
  const { pushManager } = await navigator.serviceWorker.ready;
  const options = { userVisibleOnly: true, applicationServerKey: publicKey };
  const subscription = await pushManager.subscribe(options).catch(async (error: Error) => {
    if (error.name !== "InvalidStateError") throw error;
    // It has one for another key: that of an earlier Profile at this address.
    await (await pushManager.getSubscription())?.unsubscribe();
    return pushManager.subscribe(options);
  });
  const { endpoint: url = "", keys: { p256dh = "", auth = "" } = {} } = subscription.toJSON();
  await call("pushSubscribe", { url, p256dh, auth, language: language.get(), confirm });
}

export async function unsubscribe(): Promise<void> {
  await call("pushUnsubscribe", {});
  // Its subscription goes with it.
  await (await navigator.serviceWorker.getRegistration())?.unregister();
}
