import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../../core/api/client";
import type { Channel } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Problem } from "../../core/ui/Feedback";
import { BotChecklist } from "./BotChecklist";
import { text } from "./text";

interface InviteDialogProps {
  channel: Channel;
  invited: string[];
  onClose(): void;
}

export function InviteDialog({ channel, invited, onClose }: InviteDialogProps) {
  const t = useText(text);
  const [chosen, setChosen] = useState<string[]>([]);
  const inviting = useMutation({
    async mutationFn() {
      for (const slug of chosen) {
        await call("channelGroupInvite", { channelId: channel.id, slug });
        // After a failure, only those not yet invited are still chosen.
        setChosen((rest) => rest.filter((each) => each !== slug));
      }
    },
    onSuccess: onClose,
  });
  return (
    <Dialog title={t.inviteTo(channel.name)} onClose={onClose}>
      <div className="form">
        <BotChecklist chosen={chosen} except={[...channel.members, ...invited]} onChange={setChosen} />
        <p className="hint">{t.inviteHint}</p>
        <Problem error={inviting.error} />
        <DialogActions>
          <Button
            variant="primary"
            busy={inviting.isPending}
            disabled={chosen.length === 0}
            onClick={() => inviting.mutate()}
          >
            {t.invite}
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  );
}
