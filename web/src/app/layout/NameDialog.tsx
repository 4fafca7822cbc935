import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Problem } from "../../core/ui/Feedback";
import { TextField } from "../../core/ui/Field";
import { text } from "./text";

interface NameDialogProps {
  title: string;
  name?: string;
  hint?: string;
  /** What an empty field stands for. Without it, a name is required. */
  fallback?: string;
  maxLength?: number;
  save(name: string): Promise<unknown>;
  onClose(): void;
}

/** Asks for one name. */
export function NameDialog({ title, name = "", hint, fallback, maxLength = 80, save, onClose }: NameDialogProps) {
  const t = useText(text);
  const [typed, setTyped] = useState(name);
  const saving = useMutation({ mutationFn: save, onSuccess: onClose });
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          saving.mutate(typed.trim());
        }}
      >
        <TextField
          label={t.name}
          hint={hint}
          maxLength={maxLength}
          placeholder={fallback}
          value={typed}
          onChange={setTyped}
        />
        <Problem error={saving.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={saving.isPending} disabled={!typed.trim() && !fallback}>
            {t.save}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
