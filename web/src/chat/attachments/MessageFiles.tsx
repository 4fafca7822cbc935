import { useState } from "react";
import { useText } from "../../core/i18n/language";
import { FileChip, hasPreview, sizeOf } from "./FileChip";
import { FileMenu } from "./FileMenu";
import { text } from "./text";
import { type Attachment, downloadAddress } from "./transfer";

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
  const [broken, setBroken] = useState(false);
  const { fileId, name, size, missing } = attachment;
  const href = committed && !missing ? downloadAddress(channelId, messageId, fileId) : undefined;
  return (
    <li>
      {href && hasPreview(attachment) && !broken && (
        <a className="file-preview" href={href} target="_blank" rel="noreferrer">
          <img src={href} alt={name} loading="lazy" onError={() => setBroken(true)} />
        </a>
      )}
      <FileChip name={name} href={href} detail={missing ? t.missing : sizeOf(size)}>
        {href && <FileMenu target={{ kind: "attachment", channelId, messageId, fileId }} name={name} download={href} />}
      </FileChip>
    </li>
  );
}
