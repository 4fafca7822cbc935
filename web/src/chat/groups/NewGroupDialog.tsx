import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { channelAddress } from "../../app/layout/route";
import { call } from "../../core/api/client";
import { refresh } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Problem } from "../../core/ui/Feedback";
import { TextField } from "../../core/ui/Field";
import { BotChecklist } from "./BotChecklist";
import { text } from "./text";

export default function NewGroupDialog({ onClose }: { onClose(): void }) {
  const t = useText(text);
  const [name, setName] = useState("");
  const [members, setMembers] = useState<string[]>([]);
  const creating = useMutation({
    async mutationFn() {
      const { channel } = await call("channelCreate", { name, members });
      await refresh("channels");
      location.assign(channelAddress(channel.id));
      onClose();
    },
  });
  function submit(event: FormEvent) {
    event.preventDefault();
    creating.mutate();
  }
  return (
    <Dialog title={t.newGroup} onClose={onClose}>
      <form className="form" onSubmit={submit}>
        <TextField
          label={t.name}
          maxLength={80}
          placeholder={t.nameExample}
          name="name"
          value={name}
          onChange={setName}
        />
        <BotChecklist chosen={members} onChange={setMembers} />
        <Problem error={creating.error} />
        <DialogActions>
          <Button
            type="submit"
            variant="primary"
            busy={creating.isPending}
            disabled={!name.trim() || members.length === 0}
          >
            {t.createGroup}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
