import { useState } from "react";
import { useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Problem } from "../../core/ui/Feedback";
import { TextAreaField, TextField } from "../../core/ui/Field";
import { text } from "./text";

export default function NewGoalDialog({ slug, onClose }: { slug: string; onClose(): void }) {
  const t = useText(text);
  const [title, setTitle] = useState("");
  const [objective, setObjective] = useState("");
  const create = useWrite("goalCreate");
  return (
    <Dialog title={t.add} onClose={onClose}>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          create.mutate({ slug, title, objective }, { onSuccess: onClose });
        }}
      >
        <TextField label={t.title} required maxLength={120} name="title" value={title} onChange={setTitle} />
        <TextAreaField label={t.objective} rows={4} name="objective" value={objective} onChange={setObjective} />
        <Problem error={create.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={create.isPending}>
            {t.create}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
