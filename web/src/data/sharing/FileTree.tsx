import { ChevronRight, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { text } from "./text";
import type { SharedFile } from "./transfer";

interface TreeProps {
  files: SharedFile[];
  prefix: string;
  chosen: ReadonlySet<string>;
  disabled: boolean;
  onChange(files: SharedFile[], on: boolean): void;
}

export function FileTree({ files, prefix, ...shared }: TreeProps) {
  const rows = new Map<string, SharedFile[]>();
  for (const file of files) {
    const name = file.path.slice(prefix.length).replace(/\/.*/s, "/");
    if (!rows.get(name)?.push(file)) rows.set(name, [file]);
  }
  return (
    <ul>
      {[...rows].map(([name, inside]) => (
        <Row key={name} name={name} files={inside} prefix={prefix} {...shared} />
      ))}
    </ul>
  );
}

function Row({ name, files, prefix, ...shared }: TreeProps & { name: string }) {
  const t = useText(text);
  const format = useText(formats);
  const [open, setOpen] = useState(false);
  const isFolder = name.endsWith("/");
  const clean = files.filter((file) => file.findings.length === 0);
  const count = files.filter((file) => shared.chosen.has(file.path)).length;
  // A likely secret is chosen only by its own box.
  const reach = isFolder ? clean : files;
  const isFull = reach.every((file) => shared.chosen.has(file.path));
  return (
    <li>
      <div className="share-row">
        {isFolder ? (
          <button type="button" aria-expanded={open} aria-label={t.contents(name)} onClick={() => setOpen(!open)}>
            <ChevronRight />
          </button>
        ) : (
          <span />
        )}
        <label>
          <input
            type="checkbox"
            aria-label={prefix + name}
            ref={(box) => {
              if (box) box.indeterminate = count > 0 && count < files.length;
            }}
            checked={count === files.length}
            disabled={shared.disabled || (reach.length === 0 && count === 0)}
            onChange={() => shared.onChange(isFull ? files : reach, !isFull)}
          />
          <span className="truncate" title={prefix + name}>
            {name}
          </span>
        </label>
        {clean.length < files.length && (
          <span className="share-flag">
            <TriangleAlert />
            {t.likelySecret}
          </span>
        )}
        <span className="hint">
          {isFolder ? `${count}/${files.length}` : format.size(files.reduce((sum, file) => sum + file.size, 0))}
        </span>
      </div>
      {open && <FileTree files={files} prefix={prefix + name} {...shared} />}
    </li>
  );
}
