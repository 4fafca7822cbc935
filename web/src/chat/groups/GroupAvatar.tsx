import "./avatar.css";
import { useQuery } from "@tanstack/react-query";
import { Users } from "lucide-react";
import { Avatar } from "../../bots/identity/Avatar";
import { queryFor } from "../../core/api/queries";
import type { Channel } from "../../core/api/types";

/** A Group's picture, or else the faces of its first members. */
export function GroupAvatar({ channel: { id, avatar, members }, size }: { channel: Channel; size: number }) {
  const { queryKey, queryFn } = queryFor("channelAvatar", { channelId: id });
  // `avatar` names one version of the picture, which never changes.
  const picture = useQuery({ queryKey: [...queryKey, avatar], queryFn, enabled: !!avatar, staleTime: "static" }).data
    ?.dataUrl;
  const faces = members.slice(0, 4);
  return (
    <span className="group-avatar" style={{ width: size, height: size }}>
      {avatar && picture ? (
        <img src={picture} alt="" draggable={false} />
      ) : faces.length > 1 ? (
        faces.map((slug) => <Avatar key={slug} slug={slug} size={Math.floor(size * 0.4)} />)
      ) : (
        <Users />
      )}
    </span>
  );
}
