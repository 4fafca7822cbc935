import { defineText } from "../../core/i18n/language";

export const text = defineText(
  {
    record: "Record a voice note",
    recording: "Recording",
    discard: "Discard the recording",
    send: "Send the voice note",
    attach: "Attach the voice note",
    dismiss: "Dismiss",
    insecure: "Browsers offer the microphone only on localhost or over HTTPS.",
    refused: "The browser was not allowed to use the microphone. Allow it in the settings for this site.",
    absent: "No microphone could be opened.",
    play: "Play",
    pending: "Transcribing…",
    failed: "Not transcribed",
    unplayable: "It cannot be played here. Download it instead.",
  },
  {
    record: "录制语音",
    recording: "正在录音",
    discard: "丢弃录音",
    send: "发送语音",
    attach: "添加语音",
    dismiss: "知道了",
    insecure: "浏览器只在 localhost 或 HTTPS 下提供麦克风。",
    refused: "浏览器没有使用麦克风的权限，请在此网站的设置中允许。",
    absent: "无法打开麦克风。",
    play: "播放",
    pending: "正在转成文字…",
    failed: "未能转成文字",
    unplayable: "无法在这里播放，请下载。",
  },
);
