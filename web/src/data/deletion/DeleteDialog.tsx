import "./deletion.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { RowTarget } from "../../app/layout/features";
import { route } from "../../app/layout/route";
import { call } from "../../core/api/client";
import { refresh } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Copies, Facts, Tick } from "./Report";
import { text } from "./text";

export default function DeleteDialog({ bot, channel, onClose }: RowTarget & { onClose(): void }) {
  const t = useText(text);
  const [eraseMemory, setEraseMemory] = useState(false);
  const [understood, setUnderstood] = useState(false);
  const channelId = channel?.id ?? "";
  const remove = useMutation({
    mutationFn: (token: string) =>
      bot
        ? call("deletionConfirm", { slug: bot.slug, token, eraseMemory })
        : call("channelDeletionConfirm", { channelId, token }),
    async onSuccess() {
      await Promise.all([refresh("list"), refresh("channels")]);
      const open = route.get();
      if (bot ? open.slug === bot.slug : open.channelId === channelId) location.hash = "";
      onClose();
    },
    onError: () => setUnderstood(false),
  });
  const { data, error, refetch } = useQuery({
    queryKey: ["deletionPreview", bot?.slug ?? channelId],
    queryFn: () => (bot ? call("deletionPreview", { slug: bot.slug }) : call("channelDeletionPreview", { channelId })),
    gcTime: 0,
    enabled: !remove.isPending && !remove.isSuccess,
    staleTime: 0,
    refetchOnWindowFocus: false,
  });
  const name = bot?.displayName ?? channel?.name ?? "";
  return (
    <Dialog title={t.deleteTitle(name)} onClose={onClose}>
      {data ? (
        <div className="form">
          <Facts
            title={t.goes}
            lines={[
              ...data.channels.map((each) => t.channel(each.type === "dm" ? t.yourDm : each.name, each.messages)),
              data.attachments && t.attachmentCount(data.attachments),
              ...data.dependencies.map(({ table, count }) => t.dependencies[table]?.(count)),
              data.affected.length > 0 && (bot ? t.leavesGroups : t.membersLose)(data.affected),
            ]}
          />
          <Copies copies={data.copies} />
          {data.memoryDir && (
            <Tick checked={eraseMemory} onChange={setEraseMemory}>
              {t.eraseMemory}
              <span className="hint">{t.memoryStays(data.memoryDir)}</span>
            </Tick>
          )}
          <Tick checked={understood} onChange={setUnderstood}>
            {t.understood}
          </Tick>
          <Problem error={remove.error} />
          <DialogActions>
            <Button
              variant="danger"
              disabled={!understood}
              busy={remove.isPending}
              onClick={() => remove.mutate(data.token)}
            >
              {t.delete}
            </Button>
          </DialogActions>
        </div>
      ) : (
        <Loading error={error} retry={refetch} />
      )}
    </Dialog>
  );
}
