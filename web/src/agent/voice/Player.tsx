import "./voice.css";
import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useEffect, useState } from "react";
import type { Attachment } from "../../chat/attachments/transfer";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { text } from "./text";

export const isRecording = ({ mime, transcript }: Attachment) => Boolean(transcript) || mime.startsWith("audio/");

/** Fetches the audio whole when asked, since the Host serves no ranges and a browser cannot seek without them. */
export function Player({ href, attachment: { name, mime, transcript } }: { href: string; attachment: Attachment }) {
  const t = useText(text);
  const [isUnplayable, setIsUnplayable] = useState(false);
  const load = useMutation({
    async mutationFn() {
      const response = await fetch(href);
      if (!response.ok) throw new Error(response.statusText);
      return URL.createObjectURL(new Blob([await response.blob()], { type: mime }));
    },
  });
  const source = load.data;
  useEffect(() => () => URL.revokeObjectURL(source ?? ""), [source]);

  return (
    <div className="player">
      {!source ? (
        <Button small icon={Play} busy={load.isPending} onClick={() => load.mutate()}>
          {t.play}
        </Button>
      ) : (
        !isUnplayable && (
          // biome-ignore lint/a11y/useMediaCaption: its words are in the message
          <audio src={source} aria-label={name} controls autoPlay onError={() => setIsUnplayable(true)} />
        )
      )}
      <span role="status" className="hint">
        {isUnplayable || load.isError ? t.unplayable : transcript && transcript !== "done" && t[transcript]}
      </span>
    </div>
  );
}
