import { defineText } from "../../core/i18n/language";

export const text = defineText(
  {
    push: "Notify this device",
    hint: "Answers, mentions and whatever waits for you, even while the app is closed. Nothing is sent for what is on your screen. Each is encrypted, and passes through your browser’s push service.",
    insecure: "Browsers offer notifications only on localhost or over HTTPS.",
    unsupported:
      "This browser cannot receive notifications here. On an iPhone or iPad, choose Add to Home Screen, and open the app from there.",
    refused: "The browser was not allowed to show notifications. Allow them in the settings for this site.",
    failed: (cause: string) => `The browser could not subscribe to its push service: ${cause}`,
  },
  {
    push: "向此设备推送通知",
    hint: "即使应用已关闭，也会通知你回复、提及和待处理的事。屏幕上正显示的内容不会推送。每条通知都经过加密，通过浏览器的推送服务送达。",
    insecure: "浏览器只在 localhost 或 HTTPS 下提供通知。",
    unsupported: "此浏览器无法在这里接收通知。在 iPhone 或 iPad 上，请选择“添加到主屏幕”，再从主屏幕打开应用。",
    refused: "浏览器没有显示通知的权限，请在此网站的设置中允许。",
    failed: (cause) => `浏览器无法订阅它的推送服务：${cause}`,
  },
);
