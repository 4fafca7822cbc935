import { useEffect, useRef, useState } from "react";
import { address } from "../../core/api/client";
import { pageVisible } from "../../core/ui/browser";
import { useStore } from "../../core/ui/store";
import type { Whose } from "./DeviceEntry";

const RETRY_MS = 2000;

export interface ScreenAddress extends Whose {
  /** Which screen, where a Bot has several. */
  view?: string;
}

/** Draws a live screen on `canvas` while this tab is visible. `send` takes the Host's gestures. */
export function useScreen({ slug, hand, view = "" }: ScreenAddress) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const socket = useRef<WebSocket>(undefined);
  const [live, setLive] = useState(false);
  const [problem, setProblem] = useState<string>();
  const visible = useStore(pageVisible);

  useEffect(() => {
    if (!visible) return;
    let retry: ReturnType<typeof setTimeout> | undefined;

    async function draw(from: WebSocket, picture: Blob) {
      const bitmap = await createImageBitmap(picture);
      const context = canvas.current?.getContext("2d");
      if (context && from.readyState === WebSocket.OPEN) {
        // Shrunk by CSS alone, a small preview loses thin lines.
        context.imageSmoothingQuality = "high";
        context.drawImage(bitmap, 0, 0, context.canvas.width, context.canvas.height);
        setLive(true);
        setProblem(undefined);
        from.send("next");
      }
      bitmap.close();
    }

    function connect() {
      const query = { slug, hand, view };
      const opened = new WebSocket(`${location.origin.replace(/^http/, "ws")}${address("hands/view", query)}`);
      opened.onmessage = ({ data }) =>
        data instanceof Blob ? draw(opened, data) : setProblem(JSON.parse(data).message);
      opened.onclose = () => {
        setLive(false);
        retry = setTimeout(connect, RETRY_MS);
      };
      socket.current = opened;
    }

    connect();
    return () => {
      clearTimeout(retry);
      if (socket.current) socket.current.onclose = null;
      socket.current?.close();
    };
  }, [slug, hand, view, visible]);

  function send(gesture: { type: "pointer" | "wheel" | "key" | "text"; [field: string]: unknown }) {
    if (socket.current?.readyState === WebSocket.OPEN) socket.current.send(JSON.stringify(gesture));
  }

  return { canvas, live, problem, send };
}
