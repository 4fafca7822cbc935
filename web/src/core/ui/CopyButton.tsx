import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { useText } from "../i18n/language";
import { IconButton } from "./Button";
import { text } from "./text";

async function copy(value: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(value);
  // A Host reached over plain HTTP on a LAN gets no Clipboard API.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", value);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
  document.removeEventListener("copy", fill);
}

export function CopyButton({ value, label }: { value: string; label: string }) {
  const t = useText(text);
  const [copied, setCopied] = useState(false);
  async function onClick() {
    await copy(value);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return <IconButton icon={copied ? Check : Copy} label={copied ? t.copied : label} onClick={onClick} />;
}
