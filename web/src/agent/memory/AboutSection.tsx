import { useState } from "react";
import { refresh, useRead, useWrite } from "../../core/api/queries";
import { defineText, useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading, Problem } from "../../core/ui/Feedback";
import { TextAreaField } from "../../core/ui/Field";

const text = defineText(
  {
    label: "What every Bot should know",
    hint: "Such as your name, language, diet and places. Bots add to it. It is not shown to guests or exported with a Bot.",
    save: "Save",
    discard: "Discard changes",
  },
  {
    label: "每个 Bot 都应知道的事",
    hint: "例如你的名字、语言、饮食和常去的地方。Bot 也会补充。它不会展示给访客，也不会随 Bot 导出。",
    save: "保存",
    discard: "放弃更改",
  },
);

export default function AboutSection() {
  const t = useText(text);
  const { data, error, refetch } = useRead("aboutHumanGet", {});
  const write = useWrite("aboutHumanSet");
  const [draft, setDraft] = useState<{ text: string; expected: string }>();
  if (!data) return <Loading error={error} retry={refetch} />;
  const showStored = async () => {
    await refresh("aboutHumanGet");
    setDraft(undefined);
    write.reset();
  };
  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (draft) write.mutate(draft, { onSuccess: showStored });
      }}
    >
      <TextAreaField
        label={t.label}
        hint={t.hint}
        rows={8}
        name="text"
        value={draft?.text ?? data.text}
        onChange={(text) => setDraft({ text, expected: draft?.expected ?? data.text })}
      />
      <Problem error={write.error} />
      <div className="actions">
        {draft && <Button onClick={showStored}>{t.discard}</Button>}
        <Button type="submit" variant="primary" disabled={!draft} busy={write.isPending}>
          {t.save}
        </Button>
      </div>
    </form>
  );
}
