import "./attachments.css";
import { File, FileArchive, FileAudio, FileImage, FileSpreadsheet, FileText, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

const PICTURE = /\.(png|jpe?g|jpe|jfif|gif|webp|avif|bmp|tiff?|hei[cf]|hif|ico|jp2|psd)$/i;
const FOR_BROWSERS = /\.(png|jpe?g|gif|webp|avif|bmp)$/i;
/** A larger picture is not fetched whole just because it scrolled by. */
const LARGEST_PREVIEW_BYTES = 16 * 1024 * 1024;
const ICONS: [RegExp, LucideIcon][] = [
  [PICTURE, FileImage],
  [/\.(aac|amr|flac|m4a|mp3|og[ag]|opus|wav|web[am])$/i, FileAudio],
  [/\.(zip|gz|tgz|tar|7z|rar|xz)$/i, FileArchive],
  [/\.(csv|tsv|xlsx?|ods)$/i, FileSpreadsheet],
  [/\.(pdf|docx?|odt|rtf|pptx?|odp|eml|msg|txt|md)$/i, FileText],
];

export function isPicture(name: string): boolean {
  return PICTURE.test(name);
}

export function showsAsItIs({ name, size }: { name: string; size: number }): boolean {
  return FOR_BROWSERS.test(name) && size <= LARGEST_PREVIEW_BYTES;
}

export function sizeOf(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 * 1024 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 1024 / 1024).toFixed(1)} MiB`;
}

interface FileChipProps {
  name: string;
  detail: ReactNode;
  /** Makes the name a link that downloads the file. */
  href?: string;
  thumbnail?: ReactNode;
  /** Its buttons. */
  children?: ReactNode;
}

export function FileChip({ name, detail, href, thumbnail, children }: FileChipProps) {
  const Icon = ICONS.find(([pattern]) => pattern.test(name))?.[1] ?? File;
  const Name = href ? "a" : "span";
  return (
    <div className="file-chip">
      <span className="file-icon">{thumbnail ?? <Icon />}</span>
      <div className="grow">
        <Name className="file-name truncate" title={name} {...(href && { href, download: "" })}>
          <bdi>{name}</bdi>
        </Name>
        <div className="hint">{detail}</div>
      </div>
      {children}
    </div>
  );
}
