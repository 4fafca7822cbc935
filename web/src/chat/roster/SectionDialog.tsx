import { NameDialog } from "../../app/layout/NameDialog";
import { call } from "../../core/api/client";
import { useText } from "../../core/i18n/language";
import type { Section } from "./arrange";
import { text } from "./text";

interface SectionDialogProps {
  /** The section to rename. Without one, a new section is made of `channelIds`. */
  section?: Section;
  channelIds?: string[];
  onSaved?(): void;
  onClose(): void;
}

export default function SectionDialog({ section, channelIds, onSaved, onClose }: SectionDialogProps) {
  const t = useText(text);
  async function save(name: string) {
    await (section
      ? call("sectionRename", { sectionId: section.id, name })
      : call("sectionCreate", { name, channelIds }));
    onSaved?.();
  }
  return (
    <NameDialog title={section ? t.renameSection : t.newSection} name={section?.name} save={save} onClose={onClose} />
  );
}
