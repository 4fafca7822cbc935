import { useMutation } from "@tanstack/react-query";
import { ImageUp, Pencil, X } from "lucide-react";
import { useRef } from "react";
import { showDialog } from "../../app/layout/popups";
import { call } from "../../core/api/client";
import type { Channel } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { useBotName } from "../messaging/authors";
import { GroupAvatar } from "./GroupAvatar";
import RenameDialog from "./RenameDialog";
import { text } from "./text";

/** Sharp at the largest size drawn, and within the Host's limit even as a PNG of pure noise. */
const SIDE = 144;

/** The middle square of a picture, made small. */
function shrink(picture: ImageBitmap): string {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const context = canvas.getContext("2d");
  const side = Math.min(picture.width, picture.height);
  if (context) context.imageSmoothingQuality = "high";
  context?.drawImage(picture, (picture.width - side) / 2, (picture.height - side) / 2, side, side, 0, 0, SIDE, SIDE);
  return canvas.toDataURL("image/webp", 0.9);
}

export default function ProfileEntry({ channel }: { channel: Channel }) {
  const t = useText(text);
  const chooser = useRef<HTMLInputElement>(null);
  const creator = useBotName(channel.creator ?? "");
  const picture = useMutation({
    async mutationFn(file: File | null) {
      const dataUrl =
        file && (await createImageBitmap(file).then(shrink, () => Promise.reject(new Error(t.notAPicture))));
      await call("channelAvatarSet", { channelId: channel.id, dataUrl });
    },
  });
  return (
    <section className="profile">
      <header>
        <GroupAvatar channel={channel} size={48} />
        <div className="grow">
          <h3>{channel.name}</h3>
          <p className="hint">{channel.creator ? t.runBy(creator) : t.runByYou}</p>
        </div>
      </header>
      <div className="inline">
        <Button
          small
          icon={Pencil}
          onClick={() => showDialog((close) => <RenameDialog channel={channel} onClose={close} />)}
        >
          {t.rename}
        </Button>
        <Button small icon={ImageUp} busy={picture.isPending} onClick={() => chooser.current?.click()}>
          {t.picture}
        </Button>
        {channel.avatar && <IconButton icon={X} label={t.removePicture} onClick={() => picture.mutate(null)} />}
      </div>
      <input
        ref={chooser}
        type="file"
        accept="image/png, image/jpeg, image/webp, image/gif, image/avif"
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) picture.mutate(file);
          target.value = "";
        }}
      />
      <Problem error={picture.error} />
    </section>
  );
}
