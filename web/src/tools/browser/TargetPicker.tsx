import { type FormEvent, useState } from "react";
import { useRead, useWrite } from "../../core/api/queries";
import type { Schemas } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { text } from "./text";

const SHARED = "shared";

export function TargetPicker({ slug, choice }: { slug: string; choice: Schemas["BrowserChoice"] }) {
  const t = useText(text);
  const settings = useRead("browserSettings", {}).data;
  const choose = useWrite("browserChoose");
  const [newName, setNewName] = useState<string>();
  const profiles = new Set([SHARED, ...(settings?.profiles.map((each) => each.name) ?? []), choice.profile]);
  const chosen = choice.target === "managed" ? `managed ${choice.profile}` : choice.target;

  function pick(value: string) {
    const [target, profile = choice.profile] = value.split(" ") as [typeof choice.target | "new", string?];
    setNewName(target === "new" ? "" : undefined);
    if (target !== "new") choose.mutate({ slug, target, profile });
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    pick(`managed ${newName}`);
  }

  return (
    <>
      <select
        className="input"
        aria-label={t.which}
        value={newName === undefined ? chosen : "new"}
        onChange={(event) => pick(event.target.value)}
      >
        {[...profiles].map((name) => (
          <option key={name} value={`managed ${name}`}>
            {name === SHARED ? t.sharedProfile : t.namedProfile(name)}
          </option>
        ))}
        <option value="new">{t.newProfile}</option>
        <option value="tab">{t.oneTab}</option>
        <option value="profile">{t.wholeBrowser}</option>
      </select>
      {newName !== undefined && (
        <form className="inline" onSubmit={submit}>
          <input
            className="input grow"
            aria-label={t.profileName}
            placeholder={t.profileName}
            required
            pattern="[a-z0-9][a-z0-9\-]{0,39}"
            title={t.profileRule}
            value={newName}
            onChange={(event) => setNewName(event.target.value.toLowerCase().replaceAll(" ", "-"))}
          />
          <Button type="submit">{t.use}</Button>
        </form>
      )}
      <Problem error={choose.error} />
      {choice.target === "managed" && settings?.launch.place === "local" && settings.problem && (
        <Problem error={new Error(settings.problem)} />
      )}
    </>
  );
}
