import { Search } from "lucide-react";
import { useEffect } from "react";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { createStore, useStore } from "../../core/ui/store";
import { Palette } from "./Palette";
import { text } from "./text";

const searching = createStore(false);

function openOnShortcut(event: KeyboardEvent): void {
  if ((event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && event.key.toLowerCase() === "k") {
    event.preventDefault();
    searching.set(true);
  }
}

export function SearchOverlay() {
  useEffect(() => {
    addEventListener("keydown", openOnShortcut);
    return () => removeEventListener("keydown", openOnShortcut);
  }, []);
  return useStore(searching) && <Palette onClose={() => searching.set(false)} />;
}

export function SearchButton() {
  const t = useText(text);
  return (
    <IconButton
      icon={Search}
      label={t.title}
      aria-keyshortcuts="Control+K Meta+K"
      onClick={() => searching.set(true)}
    />
  );
}
