import { FileImage, RotateCw, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { ErrorText } from "../../core/ui/Feedback";
import { useStore } from "../../core/ui/store";
import { FileChip, showsAsItIs, sizeOf } from "./FileChip";
import { text } from "./text";
import type { Tray, Upload } from "./tray";

export function TrayView({ tray }: { tray: Tray }) {
  const t = useText(text);
  const ready = useStore(tray.ready);
  const uploads = useStore(tray.uploads);
  const leftOut = useStore(tray.leftOut);
  if (ready.length + uploads.length === 0) return null;
  return (
    <div className="tray">
      {leftOut > 0 && <Failure>{t.tooMany(leftOut)}</Failure>}
      <ul className="list files" aria-label={t.attachments}>
        {ready.map((attachment) => {
          const { fileId, name, size } = attachment;
          const source = tray.sources.get(attachment);
          const thumbnail = source && showsAsItIs(source) ? <Thumbnail file={source} /> : undefined;
          return (
            <li key={fileId}>
              <FileChip name={name} detail={sizeOf(size)} thumbnail={thumbnail}>
                <IconButton icon={X} label={t.remove(name)} onClick={() => tray.remove(attachment)} />
              </FileChip>
            </li>
          );
        })}
        {uploads.map((upload) => (
          <Uploading key={upload.id} tray={tray} upload={upload} />
        ))}
      </ul>
    </div>
  );
}

function Uploading({ tray, upload }: { tray: Tray; upload: Upload }) {
  const t = useText(text);
  const { file, progress, failure } = upload;
  const detail = failure ? (
    <Failure>{failure instanceof Error ? <ErrorText error={failure} /> : t[failure]}</Failure>
  ) : (
    <progress value={progress} aria-label={t.uploading(file.name)} />
  );
  return (
    <li>
      <FileChip name={file.name} detail={detail}>
        {(failure === "cutOff" || failure instanceof Error) && (
          <IconButton icon={RotateCw} label={t.retry(file.name)} onClick={() => tray.start(upload)} />
        )}
        <IconButton icon={X} label={t.remove(file.name)} onClick={() => tray.cancel(upload)} />
      </FileChip>
    </li>
  );
}

function Failure({ children }: { children: ReactNode }) {
  return (
    <p className="file-failure" role="alert">
      {children}
    </p>
  );
}

function Thumbnail({ file }: { file: File }) {
  const [address, setAddress] = useState<string>();
  const [broken, setBroken] = useState(false);
  useEffect(() => {
    const made = URL.createObjectURL(file);
    setAddress(made);
    return () => URL.revokeObjectURL(made);
  }, [file]);
  return broken ? <FileImage /> : <img src={address} alt="" onError={() => setBroken(true)} />;
}
