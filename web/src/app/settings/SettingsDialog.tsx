import "./settings.css";
import { useId } from "react";
import { useRead } from "../../core/api/queries";
import { language, useText } from "../../core/i18n/language";
import { watchMedia } from "../../core/ui/browser";
import { Dialog } from "../../core/ui/Dialog";
import { useStore } from "../../core/ui/store";
import { settingsSections } from "../layout/features";
import { openSettings } from "./preferences";
import { text } from "./text";

const listFits = watchMedia("(width >= 720px)");

export default function SettingsDialog() {
  const t = useText(text);
  const openId = useStore(openSettings);
  const spoken = useStore(language);
  const Sections = useStore(listFits) ? SectionList : SectionPicker;
  const titleId = useId();
  const open = settingsSections().find(({ id }) => id === openId);
  if (!open) return null;
  return (
    <Dialog title={t.title} shape="wide" onClose={() => openSettings.set(undefined)}>
      <div className="settings">
        <Sections openId={open.id} />
        <section key={open.id} aria-labelledby={titleId}>
          <h2 id={titleId}>{open.title[spoken]}</h2>
          <open.Content />
        </section>
      </div>
    </Dialog>
  );
}

function useGroups() {
  const t = useText(text);
  const spoken = useStore(language);
  const sections = settingsSections().map((section) => ({ ...section, title: section.title[spoken] }));
  return Object.entries(t.groups).map(([key, name]) => ({
    name,
    sections: sections.filter(({ group }) => group === key),
  }));
}

function SectionList({ openId }: { openId: string }) {
  const t = useText(text);
  const version = useRead("hostStatus", {}).data?.version;
  return (
    <nav aria-label={t.title}>
      {useGroups().map(({ name, sections }) => (
        <fieldset key={name}>
          <legend className="hint">{name}</legend>
          {sections.map(({ id, icon: Icon, title }) => (
            <button
              key={id}
              type="button"
              // biome-ignore lint/a11y/noAutofocus: the dialog would otherwise start at its first section, not the open one
              autoFocus={id === openId}
              aria-current={id === openId}
              onClick={() => openSettings.set(id)}
            >
              <Icon />
              {title}
            </button>
          ))}
        </fieldset>
      ))}
      <p className="hint">BotHarness {version}</p>
    </nav>
  );
}

/** The whole list would fill a phone's screen. */
function SectionPicker({ openId }: { openId: string }) {
  const t = useText(text);
  return (
    <select
      className="input"
      aria-label={t.title}
      value={openId}
      onChange={({ target }) => openSettings.set(target.value)}
    >
      {useGroups().map(({ name, sections }) => (
        <optgroup key={name} label={name}>
          {sections.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}
