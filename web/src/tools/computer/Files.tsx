import { Download, Upload } from "lucide-react";
import { useRef, useState } from "react";
import { address, Refused, Unreachable } from "../../core/api/client";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Confirm } from "../../core/ui/Confirm";
import { text } from "./text";

const PATH = "computer/files";

async function upload(file: File) {
  const answer = await fetch(address(PATH), {
    method: "POST",
    headers: { "Content-Type": "application/gzip" },
    body: file,
  })
    .then((response) => response.json())
    .catch(() => {
      throw new Unreachable();
    });
  if (!answer.ok) throw Refused.from(answer.error);
}

export function Files() {
  const t = useText(text);
  const picker = useRef<HTMLInputElement>(null);
  const [file, setFile] = useState<File>();
  const [imported, setImported] = useState(false);
  return (
    <div className="computer-row">
      <p className="hint grow" role="status">
        {imported ? t.imported : t.files}
      </p>
      <a className="button" data-variant="plain" data-small href={address(PATH)} download>
        <Download />
        {t.export}
      </a>
      <Button small icon={Upload} onClick={() => picker.current?.click()}>
        {t.import}
      </Button>
      <input
        ref={picker}
        type="file"
        accept=".gz,.tgz"
        hidden
        onChange={({ target }) => {
          setImported(false);
          setFile(target.files?.[0]);
          target.value = "";
        }}
      />
      {file && (
        <Confirm
          title={t.importTitle}
          detail={t.importHint(file.name)}
          action={t.replace}
          run={() => upload(file).then(() => setImported(true))}
          onClose={() => setFile(undefined)}
        />
      )}
    </div>
  );
}
