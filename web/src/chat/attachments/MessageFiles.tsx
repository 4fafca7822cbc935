import { useState } from "react";
import { isRecording, Player } from "../../agent/voice/Player";
import { useText } from "../../core/i18n/language";
import { FileChip, isPicture, showsAsItIs, sizeOf } from "./FileChip";
import { FileMenu } from "./FileMenu";
import { text } from "./text";
import { type Attachment, downloadAddress, previewAddress } from "./transfer";

interface Owner {
  channelId: string;
  messageId: string;
  /** Until then the Host serves none of its files. */
  committed: boolean;
}

export function MessageFiles({ attachments, ...owner }: Owner & { attachments: Attachment[] }) {
  const t = useText(text);
  return (
    <ul className="list files" aria-label={t.attachments}>
      {attachments.map((attachment) => (
        <MessageFile key={attachment.fileId} attachment={attachment} {...owner} />
      ))}
    </ul>
  );
}

function MessageFile({ attachment, channelId, messageId, committed }: Owner & { attachment: Attachment }) {
  const t = useText(text);
  const { fileId, name, size, missing } = attachment;
  const href = committed && !missing ? downloadAddress(channelId, messageId, fileId) : undefined;
  const converted = previewAddress(channelId, messageId, fileId);
  return (
    <li>
      {href && isPicture(name) && (
        <Preview name={name} sources={showsAsItIs(attachment) ? [href, converted] : [converted]} />
      )}
      <FileChip name={name} href={href} detail={missing ? t.missing : sizeOf(size)}>
        {href && <FileMenu target={{ kind: "attachment", channelId, messageId, fileId }} name={name} download={href} />}
      </FileChip>
      {href && isRecording(attachment) && <Player href={href} attachment={attachment} />}
    </li>
  );
}

/** Past this many times its width, a picture fitted whole would be a sliver, so its top is shown. */
const TALL = 2.5;

/** Tries each source in turn, since a name may hide another format. */
function Preview({ name, sources }: { name: string; sources: string[] }) {
  const [failures, setFailures] = useState(0);
  const [isTall, setIsTall] = useState(false);
  const source = sources[failures];
  if (!source) return null;
  return (
    <a className="file-preview" href={source} target="_blank" rel="noreferrer">
      <img
        src={source}
        alt={name}
        loading="lazy"
        className={isTall ? "file-tall" : undefined}
        onLoad={({ currentTarget: image }) => setIsTall(image.naturalHeight > TALL * image.naturalWidth)}
        onError={() => setFailures(failures + 1)}
      />
    </a>
  );
}
