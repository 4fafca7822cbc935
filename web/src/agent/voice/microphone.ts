/** Just inside the Host's limit of 15 minutes. */
const LONGEST_MS = 895_000;
/** Enough for speech, and a quarter of what browsers would send. */
const BITS_PER_SECOND = 32_000;

export type Trouble = "insecure" | "refused" | "absent";

export interface Recording {
  startedAt: number;
  stop(): void;
  /** Settles once it is stopped, has grown too long, or has lost its microphone. */
  file: Promise<File>;
}

export async function record(): Promise<Recording | Trouble> {
  if (!isSecureContext) return "insecure";
  try {
    return recordingOf(await navigator.mediaDevices.getUserMedia({ audio: true }));
  } catch (error) {
    return (error as Error).name === "NotAllowedError" ? "refused" : "absent";
  }
}

function recordingOf(stream: MediaStream): Recording {
  const recorder = new MediaRecorder(stream, { audioBitsPerSecond: BITS_PER_SECOND });
  const stop = () => recorder.stop();
  const limit = setTimeout(stop, LONGEST_MS);
  const file = new Promise<File>((resolve) => {
    recorder.ondataavailable = ({ data }) => {
      clearTimeout(limit);
      for (const track of stream.getTracks()) track.stop();
      // The Host knows a voice note by this name. Safari records MP4, and Firefox Ogg.
      const suffix = data.type.includes("mp4") ? "m4a" : data.type.includes("ogg") ? "ogg" : "webm";
      resolve(new File([data], `voice.${suffix}`, { type: data.type }));
    };
  });
  recorder.start();
  return { startedAt: Date.now(), stop, file };
}
